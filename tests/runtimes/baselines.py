"""Runs tests without the passes, and remembers the results."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from opencl import Outcome, run_test
from plan import Suite
from suites import Test


@dataclass(frozen=True)
class Baseline:
    outcome: Outcome
    folder: Path

    def share_front_end(self, folder: Path) -> None:
        """Spares the run in `folder` PoCL's clang. Machine code would bypass the passes."""
        for program in self.folder.glob("pocl/*/*/program.bc"):
            copy = folder / program.relative_to(self.folder)
            copy.parent.mkdir(parents=True)
            shutil.copyfile(program, copy)


@dataclass(frozen=True)
class Baselines:
    folder: Path
    package_versions: Mapping[str, str]

    def get(self, suite: Suite, test: Test, seconds: float) -> Baseline:
        versions = [self.package_versions[name] for name in (suite.package, suite.runtime.package)]
        key = repr((test.command, test.stop_after, suite.runtime, versions))
        folder = self.folder / hashlib.sha256(key.encode()).hexdigest()[:32]
        record = folder / "outcome.json"
        if record.exists():
            return Baseline(Outcome(**json.loads(record.read_text())), folder)

        folder.mkdir(parents=True, exist_ok=True)
        outcome = run_test(test, suite.runtime, folder, seconds, {})
        # A busy machine must not take a test out of every later run.
        if not outcome.timed_out:
            partial = record.with_suffix(".partial")
            partial.write_text(json.dumps(asdict(outcome)))
            partial.replace(record)
        return Baseline(outcome, folder)
