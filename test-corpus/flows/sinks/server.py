from pathlib import Path

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("notes")
NOTES = Path("notes").resolve()


@mcp.tool()
def read_note(name: str) -> str:
    # expect: output-to-sink
    return (NOTES / name).read_text()


@mcp.tool()
def read_inside(name: str) -> str:
    # expect: nothing
    path = (NOTES / name).resolve()
    if not path.is_relative_to(NOTES):
        raise ValueError("outside")
    return path.read_text()


@mcp.tool()
def read_page(number: int) -> str:
    return open(f"notes/{number}.txt").read()
