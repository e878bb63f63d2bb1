modelParameters:
  maxTokens: many # expect: invalid-prompt-config
responseFormat: json # expect: invalid-prompt-config
messages:
  - role: user
    content: Review {{diff}} for {{auther}}. # expect: invalid-prompt-config
testData:
  - {diff: a, author: b}
