# expect: nothing
$schema: https://schemas.example/prompt.json
owner: support-team
mode: chat
description:
temperature: ${TEMPERATURE}
variables: {客户: string}
messages:
  - role: System
    content: '请问候{{客户}}，并返回 {"ok": true}。'
  - role: assistant
    tool_calls: []
tools: [search, {type: function, function: {name: lookup}}, {type: web_search}]
