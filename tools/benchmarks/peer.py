#!/usr/bin/env python3
"""Measures this project's legalization beside Intel's, on real kernels, in one run.

PEER is a program that drives Intel's own compiler, built on LLVM 14:

  PEER corpus               prints a folder of NAME.ll, as IGC hands them to its pass
  PEER run IN OUT           prints the microseconds of Intel's pass
  PEER time PLUGIN IN       prints the microseconds of this project's
  PEER isa NAME [COMMAND]   prints a kernel's GPU instructions; `COMMAND in out` replaces the pass
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Setup:
    peer: Path
    igc_opt: Path
    plugin: Path
    scratch: Path

    def ask(self, *arguments: str | Path) -> str:
        return subprocess.check_output([self.peer, *arguments], text=True).strip()


def measure_time(setup: Setup, kernel: Path) -> tuple[float, float]:
    """Takes turns and keeps the best of three, so that a busy moment hurts neither side."""
    runs = [
        (
            float(setup.ask("time", setup.plugin, kernel)),
            float(setup.ask("run", kernel, setup.scratch / "out.bc")),
        )
        for _ in range(3)
    ]
    return min(ours for ours, _ in runs), min(intels for _, intels in runs)


def measure_instructions(setup: Setup, kernel: Path) -> tuple[float, float]:
    script = 'exec "$0" -igc-legalization -igc-verify-legal -preserve-nan "$1" -o "$2"'
    command = shlex.join(["sh", "-c", script, str(setup.igc_opt)])
    return float(setup.ask("isa", kernel.stem, command)), float(setup.ask("isa", kernel.stem))


def peak_kilobytes(*command: str | Path) -> float:
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return usage.ru_maxrss


def measure_memory(setup: Setup, kernel: Path) -> tuple[float, float]:
    load = (setup.igc_opt, "-disable-output", kernel)
    return peak_kilobytes(*load, "-igc-legalization"), peak_kilobytes(*load)


Measure = Callable[[Setup, Path], tuple[float, float]]

MEASURES: dict[str, tuple[Measure, str]] = {
    "time": (measure_time, "microseconds, ours against Intel's"),
    "isa": (measure_instructions, "GPU instructions, ours against Intel's"),
    "memory": (measure_memory, "peak KB, legalizing against loading alone"),
}


def print_row(name: str, ours: float, other: float) -> None:
    print(f"  {name:32} {ours:10.0f} {other:10.0f} {ours / other:7.3f}", flush=True)


def build_tools() -> Path:
    """Returns the folder of the optimized LLVM 14 tools."""
    bazel = ROOT / "tools/bazel"
    flags = ["--config=llvm14", "-c", "opt"]
    targets = ["//tools:igc_opt", "//tools:libigc_plugin.so"]
    subprocess.run([bazel, "build", *flags, *targets], cwd=ROOT, check=True)
    return (ROOT / "bazel-bin/tools").resolve()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peer", metavar="PEER", type=Path)
    parser.add_argument("--only", choices=MEASURES, action="append", help="take just this measure")
    arguments = parser.parse_args()

    tools = build_tools()
    with tempfile.TemporaryDirectory() as scratch:
        peer = arguments.peer.resolve()
        setup = Setup(peer, tools / "igc_opt", tools / "libigc_plugin.so", Path(scratch))
        kernels = sorted(Path(setup.ask("corpus")).glob("*.ll"))
        for name in arguments.only or MEASURES:
            measure, heading = MEASURES[name]
            print(f"{heading}:")
            rows = []
            for kernel in kernels:
                rows.append(measure(setup, kernel))
                print_row(kernel.stem, *rows[-1])
            print_row(f"all {len(rows)}", sum(r[0] for r in rows), sum(r[1] for r in rows))
            print_row("worst", *max(rows, key=lambda row: row[0] / row[1]))


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"peer.py: {error}")
