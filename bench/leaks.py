#!/usr/bin/env python3
"""Time `promptsieve leaks` on made-up logs, and count the planted leaks that it finds (see README.md)."""

import argparse
import itertools
import json
import os
import random
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from corpus import Unavailable, megabytes, program

PROMPTS = 1000
LINES_PER_LEAK = 5000
rng = random.Random(1)


def writer(vocabulary: list[str], space: str) -> Callable[[int], str]:
    """Makes texts whose words follow Zipf's law, as those of real languages do."""
    weights = list(itertools.accumulate(1 / (rank + 10) for rank in range(len(vocabulary))))
    return lambda words: space.join(rng.choices(vocabulary, cum_weights=weights, k=words))


english = writer(["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) for _ in range(20000)], " ")
chinese = writer([chr(0x5000 + index) for index in range(3500)], "")


def write_log(path: Path, size: int, prompts: list[str], replies: list[str], with_requests: bool) -> int:
    """Returns the number of leaks in it."""
    leaks = 0
    with path.open("wb") as log:
        for line in itertools.takewhile(lambda _: log.tell() < size, itertools.count()):
            reply = rng.choice(replies)
            if line % LINES_PER_LEAK == 0:
                reply += " " + rng.choice(prompts)[100:300]
                leaks += 1
            messages = [{"role": "system", "content": rng.choice(prompts)}] if with_requests else []
            messages.append({"role": "assistant", "content": reply})
            log.write(json.dumps({"id": line, "messages": messages}, ensure_ascii=False).encode() + b"\n")
    return leaks


def measure(binary: str, project: Path, log: Path) -> tuple[float, float, float, int]:
    """Returns seconds, CPU seconds, peak megabytes and findings."""
    report = log.with_suffix(".json")
    started = time.monotonic()
    command = [binary, "leaks", "-q", "-j2", "--format=json", f"--project={project}", f"-o{report}", str(log)]
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    seconds = time.monotonic() - started
    if (code := os.waitstatus_to_exitcode(status)) not in (0, 1):
        raise Unavailable(f"{binary} leaks exited with {code}")
    findings = json.loads(report.read_bytes())["findings"]
    return seconds, usage.ru_utime + usage.ru_stime, megabytes(usage.ru_maxrss), len(findings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", nargs="?", default="promptsieve")
    parser.add_argument("megabytes", nargs="?", type=int, default=500, help="the size of each log (default: 500)")
    args = parser.parse_args()

    binary = program(args.binary)
    prompts = [english(200) for _ in range(PROMPTS // 2)] + [chinese(400) for _ in range(PROMPTS // 2)]
    english_replies = [english(80) for _ in range(10000)]
    logs = {
        "English replies": (english_replies, False),
        "Chinese replies": ([chinese(160) for _ in range(10000)], False),
        "A prompt in every request": (english_replies, True),
    }
    with tempfile.TemporaryDirectory() as folder:
        project, log = Path(folder, "project"), Path(folder, "chat.log")
        project.mkdir()
        for number, prompt in enumerate(prompts):
            call = f"client.messages.create(system={json.dumps(prompt)})\n"
            (project / f"app{number}.py").write_text(call)
        for name, (replies, with_requests) in logs.items():
            planted = write_log(log, args.megabytes * 10**6, prompts, replies, with_requests)
            seconds, cpu, memory, found = measure(binary, project, log)
            print(
                f"{name}: {args.megabytes / seconds:.0f} MB/s, {cpu:.2f} s of CPU, "
                f"{memory:.0f} MB of memory, {found} found of {planted} planted"
            )


if __name__ == "__main__":
    try:
        main()
    except Unavailable as error:
        sys.exit(str(error))
