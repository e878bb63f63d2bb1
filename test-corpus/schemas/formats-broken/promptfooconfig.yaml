prompts:
  - Translate {{txet}} # expect: invalid-prompt-config
provders: [echo] # expect: invalid-prompt-config
tests:
  - vars: {text: 你好}
    assert:
      - type: contians # expect: invalid-prompt-config
      - value: hello # expect: invalid-prompt-config
