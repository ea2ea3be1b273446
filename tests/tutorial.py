#!/usr/bin/env python3
"""Runs the commands of docs/tutorial.md in one shell, and compares what they print.

A `text` block has lines that the `sh` block before it must print, with `...` for any text. The last
command of a block must fail if `<!-- fails -->` comes before it, and no other command may.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STEP = re.compile(
    r"^(<!-- fails -->\n)?```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.MULTILINE | re.DOTALL
)
SEPARATOR = "==== next step"


@dataclass(frozen=True)
class Step:
    fails: bool
    commands: str
    expected: list[str]

    def as_script(self) -> str:
        ending = " && exit 1" if self.fails else ""
        return f"echo '{SEPARATOR}'\n{self.commands.rstrip()}{ending}\n"

    def find_missing(self, output: str) -> list[str]:
        return [
            line
            for line in self.expected
            if not re.search(".*".join(map(re.escape, line.split("..."))), output)
        ]


def read_steps(page: Path) -> list[Step]:
    return [
        Step(bool(fails), commands, expected.splitlines())
        for fails, commands, expected in STEP.findall(page.read_text(encoding="utf-8"))
    ]


def run(steps: list[Step]) -> tuple[bool, list[str]]:
    """Returns whether the shell came to the end, and the output of each step that it began."""
    script = "".join(step.as_script() for step in steps) + "exit 0\n"
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=ROOT,
            env={**os.environ, "TMPDIR": scratch, "POCL_CACHE_DIR": scratch},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    return done.returncode == 0, done.stdout.split(f"{SEPARATOR}\n")[1:]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--install", action="store_true", help="run its apt-get too, as root")
    parser.add_argument("page", nargs="?", type=Path, default=ROOT / "docs/tutorial.md")
    arguments = parser.parse_args()
    steps = [
        step
        for step in read_steps(arguments.page)
        if arguments.install or not step.commands.startswith("apt-get")
    ]
    if not any(step.expected for step in steps):
        sys.exit(f"{arguments.page}: no command has an expected output")

    finished, outputs = run(steps)
    for step, output in zip(steps, outputs, strict=False):
        print(f"$ {step.commands}{output}")
        if missing := step.find_missing(output):
            sys.exit(f"{arguments.page}: that step did not print: {missing[0]}")
    if not finished:
        sys.exit(f"{arguments.page}: that step ended with the wrong status")
    return 0


if __name__ == "__main__":
    sys.exit(main())
