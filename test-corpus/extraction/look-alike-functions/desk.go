package desk

type Desk struct{}

// expect: prompt
const sample = `You review code for the lock keeper. A path may end in \
}
func brief() string {
}`

// expect: nothing
func ask(desk *Desk) {
	send(Message{Role: "system", Content: sample})
	send(Message{Role: "system", Content: desk.brief()})
}
