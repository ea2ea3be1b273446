"""Prints the trials' failures and totals, and gives the verdict."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence

from trials import Trial

PROBLEMS_SHOWN = 6


def print_failure(trial: Trial, program: Sequence[str]) -> None:
    """`program` starts the command that repeats the trial."""
    print(f"FAIL {trial.suite.name} [{trial.flags}] {trial.test.name}")
    for problem in trial.problems[:PROBLEMS_SHOWN]:
        print(f"  {problem}")
    if trial.problems[PROBLEMS_SHOWN:]:
        print(f"  and {len(trial.problems) - PROBLEMS_SHOWN} more")
    only = f"^{re.escape(trial.test.name)}$"
    selection = ["--suite", trial.suite.name, "--only", only, f"--flags={trial.flags}"]
    print(f"  repeat: {shlex.join([*program, *selection])}", flush=True)


def print_configuration(trials: Sequence[Trial]) -> bool:
    """Returns whether these trials, of one suite and one line of flags, are a success."""
    total = sum((trial.counts for trial in trials), Counter[str]())
    failures = [trial.test.name for trial in trials if trial.problems]
    too_slow = [trial.test.name for trial in trials if trial.baseline.timed_out]

    def compare(what: str) -> str:
        return f"{total[f'{what}_without']} pass without the passes, {total[f'{what}_with']} with"

    print(f"\n{trials[0].suite.name} [{trials[0].flags}]")
    print(f"  tests        {total['tests']}: {compare('tests')}")
    print(f"  subtests     {compare('subtests')}")
    print(f"  modules      {total['modules']}: {total['changed']} changed")
    if trials[0].suite.runtime.has_spir_triple:
        print(f"  SPIR-V       {compare('spirv')}")
    if too_slow:
        print(f"  not compared {len(too_slow)}, too slow without the passes: {', '.join(too_slow)}")
    print(f"  regressions  {len(failures)}")
    for name in failures:
        print(f"    {name}")
    if not total["modules"]:
        print("  FAIL: no module went through the passes")
    return total["modules"] > 0 and not failures


def print_verdict(trials: Sequence[Trial]) -> bool:
    groups: dict[tuple[str, str], list[Trial]] = {}
    for trial in trials:
        groups.setdefault((trial.suite.name, trial.flags), []).append(trial)
    successes = [print_configuration(group) for group in groups.values()]
    if all(successes):
        print("\nPASS: no test that passes without the passes fails with them")
    else:
        print(f"\nFAIL: {successes.count(False)} of {len(successes)} configurations")
    return all(successes)
