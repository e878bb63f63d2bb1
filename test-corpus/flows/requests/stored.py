from dataclasses import dataclass

from fastapi import FastAPI

app = FastAPI()


@dataclass
class Harbour:
    motto: str


@app.post("/harbours")
def create(motto: str):
    store.save(Harbour(motto=motto))


def greet(harbour: Harbour):
    return client.messages.create(model="m", system=f"You greet sailors. Our motto is {harbour.motto}.")


@app.get("/tides")
def tides(code: str):
    row = session.get(Harbour, code)
    return client.messages.create(model="m", system=f"You tell the tides. Our motto is {row.motto}.")


@app.get("/berths")
def berths(cookie: str, question: str):
    sailor = verify_session(cookie)
    filled = templates.render(name="berths", question=question)
    return client.messages.create(model="m", system=f"You help {sailor['name']} moor. {filled.system}")
