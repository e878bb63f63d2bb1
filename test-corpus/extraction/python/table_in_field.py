class Desk:
    def __init__(self):
        self.tickets = {}

    def open(self, number, text):
        self.tickets[number] = text

    def close(self, number):
        self.tickets[number] = None

    def link(self, number, other):
        self.tickets[other] = number

    def ask(self, client):
        # expect: prompt
        brief = "You are a clerk who keeps track of these tickets: " + ", ".join(self.tickets.keys())
        client.chat.completions.create(model="small", messages=[{"role": "system", "content": brief}])
