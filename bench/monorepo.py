#!/usr/bin/env python3
"""Assemble the speed benchmark's tree from pinned releases, and print its path."""

from pathlib import Path

from corpus import CACHE, package

RELEASES = """
pypi agno 1.1.0
pypi aider-chat 0.69.1
pypi camel-ai 0.2.14
pypi crewai 0.86.0
pypi django 5.1.4
pypi gpt-researcher 0.10.7
pypi langchain-community 0.3.12
pypi litellm 1.55.3
pypi llama-index-core 0.12.5
pypi sympy 1.13.3
npm @lobehub/chat 1.143.3
crates aichat 0.25.0
crates rig-core 0.6.0
crates tokio 1.42.0
"""


def assemble() -> Path:
    for line in RELEASES.strip().splitlines():
        registry, name, version = line.split()
        package(registry, name, version, folder="monorepo")
    return CACHE / "monorepo"


if __name__ == "__main__":
    print(assemble())
