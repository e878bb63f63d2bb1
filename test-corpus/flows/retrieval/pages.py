import requests


def download(url):
    return requests.get(url).text


def summary(url):
    # expect: unfenced-context
    return llm.invoke(f"Sum up this page: {download(url)}")


def fenced(url):
    # expect: nothing
    return llm.invoke(f"Sum up this page: <page>{requests.get(url).text}</page>")


def forecast():
    degrees = requests.get("https://weather.example/now").json()["degrees"]
    return llm.invoke(f"Say what to wear at {degrees} degrees.")
