#!/usr/bin/env python3
"""Runs piglit's and CLBlast's tests on OpenCL runtimes, without the passes and with them.

The exit status is 0 if no test that passes without the passes fails with them, 1 if one does, and
2 if the suites could not run. docs/runtimes.md has the rest.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from baselines import Baselines
from modules import SPIRV_PACKAGES
from plan import SUITES, Suite
from prerequisites import SetupError, build_hook, build_igc_opt, check_flags, require_packages
from suites import Test
from trials import Runner, Trial
from verdict import print_failure, print_verdict

PROGRESS_SECONDS = 60


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def flags(text: str) -> str:
    return shlex.join(shlex.split(text))


def path(text: str) -> Path:
    """The tests run in their own folders."""
    return Path(text).absolute()


def tool(text: str) -> tuple[int, Path]:
    llvm, _, file = text.partition("=")
    if not llvm.isdigit() or not file:
        raise argparse.ArgumentTypeError(f"expected a version and a path, as in 15={text}")
    return int(llvm), path(file)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--sample", action="store_true", help="run the fixed sample, for CI")
    add("--suite", action="append", choices=[s.name for s in SUITES], help="run just this suite")
    add("--only", type=regex, default="", metavar="REGEX", help="run the tests whose names match")
    add("--precisions", type=positive, metavar="N", help="run CLBlast's first N precisions only")
    add(
        "--igc-opt",
        type=tool,
        action="append",
        default=[],
        metavar="N=PATH",
        help="use this build for LLVM N",
    )
    add("--flags", type=flags, action="append", help="use --flags='...' as the configuration")
    add("--cache", type=path, metavar="FOLDER", help="reuse the results without the passes")
    add("--keep", type=path, metavar="FOLDER", help="save the modules and logs of each failure")
    add("--timeout", type=positive, metavar="SECONDS", help="limit each test without the passes")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), help="tests at a time")
    arguments = parser.parse_args()
    if arguments.sample and not arguments.precisions:
        arguments.precisions = 1
    return arguments


def choose_suites(arguments: argparse.Namespace) -> list[Suite]:
    return [
        replace(suite, configurations=tuple(dict.fromkeys(arguments.flags or suite.configurations)))
        for suite in SUITES
        if not arguments.suite or suite.name in arguments.suite
    ]


def repeat_command(arguments: argparse.Namespace) -> list[str]:
    command = [sys.argv[0]]
    for llvm, file in arguments.igc_opt:
        command += ["--igc-opt", f"{llvm}={file}"]
    for option in ("precisions", "timeout"):
        if value := getattr(arguments, option):
            command += [f"--{option}", str(value)]
    return command


def run_all(
    runner: Runner, work: list[tuple[Suite, Test]], arguments: argparse.Namespace
) -> list[Trial]:
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        futures = [pool.submit(runner.run, suite, test) for suite, test in work]
        last_progress = time.monotonic()
        for done, future in enumerate(as_completed(futures), 1):
            for trial in future.result():
                if trial.problems:
                    print_failure(trial, repeat_command(arguments))
            if time.monotonic() - last_progress > PROGRESS_SECONDS:
                print(f"{done} of {len(work)} tests", file=sys.stderr)
                last_progress = time.monotonic()
        return [trial for future in futures for trial in future.result()]
    finally:
        pool.shutdown(cancel_futures=True)


def main() -> int:
    arguments = parse_arguments()
    suites = choose_suites(arguments)
    packages = ["g++"]
    for suite in suites:
        packages += [suite.package, suite.runtime.package]
        packages += SPIRV_PACKAGES if suite.runtime.has_spir_triple else ()
    versions = require_packages(packages)

    work = [
        (suite, test)
        for suite in suites
        for test in suite.select(arguments.precisions, arguments.only, arguments.sample)
    ]
    if not work:
        raise SetupError(f"no test's name matches {arguments.only.pattern}")
    igc_opts: dict[int, Path] = dict(arguments.igc_opt)
    uses = {(suite.runtime.llvm, line) for suite, _ in work for line in suite.configurations}
    for llvm, configuration in sorted(uses):
        if llvm not in igc_opts:
            igc_opts[llvm] = build_igc_opt(llvm)
        check_flags(igc_opts[llvm], configuration)

    with tempfile.TemporaryDirectory(prefix="igc-runtimes-") as name:
        scratch = Path(name)
        baselines = Baselines(arguments.cache or scratch / "baselines", versions)
        hook = build_hook(scratch)
        runner = Runner(igc_opts, hook, baselines, scratch, arguments.keep, arguments.timeout)
        return 0 if print_verdict(run_all(runner, work, arguments)) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (SetupError, OSError, subprocess.CalledProcessError) as error:
        print(f"run.py: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
