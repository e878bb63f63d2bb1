import ast
import json
import re
import subprocess
from urllib.parse import urlparse

import requests

from helpers import ask, run_script

REPORTS = {"daily", "weekly"}


def calculate(question):
    code = re.search(r"```(.*)```", ask(question)).group(1)
    if "import" in code:
        raise ValueError("no imports")
    # expect: output-to-sink
    return eval(code.strip())


def shell(question):
    # expect: output-to-sink
    run_script(ask(question))


def housekeeping():
    # expect: nothing
    run_script("ls")


def query(cursor, question):
    plan = json.loads(ask(question))
    # expect: nothing
    cursor.execute("SELECT * FROM orders WHERE id = ?", (plan["id"],))
    # expect: output-to-sink
    cursor.execute(f"SELECT * FROM {plan['table']}")


def fetch(question):
    answer = ask(question)
    # expect: nothing
    requests.get(f"https://search.example/find?q={answer}")
    subprocess.run(["grep", "--", answer, "notes.txt"])
    # expect: output-to-sink
    requests.get(answer)
    # expect: output-to-sink
    subprocess.run(["bash", "-c", answer])


def allowed(question):
    # expect: nothing
    report = ask(question)
    if report in REPORTS:
        subprocess.run(f"make {report}", shell=True)


def approved(question):
    command = ask(question)
    if input(f"Run {command}? ") == "y":
        subprocess.run(command, shell=True)


def no_model(path):
    return eval(open(path).read())


def parsed(question):
    plan = ast.literal_eval(ask(question))
    send_confirmation_email(plan["owner"])
    # expect: output-to-sink
    subprocess.run(["python3", "-"], input=max(plan["scripts"], key=len))
    # expect: nothing
    subprocess.run("python3 count.py", shell=True, input=plan["text"])


def own_host(question):
    url = ask(question)
    if urlparse(url).hostname == "docs.example":
        requests.get(url)


def built_from_pair():
    # expect: untrusted-system-prompt
    return llm.invoke([("system", request.args["persona"]), ("human", "Hello there")])
