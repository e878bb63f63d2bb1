from langchain_core.tools import tool


@tool
def next_supplier():
    return store.pop()
