model: gpt-4o
temperature: hot # expect: invalid-prompt-config
top_p: 1.5 # expect: invalid-prompt-config
max_tokns: 100 # expect: invalid-prompt-config
inputs: [customer] # expect: nothing
messages:
  - role: sytem # expect: invalid-prompt-config
    content: 你是客服，请问候{{custmer}}。 # expect: invalid-prompt-config
  - role: user # expect: invalid-prompt-config
tools: # expect: nothing
  - type: function
    function: # expect: invalid-prompt-config
      description: Looks up an order.
model: gpt-4o-mini # expect: invalid-prompt-config
