def complete(brief, question):
    messages = [{"role": "system", "content": brief}, {"role": "user", "content": question}]
    return client.chat.completions.create(model="small", messages=messages)
