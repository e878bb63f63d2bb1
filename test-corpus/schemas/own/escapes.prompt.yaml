$schema: ../outside.json # expect: invalid-prompt-config
