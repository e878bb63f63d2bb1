package main

import "os/exec"

func run(client *openai.Client) {
	reply, _ := client.CreateChatCompletion(ctx, request)
	// expect: nothing
	exec.Command("say", reply.Choices[0].Message.Content).Run()
	// expect: output-to-sink
	exec.Command("sh", "-c", reply.Choices[0].Message.Content).Run()
}
