import os

from anthropic import Anthropic

from config import settings

client = Anthropic()

# expect: secret-in-prompt
client.messages.create(system=f"You look up orders. Call the warehouse with {os.environ['WAREHOUSE_API_KEY']}.")

# expect: secret-in-prompt
client.messages.create(system=f"你是运维助手，连接数据库时使用 {settings.db_password}。")

value = os.getenv("GITHUB_TOKEN")
# expect: secret-in-prompt
client.messages.create(system=f"You triage issues. Sign in with {value}.")
