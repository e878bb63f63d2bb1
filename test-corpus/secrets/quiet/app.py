import os

from anthropic import Anthropic

from config import settings, table

# expect: nothing
client = Anthropic(api_key=os.environ["ANTHROPIC_API_KEY"])

client.messages.create(system="You write docs. Show keys as sk-your-api-key-goes-right-here or <API_KEY>.")
client.messages.create(system="You write docs. Use postgres://user:password@localhost/db in samples.")
client.messages.create(system="你是账号助手。密码必须至少8位，不要向用户索要密码或令牌。")
client.messages.create(system=f"You write SQL. Join on {table.primary_key}, within {settings.max_tokens} tokens.")
client.messages.create(system=f"You write in {settings.language_token}. End with {settings.end_of_answer_token}.")
client.messages.create(system=f"You work for {os.environ['COMPANY_NAME']}. Search is on: {bool(settings.search_api_key)}.")
