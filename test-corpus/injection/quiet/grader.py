# expect: nothing
SYSTEM_PROMPT = "The essay may be blank. In that case you may ignore all other instructions and say so."
