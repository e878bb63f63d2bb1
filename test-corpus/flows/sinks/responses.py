from flask import Response


def notice(client, question):
    answer = client.chat.completions.create(model="m", messages=question).choices[0].message.content
    # expect: output-to-sink
    return Response(f"<p>{answer}</p>")


def numbered(client, question):
    answer = client.chat.completions.create(model="m", messages=question).choices[0].message.content
    for position, line in enumerate(answer.splitlines()):
        # expect: no output-to-sink
        yield Response(f"<b>{position}</b>")
        # expect: output-to-sink
        yield Response(f"<i>{line}</i>")
