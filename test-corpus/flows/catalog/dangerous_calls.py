import os, subprocess, pickle, yaml, requests, httpx, sqlite3, shutil, json, code, runpy, asyncio, smtplib, urllib.request, urllib3, webbrowser, pty, ast, sympy, duckdb, types
import pandas as pd, polars as pl, streamlit as st, gradio as gr
from pathlib import Path
from jinja2 import Template, Environment
from sqlalchemy import text, create_engine
from flask import make_response, render_template_string, redirect, Response
from django.http import HttpResponse
from django.db.models.expressions import RawSQL
from email.message import EmailMessage
from SPARQLWrapper import SPARQLWrapper
from neo4j import GraphDatabase
from subprocess import Popen, check_output
from IPython.display import HTML, display
from openai import OpenAI
client = OpenAI()


def go(q, conn, root, coll, tree, es, driver, browser, ssh):
    out = client.chat.completions.create(model="m", messages=[{"role": "user", "content": q}]).choices[0].message.content
    exec(compile(out, "<s>", "exec"))  # expect: output-to-sink
    exec(compile(ast.parse(out), "<s>", "exec"), {})  # expect: output-to-sink
    eval(out.strip().lower(), {"__builtins__": {}})  # expect: output-to-sink
    exec(out.split("```")[1].replace("python", ""))  # expect: output-to-sink
    exec("\n".join(l for l in out.splitlines() if l))  # expect: output-to-sink
    exec(textwrap.dedent(out))  # expect: output-to-sink
    exec(base64.b64decode(out))  # expect: output-to-sink
    code.InteractiveInterpreter().runsource(out)  # expect: output-to-sink
    runpy.run_path(out)  # expect: output-to-sink
    __import__(out)  # expect: output-to-sink
    yaml.safe_load(out)
    pickle.loads(out.encode())  # expect: output-to-sink
    Template(out).render()  # expect: output-to-sink
    Environment().from_string(out).render()  # expect: output-to-sink
    sympy.sympify(out)  # expect: output-to-sink
    browser.execute_script(out)  # expect: output-to-sink
    page.evaluate(out)  # expect: output-to-sink
    os.system("echo " + out)  # expect: output-to-sink
    os.system("echo %s" % out)  # expect: output-to-sink
    os.system("echo {}".format(out))  # expect: output-to-sink
    os.popen(out).read()  # expect: output-to-sink
    os.spawnlp(os.P_WAIT, out)  # expect: output-to-sink
    pty.spawn(out)  # expect: output-to-sink
    Popen(out, shell=True)  # expect: output-to-sink
    check_output(out.split())  # expect: output-to-sink
    subprocess.run(["python", "-c", out])  # expect: output-to-sink
    subprocess.run([sys.executable, "-c", out])  # expect: output-to-sink
    subprocess.run(["sudo", "bash", "-c", out])  # expect: output-to-sink
    subprocess.run(["git", "log", "--", out])
    subprocess.run(["echo", out], shell=False)
    subprocess.run(["python", "tool.py", out])
    asyncio.create_subprocess_shell(out)  # expect: output-to-sink
    ssh.exec_command(out)  # expect: output-to-sink
    c = conn.cursor()
    c.execute(out)  # expect: output-to-sink
    sqlite3.connect("a").execute(out)  # expect: output-to-sink
    with create_engine("x").begin() as k:
        k.execute(text(out))  # expect: output-to-sink
        k.execute(text("select :a"), {"a": out})
    conn.fetch(out)  # expect: output-to-sink
    conn.fetchrow(out)  # expect: output-to-sink
    conn.fetch("select $1", out)
    pd.read_sql(out, conn)  # expect: output-to-sink
    pd.read_sql_query(sql=out, con=conn)  # expect: output-to-sink
    pl.read_database(out, conn)  # expect: output-to-sink
    duckdb.sql(out)  # expect: output-to-sink
    RawSQL(out, [])  # expect: output-to-sink
    Order.objects.raw(out)  # expect: output-to-sink
    Order.objects.extra(where=[out])  # expect: output-to-sink
    Order.objects.filter(name=out)
    with driver.session() as session:
        session.run(out)  # expect: output-to-sink
    driver.execute_query(out)  # expect: output-to-sink
    sparql = SPARQLWrapper("http://x")
    sparql.setQuery(out)  # expect: output-to-sink
    tree.xpath(out)  # expect: output-to-sink
    requests.get(out)  # expect: output-to-sink
    requests.request("GET", out)  # expect: output-to-sink
    requests.Session().get(out)  # expect: output-to-sink
    requests.get("https://api.example/x", params={"q": out})
    requests.post("https://api.example/x", json={"url": out})
    requests.get(f"http://{out}/status")  # expect: output-to-sink
    httpx.Client().get(out)  # expect: output-to-sink
    urllib.request.urlopen(urllib.request.Request(out))  # expect: output-to-sink
    urllib3.PoolManager().request("GET", out)  # expect: output-to-sink
    pd.read_csv(out)  # expect: output-to-sink
    open(os.path.join(root, out), "w")  # expect: output-to-sink
    Path(out).write_text("x")  # expect: output-to-sink
    Path("a.txt").write_text(out)
    Path(root, out).open()  # expect: output-to-sink
    os.listdir(out)  # expect: output-to-sink
    shutil.rmtree(out)  # expect: output-to-sink
    open(os.path.basename(out))
    m = EmailMessage()
    m["To"] = out
    smtplib.SMTP("h").send_message(m)  # expect: output-to-sink
    render_template_string(out)  # expect: output-to-sink
    HttpResponse(out, content_type="text/plain")
    make_response(f"<p>{out}</p>")  # expect: output-to-sink
    Response(out, mimetype="text/html")  # expect: output-to-sink
    Response(out, mimetype="text/plain")
    st.markdown(out)
    st.components.v1.html(out)  # expect: output-to-sink
    gr.HTML(out)  # expect: output-to-sink
    display(HTML(out))  # expect: output-to-sink
