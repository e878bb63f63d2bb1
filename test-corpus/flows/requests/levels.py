import requests


@app.route("/lesson/<int:level>/<topic>")
def lesson(level, topic):
    # expect: nothing
    SystemMessage(f"You teach pupils at level {level}.")
    # expect: untrusted-system-prompt
    SystemMessage(f"You teach pupils about {topic}.")


def outgoing():
    # expect: nothing
    response = requests.request("GET", "https://plans.example/today")
    SystemMessage(f"You teach this plan: {response.json()}")
