"""Runs a test without the passes and with them, and compares."""

import re
import shlex
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from baselines import Baseline, Baselines
from modules import Examiner, pass_command
from opencl import Outcome, hook_settings, run_test
from plan import Suite
from suites import Test

# The passes and the hook take time too, and a near miss is no regression.
SLOWDOWN_ALLOWED = 3


@dataclass
class Trial:
    """One test in one configuration."""

    suite: Suite
    flags: str
    test: Test
    baseline: Outcome
    counts: Counter[str]
    problems: list[str]


def count_passes(outcome: Outcome, suffix: str) -> dict[str, int]:
    subtests = sum(outcome.subtests.values()) if outcome.passes_anything() else 0
    return {f"tests_{suffix}": int(outcome.passed), f"subtests_{suffix}": subtests}


def find_regressions(before: Outcome, after: Outcome) -> list[str]:
    lost = [name for name, ok in before.subtests.items() if ok and not after.subtests.get(name)]
    problems = [f"subtest no longer passes: {name}" for name in lost]
    if lost or after.timed_out or (before.passed and not after.passed):
        problems.insert(0, f"regression: {after.ending or 'the results differ'}")
    return problems


@dataclass(frozen=True)
class Runner:
    # For each major version of LLVM.
    igc_opts: Mapping[int, Path]
    hook: Path
    baselines: Baselines
    scratch: Path
    keep: Path | None
    timeout_seconds: float | None

    def run(self, suite: Suite, test: Test) -> list[Trial]:
        seconds = self.timeout_seconds or test.timeout_seconds
        baseline = self.baselines.get(suite, test, seconds)
        examiner = Examiner(self.igc_opts[suite.runtime.llvm], suite.runtime)
        trials = []
        for flags in suite.configurations:
            counts = Counter(tests=1, **count_passes(baseline.outcome, "without"))
            trials.append(Trial(suite, flags, test, baseline.outcome, counts, []))
            if baseline.outcome.passes_anything():
                self.run_with_passes(trials[-1], baseline, examiner, seconds * SLOWDOWN_ALLOWED)
        return trials

    def run_with_passes(
        self, trial: Trial, baseline: Baseline, examiner: Examiner, seconds: float
    ) -> None:
        runtime = trial.suite.runtime
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            folder = Path(name)
            baseline.share_front_end(folder)
            command = pass_command(self.igc_opts[runtime.llvm], shlex.split(trial.flags))
            settings = hook_settings(self.hook, runtime, command, folder)
            outcome = run_test(trial.test, runtime, folder, seconds, settings)
            findings = examiner.examine(folder)
            trial.counts.update(findings.counts, **count_passes(outcome, "with"))
            trial.problems = findings.problems + find_regressions(baseline.outcome, outcome)
            if trial.problems and self.keep:
                parts = (trial.suite.name, trial.flags, trial.test.name)
                kept = self.keep.joinpath(*(re.sub(r"\W+", "-", p).strip("-") for p in parts))
                shutil.copytree(
                    folder, kept, ignore=shutil.ignore_patterns("pocl"), dirs_exist_ok=True
                )
