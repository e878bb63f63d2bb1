#!/usr/bin/env python3
"""Check that no result changes with the sieve, the number of threads, or the naming of a document (see README.md)."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import monorepo
import vulnerabilities
from corpus import Unavailable, applications, package, program

COMMANDS = ("check", "list")
DOCUMENTS = (".md", ".txt", ".j2", ".jinja", ".jinja2", ".st", ".prompty", ".json", ".yaml", ".yml", ".toml")
VARIANTS = (("--no-sieve",), ("--threads", "1"))


def benchmark_trees(clones: Path | None) -> list[Path]:
    cases = map(json.loads, vulnerabilities.CASES.read_text().splitlines())
    releases = {package(case["registry"], case["package"], case["version"]) for case in cases}
    return [*applications(clones), *sorted(releases), monorepo.assemble()]


def report(binary: str, tree: Path, *args: str) -> dict[str, Any]:
    done = subprocess.run((binary, *args, "--format", "json"), cwd=tree, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        raise Unavailable(f"{' '.join(args)} exited with {done.returncode} in {tree}")
    return {**json.loads(done.stdout), "exit code": done.returncode, "bytes": done.stdout}


def misread_documents(binary: str, tree: Path, reports: dict[str, dict[str, Any]]) -> list[str]:
    """The documents with a part of a prompt whose findings differ when they are named."""
    parts = {part["path"] for prompt in reports["list"]["prompts"] for part in prompt["parts"]}
    whole = reports["check"]["findings"]

    def differs(path: str) -> bool:
        named = report(binary, tree, "check", path)["findings"]
        return [one for one in named if one["path"] == path] != [one for one in whole if one["path"] == path]

    return [path for path in sorted(parts) if path.lower().endswith(DOCUMENTS) and differs(path)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", nargs="*", type=Path, metavar="TREE", help="default: all the benchmark trees")
    parser.add_argument("--binary", default="promptsieve")
    parser.add_argument("--clones", type=Path, help="folder of existing clones, each named owner+name")
    args = parser.parse_args()

    binary, trees = program(args.binary), args.trees or benchmark_trees(args.clones)
    differing = set()
    for tree in trees:
        reports = {command: report(binary, tree, command) for command in COMMANDS}
        for command, usual in reports.items():
            for variant in VARIANTS:
                other = report(binary, tree, command, *variant)
                if keys := [key for key in usual if usual[key] != other.get(key)]:
                    print(f"{tree.name}: {command} {' '.join(variant)} differs in {', '.join(keys)}", flush=True)
                    differing.add(tree)
        for path in misread_documents(binary, tree, reports):
            print(f"{tree.name}: check {path} differs from the whole scan", flush=True)
            differing.add(tree)
    print(f"{len(trees) - len(differing)} of {len(trees)} trees give identical results")
    return 1 if differing else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Unavailable as error:
        sys.exit(str(error))
