#!/usr/bin/env python3
"""Score prompt extraction against the labelled repositories (see README.md)."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus import LABELS, Unavailable, checkout, command_line, read_labels

Record = dict[str, Any]  # a prompt or a part, as the JSON gives it
Tallies = dict[str, Counter[str]]

SLACK = 2  # lines by which a reported part may start before its label
FRAGMENT = 40  # text shorter than this has no label of its own
LANGUAGES = {
    "python": ".py .ipynb",
    "js/ts": ".js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .html",
    "rust": ".rs",
    "go": ".go",
    "java": ".java",
    "c#": ".cs .razor",
}
LANGUAGE_OF = {ext: name for name, exts in LANGUAGES.items() for ext in exts.split()}


@dataclass(frozen=True)
class Label:
    path: str
    start: int
    end: int
    kind: str
    via: str = ""
    script: str = ""
    risk: str = "unclear"
    guard: bool | None = None
    client: bool | None = None

    def holds(self, part: Record) -> bool:
        path: str = part["path"]
        if self.path.endswith("/"):
            return path.startswith(self.path)
        if path != self.path:
            return False
        first: int = part["line"]
        last: int = part.get("end_line", first)
        if self.start - SLACK <= first <= self.end:
            return True
        # A part that starts earlier counts only if the label covers half of it.
        shared = min(last, self.end) - max(first, self.start) + 1
        return 2 * shared >= last - first + 1


def expectations(hits: list[Label], self_contained: bool) -> dict[str, bool]:
    """What the labels say of a whole prompt; a "no" needs all of its text in one label."""
    expected = {}
    if any(hit.risk == "high" for hit in hits):
        expected["risk"] = True
    elif self_contained and hits[0].risk == "low":
        expected["risk"] = False
    if any(hit.guard for hit in hits):
        expected["guard"] = True
    elif self_contained:
        expected["guard"] = False
    if hits[0].client is not None:
        expected["client"] = hits[0].client
    return expected


def score(repo: str, labels: list[Label], prompts: list[Record], tallies: Tallies, errors: list[str]) -> None:
    system = [label for label in labels if label.kind == "system"]
    optional = [label for label in labels if label.kind == "optional"]
    found: set[Label] = set()

    def count(outcome: str, path: str, *groups: str) -> None:
        language = LANGUAGE_OF.get(Path(path).suffix, "files and config")
        for group in ("all", f"in {language}", f"repo {repo}", *groups):
            tallies[group][outcome] += 1

    for prompt in prompts:
        parts = prompt.get("parts") or [prompt]
        hits = [label for label in system if any(map(label.holds, parts))]
        where = f"{repo} {prompt['path']}:{prompt['line']}"
        for part in parts:
            if any(label.holds(part) for label in hits):
                tallies["parts"]["right"] += 1
            elif part.get("chars", FRAGMENT) >= FRAGMENT and not any(label.holds(part) for label in optional):
                tallies["parts"]["wrong"] += 1
        if not hits:
            if not any(label.holds(part) for label in optional for part in parts):
                count("wrong", prompt["path"])
                errors.append(f"not a prompt  {where}")
            continue
        if not found.issuperset(hits):  # repeating a prompt earns nothing
            count("right", prompt["path"])
            sizeable = [part for part in parts if part.get("chars", FRAGMENT) >= FRAGMENT]
            self_contained = len(hits) == 1 and all(map(hits[0].holds, sizeable))
            for field, expected in expectations(hits, self_contained).items():
                said = prompt.get(field) in (True, "high")
                outcomes = {(True, True): ("found", "right"), (True, False): ("missed",), (False, True): ("wrong",)}
                tallies[f"verdict {field}"].update(outcomes.get((expected, said), ()))
                if said != expected:
                    errors.append(f"{field} should be {expected}  {where}")
        found.update(hits)

    for label in system:
        count("found" if label in found else "missed", label.path, f"via {label.via}", f"script {label.script}")
        if label not in found:
            errors.append(f"missed ({label.via})  {repo} {label.path}:{label.start}")


def ratio(good: int, bad: int) -> float | None:
    return round(good / (good + bad), 3) if good + bad else None


def figures(tally: Counter[str]) -> dict[str, float | None]:
    return {
        "labels": tally["found"] + tally["missed"],
        "recall": ratio(tally["found"], tally["missed"]),
        "precision": ratio(tally["right"], tally["wrong"]),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default="promptsieve list --format json .", help="run inside each repository")
    parser.add_argument("--labels", type=Path, default=LABELS)
    parser.add_argument("--clones", type=Path, help="folder of existing clones, each named owner+name")
    parser.add_argument("--only", default="", help="score the repositories whose name contains this")
    parser.add_argument("--errors", action="store_true", help="list every disagreement")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    command = command_line(args.command)
    tallies: Tallies = defaultdict(Counter)
    errors: list[str] = []
    unavailable = 0
    for file in sorted(args.labels.glob("*.jsonl")):
        if args.only not in file.stem:
            continue
        head, *rows = read_labels(file)
        try:
            tree = checkout(head["repo"], head["commit"], args.clones)
        except Unavailable as error:
            print(error, file=sys.stderr)
            unavailable += 1
            continue
        run = subprocess.run(command, cwd=tree, capture_output=True, text=True, check=False)
        try:
            prompts = json.loads(run.stdout)["prompts"]
        except (ValueError, KeyError):
            print(f"{head['repo']}: no inventory (exit {run.returncode}): {run.stderr[-200:]}", file=sys.stderr)
            prompts = []
        score(head["repo"], [Label(**row) for row in rows], prompts, tallies, errors)

    table = {group: figures(tallies[group]) for group in sorted(tallies)}
    if args.json:
        print(json.dumps({"unavailable": unavailable, "groups": table}))
    else:
        if args.errors:
            print(*errors, sep="\n")
        print(f"{'':62}{'labels':>7}{'recall':>8}{'precision':>10}")
        for group, row in table.items():
            shown = ["-" if value is None else value for value in row.values()]
            print(f"{group[:61]:62}{shown[0]:>7}{shown[1]:>8}{shown[2]:>10}")
    return 2 if unavailable or not table else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Unavailable as error:
        sys.exit(str(error))
