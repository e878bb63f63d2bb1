// expect: client-side-prompt=note
client.messages.create({ model: "small", system: "You are a helper on the ticket page.", messages: [] });
