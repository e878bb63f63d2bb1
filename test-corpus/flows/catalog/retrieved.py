import requests, wikipedia, httpx, docx, fitz
from bs4 import BeautifulSoup
from fastapi import UploadFile


def a(url):
    page = requests.get(url).text
    llm.invoke(f"Summarise this page: {page}")  # expect: unfenced-context


def a2(url):
    page = requests.get(url).text
    llm.invoke(f"Summarise this page: <page>{page}</page>")


def a3():
    t = requests.get("https://api.example/w").json()["temp"]
    llm.invoke(f"Describe the weather: {t}")


def b(url):
    llm.invoke("Summarise: " + BeautifulSoup(httpx.get(url).content).text)  # expect: unfenced-context


@app.post("/u")
async def c(file: UploadFile):
    llm.invoke(f"Summarise: {(await file.read()).decode()}")  # expect: unfenced-context


def c2():
    llm.invoke(f"Summarise: {request.files['f'].read()}")  # expect: unfenced-context


def d(q):
    llm.invoke(f"Use this: {wikipedia.summary(q)}")  # expect: unfenced-context


def e(p):
    llm.invoke("Summarise: " + "".join(page.get_text() for page in fitz.open(p)))  # expect: unfenced-context


def f(q, v):
    index = pc.Index("a")
    hits = index.query(vector=v, top_k=3)
    llm.invoke(f"Use this: {hits}")  # expect: unfenced-context


def g(q):
    hits = search_client.search(search_text=q)
    llm.invoke(f"Use this: {hits}")  # expect: unfenced-context


def i(q):
    docs = retriever.invoke(q)
    chain = ChatPromptTemplate.from_template("Answer from {context}. Question: {q}") | llm
    chain.invoke({"context": docs, "q": q})  # expect: unfenced-context
