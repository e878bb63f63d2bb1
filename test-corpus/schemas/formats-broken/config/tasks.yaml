write:
  description: Write it.
  expected_output: A page.
  context: research # expect: invalid-prompt-config
