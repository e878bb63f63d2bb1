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
