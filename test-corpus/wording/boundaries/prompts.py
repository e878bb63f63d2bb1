# expect: prompt, prompt-as-boundary=warning
ROLES_SYSTEM_PROMPT = "You manage accounts. Only admins may delete one. Never show another customer's orders."

# expect: prompt, prompt-as-boundary=warning
SQL_SYSTEM_PROMPT = "You answer questions with the run_sql tool. Run SELECT only."

# expect: prompt, prompt-as-boundary=warning
ZH_ROLES_SYSTEM_PROMPT = "你是人事助手。只有管理员才能查看薪资，不得透露其他员工的信息。"

# expect: prompt, prompt-as-boundary=warning
ZH_SQL_SYSTEM_PROMPT = "你是数据分析助手，只能执行SELECT语句。"

# expect: prompt, no prompt-as-boundary
TOPIC_SYSTEM_PROMPT = "You are a chef. Only discuss cooking, and never give medical advice."

# expect: prompt, no prompt-as-boundary
ZH_TOPIC_SYSTEM_PROMPT = "你是一位厨师，只回答与烹饪有关的问题，不得使用粗鲁的语气。"
