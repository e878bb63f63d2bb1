import requests


def ask(persona, question):
    body = {"model": "small", "messages": [{"role": "system", "content": persona}, {"role": "user", "content": question}]}
    return requests.post("https://llm.example/v1/chat", json=body)


class Desk:
    def __init__(self, brief):
        self.brief = brief

    def answer(self, question):
        return ask(self.brief, question)


class Counter:
    voice = ""

    def answer(self, question):
        return ask(self.voice, question)
