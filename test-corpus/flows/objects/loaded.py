from flask import Flask, request

app = Flask(__name__)


class Stall:
    def __init__(self, motto):
        self.motto = motto

    def own_motto(self):
        return self.motto


class Greeter:
    def __init__(self):
        self.wording = Wording()


class Wording:
    def brief_for(self, visitor):
        return f"You greet {visitor} at the market."


def load_stall(number) -> Stall:
    return database.find(number)


def load_greeter() -> Greeter:
    return registry.find("greeter")


@app.post("/stalls")
def open_stall():
    database.save(Stall(request.json["motto"]))


@app.post("/pitch")
def pitch():
    # expect: no untrusted-system-prompt
    client.responses.create(instructions=f"You sell fruit. {load_stall(7).motto}")
    client.responses.create(instructions=f"You sell bread. {database.find(8).own_motto()}")


@app.post("/preview")
def preview():
    stall = Stall(request.json["motto"])
    # expect: untrusted-system-prompt
    client.responses.create(instructions=f"You sell fish. {stall.own_motto()}")


@app.post("/greet")
def greet():
    # expect: untrusted-system-prompt
    client.responses.create(instructions=load_greeter().wording.brief_for(request.json["name"]))
