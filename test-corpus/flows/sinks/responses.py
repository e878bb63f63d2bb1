from flask import Response


def notice(client, question):
    answer = client.chat.completions.create(model="m", messages=question).choices[0].message.content
    # expect: output-to-sink
    return Response(f"<p>{answer}</p>")
