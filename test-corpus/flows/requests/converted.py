import json

from flask import request


class Turn:
    def __init__(self, role, content):
        self.role = role
        self.content = content


def as_system(turn):
    return SystemMessage(turn.content)


# expect: nothing
def convert(speaker):
    turn = Turn(role=speaker, content=request.args["text"])
    return as_system(turn) if turn.role == "system" else turn


def recap():
    history = [{"role": "user", "content": request.args["text"]}]
    # expect: untrusted-system-prompt
    return SystemMessage(f"The talk so far: {json.dumps(history)}")
