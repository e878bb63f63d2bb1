#!/usr/bin/env python3
"""Time the language server from an edit to the diagnostics for it (see README.md)."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import IO, Any

import monorepo
from corpus import Unavailable, program
from workloads import NAMED_FILE, prompt, sending


def send(pipe: IO[bytes], method: str, params: object, **more: object) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    pipe.flush()


def diagnostics(pipe: IO[bytes], uri: str, version: int) -> list[dict[str, Any]]:
    while header := pipe.readline():
        pipe.readline()
        params = json.loads(pipe.read(int(header.split(b":")[1]))).get("params", {})
        if (params.get("uri"), params.get("version")) == (uri, version):
            return list(params["diagnostics"])
    raise Unavailable("the server has left")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", nargs="?", type=Path, help="default: the timing tree")
    parser.add_argument(
        "file", nargs="?", default=NAMED_FILE, help="a Python file in the tree, which is not written to"
    )
    parser.add_argument("--binary", default="promptsieve")
    parser.add_argument("--edits", type=int, default=30)
    args = parser.parse_args()

    tree = (args.tree or monorepo.assemble()).resolve()
    uri, text = (tree / args.file).as_uri(), (tree / args.file).read_text(encoding="utf-8")
    times = []
    with subprocess.Popen((program(args.binary), "lsp"), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin
        assert server.stdout
        send(server.stdin, "initialize", {"rootUri": tree.as_uri(), "capabilities": {}}, id=1)
        send(server.stdin, "initialized", {})
        for version in range(args.edits + 1):
            # Each edit adds a high-risk prompt on a new last line, so that a stale answer shows.
            edited = text + "\n" * (version + 1) + sending(prompt(version))
            document = {"uri": uri, "version": version}
            start = time.perf_counter()
            if version:
                change = {"textDocument": document, "contentChanges": [{"text": edited}]}
                send(server.stdin, "textDocument/didChange", change)
            else:
                send(server.stdin, "textDocument/didOpen", {"textDocument": {**document, "text": edited}})
            found = diagnostics(server.stdout, uri, version)
            times.append((time.perf_counter() - start) * 1000)
            if not any(one["range"]["start"]["line"] == edited.count("\n") - 1 for one in found):
                raise Unavailable(f"edit {version} was not reported")
    opening, *edits = times
    print(f"open: {opening:.0f} ms")
    print(f"{len(edits)} edits: median {statistics.median(edits):.1f} ms, slowest {max(edits):.1f} ms")


if __name__ == "__main__":
    try:
        main()
    except Unavailable as error:
        sys.exit(str(error))
