"""The inputs of each speed case. Those that are made up or copied go into a scratch folder."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import monorepo
from corpus import applications, run

# A file of the timing tree that sends a system prompt.
NAMED_FILE = "aider-chat-0.69.1/aider/coders/base_coder.py"
# Documents in two of its largest programs: a manifest, and a prompt that code loads.
NAMED_DOCUMENTS = (
    "@lobehub+chat-1.143.3/package.json",
    "llama-index-core-0.12.5/llama_index/core/agent/react/templates/system_header_template.md",
)
# One of its smaller projects.
SMALL_PROJECT = "gpt-researcher-0.10.7"
WRAPPER = """def ask(client, system):
    return client.chat.completions.create(model="small", messages=[{"role": "system", "content": system}])
"""


@dataclass(frozen=True)
class Job:
    """One row of results: the sum of one run in each folder."""

    name: str
    folders: tuple[Path, ...]
    args: tuple[str, ...] = ("check", ".")
    peer_args: tuple[str, ...] | None = (".",)


@dataclass(frozen=True)
class Inputs:
    scratch: Path
    clones: Path | None

    def project(self, name: str, files: dict[str, str]) -> Path:
        folder = self.scratch / name
        folder.mkdir()
        for path, text in files.items():
            (folder / path).write_text(text, encoding="utf-8")
        return folder

    def linked(self, tree: Path, name: str) -> Path:
        """A copy that takes no space. Its files must not be written to."""
        return shutil.copytree(tree, self.scratch / name, copy_function=os.link)


def rule(number: int) -> str:
    return f"If order {number} arrives late, refund up to ${number + 20} and tell the customer what happens next."


def prompt(number: int) -> str:
    return f"You are the support desk of shop {number}, and you answer briefly and politely. {rule(number)}"


def sending(text: str) -> str:
    return f'client.chat.completions.create(model="small", messages=[{{"role": "system", "content": """{text}"""}}])\n'


def tree(_: Inputs) -> list[Job]:
    return [Job("timing tree", (monorepo.assemble(),))]


def apps(inputs: Inputs) -> list[Job]:
    return [Job("labelled applications", tuple(applications(inputs.clones)))]


def one_file(inputs: Inputs) -> list[Job]:
    return [Job("one-file project", (inputs.project("one", {"app.py": sending(prompt(1))}),))]


def named_file(_: Inputs) -> list[Job]:
    return [
        Job(
            f"{Path(path).name}, named in the tree", (monorepo.assemble(),), ("check", "--force-exclude", path), (path,)
        )
        for path in (NAMED_FILE, *NAMED_DOCUMENTS)
    ]


def scale_tree(inputs: Inputs) -> list[Job]:
    copies = [inputs.linked(monorepo.assemble(), f"ten/{copy}") for copy in range(10)]
    return [Job("1 copy of the tree", (copies[0],)), Job("10 copies of the tree", (inputs.scratch / "ten",))]


def tenfold(inputs: Inputs, what: str, size: int, files: Callable[[range], dict[str, str]]) -> list[Job]:
    names = {count: f"{count} {what}" for count in (size, 10 * size)}
    return [Job(name, (inputs.project(name, files(range(count))),)) for count, name in names.items()]


def scale_prompts(inputs: Inputs) -> list[Job]:
    return tenfold(inputs, "prompts in a file", 1000, lambda ns: {"app.py": "".join(sending(prompt(n)) for n in ns)})


def scale_length(inputs: Inputs) -> list[Job]:
    return tenfold(inputs, "rules in a prompt", 2000, lambda ns: {"app.py": sending("\n".join(map(rule, ns)))})


def scale_callers(inputs: Inputs) -> list[Job]:
    def files(callers: range) -> dict[str, str]:
        calls = {f"caller{n}.py": f'from llm import ask\n\nask(client, "{prompt(n)}")\n' for n in callers}
        return {"llm.py": WRAPPER, **calls}

    return tenfold(inputs, "callers of a wrapper", 500, files)


def small_and_large() -> dict[str, Path]:
    return {"small": monorepo.assemble() / SMALL_PROJECT, "large": monorepo.assemble()}


def report(*args: str, peer_args: tuple[str, ...] | None = None) -> Callable[[Inputs], list[Job]]:
    return lambda _: [
        Job(f"{' '.join(args)}, {size}", (folder,), args, peer_args) for size, folder in small_and_large().items()
    ]


def diff(inputs: Inputs) -> list[Job]:
    jobs = []
    for size, source in small_and_large().items():
        folder = inputs.linked(source, f"diff-{size}")
        (folder / "changed.py").write_text(sending(prompt(1)))
        author = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false")
        for command in (("init",), ("add", "--all"), ("commit", "--no-verify", "--message", "Before")):
            run("git", *author, "-c", "gc.auto=0", *command, cwd=folder)
        (folder / "changed.py").write_text(sending(f"{prompt(1)} {rule(2)}"))
        jobs.append(Job(f"diff, {size}", (folder,), ("diff",), None))
    return jobs


def transcripts(inputs: Inputs, command: str, *args: str) -> list[Job]:
    """Logs whose replies are the Markdown pages of the timing tree, which is real prose in many languages."""
    pages = [page.read_text("utf-8", "replace") for page in sorted(monorepo.assemble().rglob("*.md"))]
    lines = [json.dumps({"role": "assistant", "content": page[:4000]}, ensure_ascii=False) + "\n" for page in pages]
    jobs = []
    for size, text in {"small": "".join(lines[:10]), "large": "".join(lines) * 10}.items():
        folder = inputs.project(f"{command}-{size}", {"log.jsonl": text})
        name = f"{command}, {len(text.encode()) / 1e6:.2f} MB"
        jobs.append(Job(name, (folder,), (command, "log.jsonl", *args), None))
    return jobs


CASES: dict[str, Callable[[Inputs], list[Job]]] = {
    "tree": tree,
    "apps": apps,
    "one-file": one_file,
    "named-file": named_file,
    "scale-tree": scale_tree,
    "scale-prompts": scale_prompts,
    "scale-length": scale_length,
    "scale-callers": scale_callers,
    "list": report("list"),
    "sarif": report("check", "--format", "sarif", peer_args=("--format", "sarif", ".")),
    "html": report("list", "--format", "html"),
    "diff": diff,
    "leaks": lambda inputs: transcripts(inputs, "leaks", "--project", str(monorepo.assemble() / SMALL_PROJECT)),
    "vet": lambda inputs: transcripts(inputs, "vet"),
}
