# expect: nothing
hero: {role: 1, goal: 2, backstory: 3}
