version: 2
score: 999 # expect: invalid-context
salary: 1 # expect: invalid-context
