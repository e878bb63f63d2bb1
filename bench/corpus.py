"""Pinned public sources, unpacked once into the user's cache folder. Nothing in them is run."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "promptsieve-bench"
LABELS = Path(__file__).parent / "labels"


class Unavailable(Exception):
    """A pinned source or a program could not be had."""


def program(name: str) -> str:
    """The absolute path, which holds in any working directory."""
    found = shutil.which(name)
    if not found:
        raise Unavailable(f"cannot find the program {name}")
    return str(Path(found).absolute())


def command_line(text: str) -> list[str]:
    """The words of a command, which hold in any working directory too."""
    name, *args = shlex.split(text)
    return [program(name), *args]


def run(*command: str | Path, cwd: Path | None = None, stdin: bytes | None = None) -> bytes:
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise Unavailable(f"{' '.join(map(str, command))}: {done.stderr.decode(errors='replace')[-300:].strip()}")
    return done.stdout


def megabytes(max_rss: int) -> float:
    """`ru_maxrss` is in bytes on macOS, and in KiB elsewhere."""
    return max_rss * (1 if sys.platform == "darwin" else 1024) / 1e6


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A scratch folder that becomes `target` only when filled without error."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        tree = Path(scratch) / "tree"
        tree.mkdir()
        yield tree
        tree.rename(target)


def read_labels(file: Path) -> list[dict[str, Any]]:
    """The repository and its commit, then each label."""
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def applications(clones: Path | None) -> list[Path]:
    """The files of every labelled application."""
    heads = [read_labels(file)[0] for file in sorted(LABELS.glob("*.jsonl"))]
    return [checkout(head["repo"], head["commit"], clones) for head in heads]


def checkout(repo: str, commit: str, clones: Path | None) -> Path:
    """The files of a GitHub repository at one commit."""
    name = repo.replace("/", "+")
    target = CACHE / "repos" / f"{name}@{commit[:10]}"
    if target.exists():
        return target
    with staged(target) as tree:
        if clones:
            places = [clones / name / inner for inner in ("repo", ".git", "")]
            git_dir = next((place for place in places if (place / "objects").is_dir()), None)
            if git_dir is None:
                raise Unavailable(f"no clone of {repo} in {clones}")
        else:
            git_dir = tree.parent / "clone"
            run("git", "clone", "--quiet", "--bare", f"https://github.com/{repo}", git_dir)
        export(git_dir, commit, tree)
    return target


def export(git_dir: Path, commit: str, tree: Path) -> None:
    """Write a commit's regular files; a clone may lack its largest blobs, which `git archive` refuses."""
    git = ("git", f"--git-dir={git_dir}")
    files = []
    for entry in filter(None, run(*git, "ls-tree", "-rz", commit).split(b"\0")):
        meta, name = entry.split(b"\t", 1)
        mode, _, blob = meta.split()
        if mode.startswith(b"100") and b".." not in name.split(b"/"):
            files.append((blob, tree / os.fsdecode(name)))
    batch = run(*git, "cat-file", "--batch", stdin=b"".join(blob + b"\n" for blob, _ in files))
    at = 0
    for _, path in files:
        end = batch.index(b"\n", at)
        header, at = batch[at:end].split(), end + 1
        if header[-1] != b"missing":
            size = int(header[-1])
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(batch[at : at + size])
            at += size + 1


def package(registry: str, name: str, version: str, folder: str = "packages") -> Path:
    """The files of one published release from `pypi`, `npm` or `crates`."""
    target = CACHE / folder / f"{name.replace('/', '+')}-{version}"
    if target.exists():
        return target
    with staged(target) as tree:
        scratch = tree.parent
        if registry == "pypi":
            pip = (sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:")
            run(*pip, "--ignore-requires-python", f"{name}=={version}", cwd=scratch)
            shutil.unpack_archive(next(scratch.glob("*.whl")), tree, "zip")
            return target
        if registry == "npm":
            run("npm", "pack", "--silent", "--ignore-scripts", f"{name}@{version}", cwd=scratch)
            archive = next(scratch.glob("*.tgz"))
        else:
            run("cargo", "info", "--quiet", f"{name}@{version}", cwd=scratch)
            cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
            archive = next(cargo_home.glob(f"registry/cache/*/{name}-{version}.crate"))
        run("tar", "-xzf", archive, "-C", tree, "--strip-components=1")
    return target
