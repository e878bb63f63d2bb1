client.messages.create(model="m", system=registry.load_prompt("triage"))
