# expect: prompt
RETURNS = "You are the returns desk of a bicycle shop. Be brief."

# expect: prompt, prompt
BY_TEAM = {
    "sales": "You are a seller of touring bicycles. Be cheerful.",
    "repairs": "You are a mechanic who explains repairs in plain words.",
}

# expect: nothing
UNUSED = "You are a poet, and nothing ever sends this text anywhere."
SYSTEM_PROMPT_PATH = "prompts/system.txt"
SYSTEM_PROMPT_LABEL = "Write the system prompt in this box"
