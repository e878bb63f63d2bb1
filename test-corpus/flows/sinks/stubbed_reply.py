import httpx


def as_http_reply(client, question):
    answer = client.chat.completions.create(model="m", messages=question).choices[0].message.content
    # expect: no output-to-sink
    return httpx.Response(200, content=f"<answer>{answer}</answer>")
