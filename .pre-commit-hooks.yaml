# `language: python` builds through maturin, which keeps to Cargo.lock. `language: rust` would not.
- id: promptsieve
  name: promptsieve
  description: Check the system prompts in the staged files, and those that they send.
  entry: promptsieve check --force-exclude
  language: python
  require_serial: true

- id: promptsieve-system
  name: promptsieve
  description: The same, with the promptsieve that is on PATH.
  entry: promptsieve check --force-exclude
  language: system
  require_serial: true
