# expect: prompt
system_prompt: |
  You are a dispatcher of taxis. Confirm the address every time.
reviewer:
  # expect: prompt
  brief: You are a reviewer of driver reports. Point out what is unclear.
  # expect: nothing
  about: This paragraph describes the reviewer, and no code sends it.
appearance:
  system: follow the device
