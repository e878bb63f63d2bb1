#!/usr/bin/env python3
"""Count the published vulnerabilities that a scan of the affected release reports (see README.md)."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path

from corpus import Unavailable, command_line, package

CASES = Path(__file__).parent / "vulnerabilities.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default="promptsieve check --format json .", help="run inside each release")
    parser.add_argument("--cases", type=Path, default=CASES)
    args = parser.parse_args()

    command = command_line(args.command)
    cases = [json.loads(line) for line in args.cases.read_text().splitlines()]
    caught = 0
    for case in cases:
        tree = package(case["registry"], case["package"], case["version"])
        run = subprocess.run(command, cwd=tree, capture_output=True, text=True, check=False)
        if run.returncode not in (0, 1):
            raise Unavailable(f"{args.command} exited with {run.returncode} in {tree}: {run.stderr[-200:]}")
        findings = [f for f in json.loads(run.stdout)["findings"] if f["rule"] == case["rule"] and f.get("trace")]
        hit = any(
            f["path"] == sink["path"] and f["line"] - 3 <= sink["line"] <= f["end_line"] + 3
            for f in findings
            for sink in case["sinks"]
        )
        caught += hit
        verdict = "caught" if hit else "MISSED"
        print(f"{verdict}  {case['id']}  {case['package']} {case['version']}  ({len(findings)} {case['rule']} in all)")
    print(f"{caught} of {len(cases)} caught")


if __name__ == "__main__":
    try:
        main()
    except Unavailable as error:
        sys.exit(str(error))
