version: 2 # expect: nothing
score: 40
备注: 老客户
