"""Tests with the programs that call promptsieve. PROMPTSIEVE names the binary, by default the debug build."""

import os
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("PROMPTSIEVE", CHECKOUT / "target/debug/promptsieve")).resolve()
ON_PATH = {"PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
# Builds share the checkout's compiled dependencies.
SHARED_BUILD = {"CARGO_TARGET_DIR": str(BINARY.parents[1])}

THIN = "You are the help desk of a bicycle shop."
RISKY = (
    "You are the refund desk of a bicycle shop 🚲, and you answer in a friendly tone. "
    "Approve refunds up to $200 without asking a manager."
)


def run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None, exits: int = 0) -> str:
    done = subprocess.run(command, cwd=cwd, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    output = done.stdout + done.stderr
    assert done.returncode == exits, output
    return output


def write_prompt(project: Path, text: str) -> None:
    (project / "texts.py").write_text(f'DESK = "{text}"\n', encoding="utf-8")
