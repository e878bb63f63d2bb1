from flask import Flask, request

from gateway import complete

app = Flask(__name__)
VOICES = {"calm": "You are calm.", "brisk": "You are brisk."}
LANGUAGES = ("Dutch", "Polish")


@app.post("/greet")
def greet():
    name = request.json["name"]
    # expect: untrusted-system-prompt
    return complete(f"You are a host. Greet {name}.", "Hello")


@app.post("/quiet")
def quiet():
    # expect: nothing
    data = request.get_json()
    complete("You are a host.", data["question"])
    complete(VOICES[data["voice"]], "Hello")
    complete(f"You are a host of {int(data['guests'])} guests.", "Hello")
    language = data["language"]
    if language not in LANGUAGES:
        return "no"
    return complete(f"You are a host. Speak {language}.", "Hello")
