package main

import openai "github.com/sashabaranov/go-openai"

type Client struct{ model string }

func (c *Client) Ask(voice, question string) []openai.ChatCompletionMessage {
	return []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: voice},
		{Role: openai.ChatMessageRoleUser, Content: question},
	}
}
