import os, subprocess, requests
from mcp.server import Server
from mcp.server.fastmcp import FastMCP
from langchain.tools import tool, BaseTool
from semantic_kernel.functions import kernel_function
from agno.tools import Toolkit
from claude_agent_sdk import tool as sdk_tool
from typing import Literal, Annotated
mcp = FastMCP("x")
server = Server("y")


@server.call_tool()
async def handle(name: str, arguments: dict):
    if name == "a":
        os.system(f"ls {arguments['dir']}")  # expect: output-to-sink
    match name:
        case "b":
            open(arguments.get("path"))  # expect: output-to-sink


@mcp.resource("file://{path}")
def res(path: str):
    return open(path).read()  # expect: output-to-sink


@mcp.tool
def t1(url: Annotated[str, "the url"]):
    return requests.get(url)  # expect: output-to-sink


@mcp.tool()
def t2(kind: Literal["a", "b"], n: int):
    os.system(f"x {kind} {n}")


@mcp.tool()
def t3(config: str, state: str):
    os.system(f"x {config}")  # expect: output-to-sink


@mcp.tool()
def t4(args: list[str]):
    subprocess.run(" ".join(["kubectl"] + args), shell=True)  # expect: output-to-sink


@mcp.tool()
def t5(name: str):
    if not re.fullmatch(r"[a-z]+", name):
        raise ValueError
    open(f"/d/{name}")


@mcp.tool()
def t6(url: str):
    if urlparse(url).hostname not in ALLOWED:
        raise ValueError
    requests.get(url)


@mcp.tool()
def t7(url: str):
    if not url.startswith("http"):
        raise ValueError
    requests.get(url)  # expect: output-to-sink


@mcp.tool()
def t8(cmd: str):
    if cmd.split()[0] not in ALLOWED:
        raise ValueError
    subprocess.run(cmd, shell=True)  # expect: output-to-sink


@mcp.tool()
def t9(path: str):
    subprocess.check_output(["ls"])
    full = os.path.realpath(os.path.join(BASE, path))
    if not full.startswith(BASE):
        raise ValueError
    open(full)


@mcp.tool()
def t10(fields: str, cur):
    row = {"a": fields}
    cols = ", ".join(f"{k} = ?" for k, v in row.items())
    db.execute(f"UPDATE t SET {cols}", list(row.values()))
    db.execute(f"INSERT INTO t ({', '.join(row.keys())})", list(row.values()))


@mcp.tool()
def t11(fields: dict):
    cols = ", ".join(f"{k} = ?" for k, v in fields.items())
    db.execute(f"UPDATE t SET {cols}")  # expect: output-to-sink


@mcp.tool()
def t12(host: str):
    os.system("ping " + shlex.quote(host))


@mcp.tool()
def t13(ids: list[str]):
    marks = ",".join("?" for _ in ids)
    db.execute(f"select * from t where id in ({marks})", ids)
    db.execute("select * from t where id in (%s)" % ",".join("?" * len(ids)), ids)


@mcp.tool()
def t14(name: str):
    db.execute(select(User).where(User.name == name))
    db.execute(insert(User).values(name=name))
    db.query(User).filter_by(name=name)


@sdk_tool("run", "Run", {"cmd": str})
async def t15(args):
    os.system(args["cmd"])  # expect: output-to-sink


class P:
    @kernel_function(description="x")
    def calc(self, expr: str):
        return eval(expr)  # expect: output-to-sink


class K(Toolkit):
    def __init__(self):
        self.register(self.go)
    def go(self, cmd: str):
        os.system(cmd)  # expect: output-to-sink


def plain(cmd: str):
    os.system(cmd)  # expect: output-to-sink
llm.bind_tools([plain])


def plain2(cmd: str):
    os.system(cmd)  # expect: output-to-sink
create_react_agent(model, tools=[plain2])


def plain3(cmd: str):
    os.system(cmd)  # expect: output-to-sink
mcp.tool()(plain3)


def plain4(cmd: str):
    os.system(cmd)  # expect: output-to-sink
create_agent(model, [plain4])
Tool(name="calc", func=lambda x: eval(x), description="d")  # expect: output-to-sink
