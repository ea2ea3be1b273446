"""Gives modules to igc_opt, and examines what it made of them."""

import hashlib
import shlex
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opencl import Runtime

SPIRV_PACKAGES = ("llvm-14", "llvm-spirv-14", "spirv-tools")
TOOL_SECONDS = 120


def pass_command(igc_opt: Path, flags: Sequence[str]) -> str:
    """Returns a shell command that reads $1, and writes $2 and its messages beside it."""
    limit = ["timeout", "--verbose", "--foreground", str(TOOL_SECONDS)]
    tool = shlex.join([*limit, str(igc_opt), "-S", *flags])
    return f'{tool} <"$1" >"$2" 2>"$2.log"'


def summarize(messages: str) -> str:
    """Skips to the first error, past any warnings, and keeps the line that it may quote."""
    lines = [line.strip() for line in messages.strip().splitlines()] or ["no message"]
    first = next((index for index, line in enumerate(lines) if "error" in line.lower()), 0)
    return " ".join(lines[first : first + 2])[:300]


def find_spirv_error(module: Path) -> str | None:
    bitcode, spirv = module.with_suffix(".bc"), module.with_suffix(".spv")
    steps: list[list[str | Path]] = [
        # Oclgrind always asks for debug information, which this translator gets wrong.
        ["opt-14", "-strip-debug", module, "-o", bitcode],
        ["llvm-spirv-14", bitcode, "-o", spirv],
        ["spirv-val", spirv],
    ]
    for step in steps:
        try:
            done = subprocess.run(step, capture_output=True, timeout=TOOL_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            return f"{step[0]}: no result in {TOOL_SECONDS} s"
        if done.returncode != 0:
            return f"{step[0]}: {summarize(done.stderr.decode(errors='replace'))}"
    return None


@dataclass
class Findings:
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)


@dataclass
class Examiner:
    """Serves one test, whose configurations meet the same modules."""

    igc_opt: Path
    runtime: Runtime
    round_trips: dict[bytes, bytes | None] = field(default_factory=dict)

    def round_trip(self, before: Path) -> bytes | None:
        """Returns the module as the tool prints it with no pass, unless it cannot."""
        key = hashlib.sha256(before.read_bytes()).digest()
        if key not in self.round_trips:
            plain = before.with_suffix(".plain.ll")
            command = ["sh", "-c", pass_command(self.igc_opt, ()), "sh"]
            done = subprocess.run([*command, before, plain], check=False)
            self.round_trips[key] = plain.read_bytes() if done.returncode == 0 else None
        return self.round_trips[key]

    def examine_module(self, before: Path, findings: Findings) -> None:
        after = before.with_name(before.name.replace(".in.", ".out."))
        plain = self.round_trip(before)
        if plain is None or not after.exists():
            log = Path(f"{after}.log")
            message = summarize(log.read_text(errors="replace") if log.exists() else "")
            what = "fails" if plain is not None else "fails even with no pass"
            findings.problems.append(f"igc_opt {what} on {before.name}: {message}")
            return

        changed = after.read_bytes() != plain
        findings.counts.update(modules=1, changed=int(changed))
        if not self.runtime.has_spir_triple:
            return
        old_error = find_spirv_error(before)
        new_error = find_spirv_error(after) if changed else old_error
        findings.counts.update(spirv_without=int(not old_error), spirv_with=int(not new_error))
        if new_error and not old_error:
            findings.problems.append(f"{after.name} is no longer valid SPIR-V: {new_error}")

    def examine(self, folder: Path) -> Findings:
        findings = Findings()
        for before in sorted(folder.glob("*.in.ll")):
            self.examine_module(before, findings)
        return findings
