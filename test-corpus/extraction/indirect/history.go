package harbour

type Line struct{ Content string }

func (d *Desk) Ask(question string) {
	var history []Line
	// expect: prompt
	history = append(history, Line{Content: "You are the clerk of a harbour office. Answer in one line."})
	// expect: nothing
	history = append(history, d.Earlier...)
	deliver(append(history, Line{Content: question}))
}

func deliver(lines []Line) {
	for _, line := range lines {
		post(Message{Role: "system", Content: line.Content})
	}
}

type Message struct{ Role, Content string }

// expect: nothing
func report(result string) Message {
	return Message{Role: ChatRoleUser, Content: "The lookup gave these rows: " + result}
}

func split(messages []Message) {
	for _, message := range messages {
		if message.Role == "system" {
			send(anthropic.MessageNewParams{System: message.Content})
		}
	}
}
