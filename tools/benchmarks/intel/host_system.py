"""What the comparison needs of the machine: programs, Debian's packages and a cache."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "igc-intel"


class Failure(Exception):
    """Its message is for the user, and needs no traceback."""


def run(
    command: Sequence[str | Path],
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> str:
    """Returns what the command printed, which is otherwise shown only if it fails."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=600,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{shlex.join(words)} took more than {error.timeout:.0f} s") from error
    if done.returncode != 0:
        said = done.stdout[-2000:].rstrip()
        raise Failure(f"{shlex.join(words)} ended with status {done.returncode}:\n{said}")
    return done.stdout


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """Returns a file or folder in the cache. If it is missing, `make` creates it at a given path.

    That path is a temporary one, so that an interrupted run leaves nothing half made.
    """
    path = CACHE / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            draft = Path(scratch, path.name)
            make(draft)
            # Another run may have been quicker.
            if not path.exists():
                draft.rename(path)
    return path


def installed_version(package: str) -> str | None:
    if not shutil.which("dpkg-query"):
        raise Failure("this needs Debian 12, for its build of Intel's compiler")
    try:
        fields = run(["dpkg-query", "-W", "-f", "${db:Status-Status} ${Version}\n", package])
    except Failure:
        return None
    status, _, version = fields.splitlines()[0].partition(" ")
    return version if status == "installed" else None


def require(*packages: str) -> None:
    if missing := [package for package in packages if not installed_version(package)]:
        raise Failure(f"packages are missing; run: sudo apt-get install {shlex.join(missing)}")


def unpack(package: str, folder: Path) -> None:
    """Puts a package's files in `folder`. It is not installed, so nor are its dependencies."""
    print(f"downloading Debian's {package} into {CACHE}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            run(["apt-get", "download", package], Path(scratch))
        except Failure as error:
            raise Failure(f"{error}\nIf apt's lists are old, run: sudo apt-get update") from error
        run(["dpkg-deb", "--extract", *Path(scratch).glob("*.deb"), folder])
