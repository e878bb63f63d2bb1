package main

func handle(w http.ResponseWriter, r *http.Request) {
	var body struct{ Voice string }
	json.NewDecoder(r.Body).Decode(&body)
	// expect: untrusted-system-prompt
	send(openai.SystemMessage("You are a host. " + body.Voice))
	// expect: nothing
	send(openai.UserMessage(r.FormValue("question")))
}
