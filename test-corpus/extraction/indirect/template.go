package harbour

import (
	"bytes"
	"text/template"
)

// expect: prompt
var brief = template.Must(template.New("brief").Parse("You are the warden of {{.Quay}}. Answer in one line."))

// expect: nothing
func opening(quay Quay) Message {
	var text bytes.Buffer
	brief.Execute(&text, quay)
	return Message{Role: "system", Content: text.String()}
}
