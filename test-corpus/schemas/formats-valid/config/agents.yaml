# expect: nothing
shared: &shared {llm: gpt-4o, verbose: yes, max_iter: "5"}
writer:
  <<: *shared
  llm: gpt-4o-mini
  role: Writer on {topic}
  goal: Write clearly
  backstory: You edit a newsletter.
