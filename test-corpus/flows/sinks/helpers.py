import os


def ask(question):
    reply = client.chat.completions.create(model="small", messages=[{"role": "user", "content": question}])
    return reply.choices[0].message.content


def run_script(script):
    os.system(script)
