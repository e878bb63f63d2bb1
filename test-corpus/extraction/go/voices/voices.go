package voices

import _ "embed"

// expect: prompt
const Keeper = `You are the keeper of a lighthouse. Speak of the weather first.`

//go:embed pilot.txt
var Pilot string
