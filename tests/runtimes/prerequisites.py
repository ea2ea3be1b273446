"""Finds Debian's packages, and builds the hook and the tool."""

import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


class SetupError(Exception):
    """The suites cannot start. The message says what to do."""


def require_packages(packages: Iterable[str]) -> dict[str, str]:
    """Returns the version of each."""
    names = sorted(set(packages))
    query = ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status} ${Version}\n"]
    try:
        listing = subprocess.run([*query, *names], capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise SetupError(f"this needs Debian 12, with {' '.join(names)}") from None
    rows = (line.split() for line in listing.stdout.splitlines())
    versions = {row[0]: row[2] for row in rows if row[1] == "installed"}
    if missing := [name for name in names if name not in versions]:
        raise SetupError(f"packages are missing; run: apt-get install {' '.join(missing)}")
    return versions


def build_hook(folder: Path) -> Path:
    """Uses the system's compiler, since the hook loads into the system's programs."""
    hook = folder / "libigc_hook.so"
    flags = ["-std=c++17", "-O1", "-Wall", "-shared", "-fPIC"]
    subprocess.run(["g++", *flags, HERE / "Hook.cpp", "-o", hook, "-ldl"], check=True)
    return hook


def build_igc_opt(llvm: int) -> Path:
    flags = [f"--config=llvm{llvm}", "-c", "opt"]
    subprocess.run([ROOT / "tools/bazel", "build", *flags, "//tools:igc_opt"], cwd=ROOT, check=True)
    return (ROOT / "bazel-bin/tools/igc_opt").resolve()


def check_flags(igc_opt: Path, flags: str) -> None:
    """Tries an empty module, so that a wrong flag is one error and not one for each test."""
    command = [str(igc_opt), "-S", *shlex.split(flags)]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SetupError(f"{shlex.join(command)} fails on an empty module:\n{done.stderr.strip()}")
