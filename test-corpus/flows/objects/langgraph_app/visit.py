import requests

from .graph import next_supplier


def visit():
    return requests.get(next_supplier.invoke({})["url"])
