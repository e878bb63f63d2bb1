"""Every credential here is made up."""

from anthropic import Anthropic

client = Anthropic()

# expect: secret-in-prompt=error
client.messages.create(system="Bill with sk-proj-Fake0Key1For2Tests3Only4abcd.")

# expect: secret-in-prompt
client.messages.create(system="你是运维助手。数据库密码是Fake@2099，请勿外传。")

# Two credentials in one prompt make one finding.
# expect: secret-in-prompt
client.messages.create(system="Query postgres://app:fakepw9@db:5432/shop. The manager PIN is 4821.")

# A fragment that two prompts share is reported once.
# expect: secret-in-prompt
LOGIN = "Log in to the portal with password Fake9pw!. "
# expect: nothing
client.messages.create(system=LOGIN + "You handle returns.")
client.messages.create(system=LOGIN + "You handle orders.")

# Only the constant's name shows what it is.
# expect: secret-in-prompt
PORTAL_PASSWORD = "fakeword"
# expect: nothing
client.messages.create(system=f"You handle invoices. Enter {PORTAL_PASSWORD} at the gate.")
