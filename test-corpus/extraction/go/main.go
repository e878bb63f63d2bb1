package main

import (
	"fmt"
	"strings"

	"example.com/harbour/voices"
)

func tides(port string, detailed bool) string {
	var text strings.Builder
	// expect: prompt
	text.WriteString(fmt.Sprintf("You are a reader of tide tables for the port of %s.", port))
	if detailed {
		// expect: part
		text.WriteString("Give the height of the water for each hour.")
	}
	return text.String()
}

func main() {
	client := &Client{model: "small"}
	// expect: nothing
	client.Ask(voices.Keeper, "You are asked this in the user role, so it is no prompt.")
	client.Ask(voices.Pilot, "Hello")
	client.Ask(tides("Brest", true), "Hello")
}
