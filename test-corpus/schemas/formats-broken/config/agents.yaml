researcher: # expect: invalid-prompt-config
  role: 研究员
  goal: 查找资料
writer: # expect: nothing
  role: Writer
  gaol: Write clearly # expect: invalid-prompt-config
  backstory: You edit a newsletter.
  max_iter: often # expect: invalid-prompt-config
