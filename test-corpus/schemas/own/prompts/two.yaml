team: 售后 # expect: nothing
---
team: biling # expect: invalid-prompt-config
