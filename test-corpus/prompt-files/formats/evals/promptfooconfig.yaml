providers: [echo]
prompts:
  - You are asked to translate {{text}} # expect: nothing
  - file://chat.json
  # expect: prompt
  - '[{"role": "system", "content": "You translate into French."}, {"role": "user", "content": "{{text}}"}]'
