import re

SLUG = re.compile(r"^[a-z0-9-]+$")
ANY_NOTE = re.compile(r"^.*\.md$")


def folder_of(name):
    if not SLUG.match(name):
        raise ValueError("not a slug")
    return f"albums/{name}"


@mcp.tool()
def read_album(name: str):
    # expect: nothing
    return open(folder_of(name)).read()


@mcp.tool()
def read_track(name: str):
    if re.match(r"^\w{1,40}$", name):
        return open(f"tracks/{name}").read()


@mcp.tool()
def read_note(name: str):
    if ANY_NOTE.match(name):
        # expect: output-to-sink
        return open(f"notes/{name}").read()
