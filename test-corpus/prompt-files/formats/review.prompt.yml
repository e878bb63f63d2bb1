model: openai/gpt-4o
messages:
  - role: system # expect: prompt
    content: >
      You review pull requests,
      and you point to the line that you mean.
  - role: user # expect: nothing
    content: "{{input}}"
evaluators:
  - name: polite
    llm: # expect: prompt
      systemPrompt: You judge whether a review is polite.
