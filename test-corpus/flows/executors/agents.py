from langchain.agents import create_agent
from langchain_community.tools import ShellTool
from langchain_experimental.agents import create_pandas_dataframe_agent
from smolagents import CodeAgent


def operator(model):
    # expect: overpowered-tool
    tools = [ShellTool()]
    return create_agent(model, tools=tools)


def analyst(model, table):
    # expect: overpowered-tool
    return create_pandas_dataframe_agent(model, table, allow_dangerous_code=True)


def supervised(model):
    # expect: nothing
    return create_agent(model, tools=[ShellTool(ask_human_input=True)])


def sandboxed(model):
    return CodeAgent(tools=[], model=model, executor_type="docker")


def never_given():
    return ShellTool().name
