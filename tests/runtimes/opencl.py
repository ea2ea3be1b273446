"""Runs one test on an OpenCL runtime."""

import os
import signal
import subprocess
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from suites import Subtests, Test


@dataclass(frozen=True)
class Runtime:
    package: str
    launcher: tuple[str, ...]
    settings: Mapping[str, str]
    hook_stage: str
    # The major version of its LLVM, whose text igc_opt must read and write.
    llvm: int
    has_spir_triple: bool


# Each runtime gets one thread, because the tests run side by side.
OCLGRIND = Runtime(
    package="oclgrind",
    launcher=("oclgrind",),
    settings={"OCLGRIND_NUM_THREADS": "1"},
    hook_stage="frontend",
    llvm=14,
    has_spir_triple=True,
)
POCL = Runtime(
    package="pocl-opencl-icd",
    launcher=(),
    settings={
        "OCL_ICD_VENDORS": "pocl.icd",
        "POCL_DEVICES": "pthread",
        "POCL_MAX_PTHREAD_COUNT": "1",
        # Otherwise each kernel is compiled again for every size of work-group.
        "POCL_WORK_GROUP_SPECIALIZATION": "0",
    },
    hook_stage="codegen",
    llvm=15,
    has_spir_triple=False,
)


@dataclass(frozen=True)
class Outcome:
    passed: bool
    subtests: Subtests
    timed_out: bool
    # Why the program ended, if it did not succeed.
    ending: str

    def passes_anything(self) -> bool:
        return not self.timed_out and (self.passed or any(self.subtests.values()))


def hook_settings(hook: Path, runtime: Runtime, command: str, folder: Path) -> dict[str, str]:
    # LD_PRELOAD splits at spaces, so the folder goes by the search path.
    search_path = filter(None, [str(hook.parent), os.environ.get("LD_LIBRARY_PATH")])
    return {
        "LD_PRELOAD": hook.name,
        "LD_LIBRARY_PATH": os.pathsep.join(search_path),
        "IGC_HOOK_STAGE": runtime.hook_stage,
        "IGC_HOOK_COMMAND": command,
        "IGC_HOOK_FOLDER": str(folder),
    }


def read_output(process: subprocess.Popen[bytes], test: Test) -> tuple[str, bool]:
    """Returns the output, and whether it reached the point at which the test is to stop."""
    assert process.stdout
    marker, remaining = test.stop_after or ("", 0)
    lines = []
    for line in process.stdout:
        lines.append(line.decode(errors="replace"))
        if marker and marker in lines[-1] and (remaining := remaining - 1) == 0:
            process.kill()
            return "".join(lines), True
    return "".join(lines), False


def describe_ending(status: int, errors: str) -> str:
    if status == 0:
        return ""
    ending = f"exit status {status}" if status > 0 else signal.strsignal(-status) or "killed"
    return ": ".join([ending, *errors.strip().splitlines()[-1:]])


def run_test(
    test: Test, runtime: Runtime, folder: Path, seconds: float, settings: Mapping[str, str]
) -> Outcome:
    """Leaves the logs in `folder`, and PoCL's cache in its `pocl`."""
    environment = {
        **os.environ,
        **runtime.settings,
        **settings,
        "POCL_CACHE_DIR": str(folder / "pocl"),
        "PIGLIT_SOURCE_DIR": str(test.folder),
    }
    timed_out = threading.Event()
    with (
        (folder / "stderr.txt").open("wb") as errors,
        subprocess.Popen(
            [*runtime.launcher, *test.command],
            cwd=test.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as process,
    ):

        def time_out() -> None:
            timed_out.set()
            process.kill()

        timer = threading.Timer(seconds, time_out)
        timer.start()
        try:
            output, stopped = read_output(process, test)
            process.wait()
        finally:
            timer.cancel()
    if process.returncode == -signal.SIGINT:
        raise KeyboardInterrupt  # Not a result, and above all not one to cache.

    (folder / "stdout.txt").write_text(output)
    passed, subtests = test.read(output)
    if timed_out.is_set():
        return Outcome(False, subtests, True, f"no result in {seconds:g} s")
    status = 0 if stopped else process.returncode
    ending = describe_ending(status, (folder / "stderr.txt").read_text(errors="replace"))
    return Outcome(passed and status == 0, subtests, False, ending)
