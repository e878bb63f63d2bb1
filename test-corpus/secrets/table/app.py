import os

SETTINGS = {"api_key": os.environ["SHOP_API_KEY"], "greeting": os.environ["SHOP_GREETING"]}


def ask(client, name):
    # expect: nothing
    return client.messages.create(model="small", system=f"You are a host. Open with {SETTINGS[name]}.")
