# yaml-language-server: $schema=schemas/agent.json
team: sales # expect: invalid-prompt-config
