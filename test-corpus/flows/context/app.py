from flask import request
from jsonschema import validate


def copied(client):
    # expect: invalid-context
    return client.chat.completions.create(model="small", messages=[], extra_body={"context": {**request.json, "channel": "web"}})


def validated(client):
    # expect: nothing
    context = request.get_json()
    validate(context, SCHEMA)
    return client.chat.completions.create(model="small", messages=[], extra_body={"context": context})
