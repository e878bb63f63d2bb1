#!/usr/bin/env python3
"""Time promptsieve side by side with aiproof-cli and ripgrep, under hyperfine (see README.md)."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from corpus import CACHE, Unavailable, megabytes, program, run
from workloads import CASES, Inputs, Job

HEADINGS = ("case", "promptsieve", "peak memory", "aiproof-cli", "times faster", "ripgrep", "times ripgrep's")
# A process starts with its parent's peak, so a fresh interpreter of about 10 MB starts the command.
PRINT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


# A command, the highest exit code with which it has done its work, and the folder to run it in.
Timed = tuple[Sequence[str], int, Path]


def seconds(command: Sequence[str], highest_exit: int, folder: Path) -> float:
    """The time of one run."""
    with tempfile.NamedTemporaryFile() as export:
        options = ("--shell=none", "--ignore-failure", "--output=pipe", "--runs=1")
        run("hyperfine", *options, "--export-json", export.name, shlex.join(command), cwd=folder)
        result = json.loads(Path(export.name).read_text())["results"][0]
    if not set(result["exit_codes"]) <= set(range(highest_exit + 1)):
        raise Unavailable(f"{shlex.join(command)} exited with {result['exit_codes']} in {folder}")
    return float(result["median"])


def medians(commands: Sequence[Timed], runs: int) -> list[float]:
    """The commands take turns, so that a slow spell of the machine falls on all of them. The first round warms up."""
    rounds = [[seconds(*command) for command in commands] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def peak_megabytes(command: Sequence[str], folder: Path) -> float:
    return megabytes(int(run(sys.executable, "-S", "-c", PRINT_PEAK, *command, cwd=folder)))


def measure(job: Job, binary: str, peers: tuple[str, str] | None, runs: int) -> None:
    """Prints the job's row."""
    commands: list[tuple[Sequence[str], int]] = [((binary, *job.args), 1)]
    if peers:
        aiproof, ripgrep = peers
        commands.append(((ripgrep, "-c", "-i", "system.?prompt", "."), 1))
        if job.peer_args:
            # It exits with 2 when it finds an error.
            commands.append(((aiproof, *job.peer_args), 2))
    by_folder = [medians([(*command, folder) for command in commands], runs) for folder in job.folders]
    ours, *others = (float(sum(times)) for times in zip(*by_folder, strict=True))
    memory = max(peak_megabytes((binary, *job.args), folder) for folder in job.folders)
    cells = [job.name, milliseconds(ours), f"{memory:.0f} MB", "", "", "", ""]
    if others:
        cells[5:] = [milliseconds(others[0]), f"{ours / others[0]:.1f}"]
    if len(others) > 1:
        cells[3:5] = [milliseconds(others[1]), f"{others[1] / ours:.1f}"]
    row(cells)


def measure_growth(jobs: Sequence[Job], binary: str, runs: int) -> None:
    """Prints the rows of a job and of one ten times its size."""
    commands: list[Timed] = [((binary, *job.args), 1, job.folders[0]) for job in jobs]
    times = medians(commands, runs)
    for job, (command, _, folder), time in zip(jobs, commands, times, strict=True):
        row([job.name, milliseconds(time), f"{peak_megabytes(command, folder):.0f} MB", *[""] * 4])
    row(["growth at ten times the size", f"{times[1] / times[0]:.1f} times", *[""] * 5])


def milliseconds(time: float) -> str:
    return f"{time * 1000:,.{1 if time < 0.1 else 0}f} ms"


def row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)} (default: all)")
    parser.add_argument("--binary", default="promptsieve")
    parser.add_argument("--aiproof", default="aiproof", help="the program of aiproof-cli 0.1.4")
    parser.add_argument("--no-peers", action="store_true", help="time promptsieve alone")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--clones", type=Path, help="folder of existing clones, each named owner+name")
    args = parser.parse_args()
    if unknown := set(args.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")

    binary = program(args.binary)
    peers = None if args.no_peers else (program(args.aiproof), program("rg"))
    tools = (binary, *(peers or ()), program("hyperfine"))
    print(*(run(tool, "--version").decode().splitlines()[0] for tool in tools), f"{os.cpu_count()} cores\n", sep="; ")
    row(HEADINGS)
    row(["---"] * len(HEADINGS))
    CACHE.mkdir(parents=True, exist_ok=True)
    for case in args.cases or CASES:
        # Hard links cannot leave the cache's file system.
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            jobs = CASES[case](Inputs(Path(scratch), args.clones))
            if case.startswith("scale-"):
                measure_growth(jobs, binary, args.runs)
            else:
                for job in jobs:
                    measure(job, binary, peers, args.runs)


if __name__ == "__main__":
    try:
        main()
    except Unavailable as error:
        sys.exit(str(error))
