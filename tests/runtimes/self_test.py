#!/usr/bin/env python3
"""Shows that run.py can fail, by giving it stand-ins for igc_opt that do wrong."""

import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from prerequisites import SetupError, require_packages
from suites import read_clblast, read_piglit

RUN = Path(__file__).resolve().with_name("run.py")

# Each flag is one way to behave. With none, it is the round trip.
STAND_IN = r"""#!/bin/sh
case "$*" in
  *-comment) echo 'warning: harmless' >&2; cat; echo '; changed' ;;
  *-miscompile) sed -E 's/(store i32) 15,/\1 16,/' ;;
  *-freeze) cat; printf 'define i32 @f(i32 %%a) {\n %%b = freeze i32 %%a\n ret i32 %%b\n}\n' ;;
  *-refuse) if grep -q define; then echo 'error: refused' >&2; exit 1; fi ;;
  *-garble) cat; echo 'not IR' ;;
  *-hang) if grep -q define; then sleep 8; fi ;;
  *) cat ;;
esac
"""


class VerdictTest(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        # A shell would trip over this name.
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="it's $(a) b")))
        (cls.folder / "igc_opt").write_text(STAND_IN)
        (cls.folder / "igc_opt").chmod(0o755)

    def expect(self, status: int, *command: str | Path) -> str:
        environment = {**os.environ, "TMPDIR": str(self.folder)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        output = done.stdout + done.stderr
        self.assertEqual(done.returncode, status, output)
        return output

    def judge(self, status: int, suite: str, flags: str, *more: str) -> str:
        paths = [f"--igc-opt={llvm}={self.folder}/igc_opt" for llvm in (14, 15)]
        paths += ["--cache", f"{self.folder}/cache"]
        selection = ["--suite", f"piglit-{suite}", "--only", "switch-case", f"--flags={flags}"]
        return self.expect(status, RUN, *paths, *selection, *more)

    def test_only_changed_modules_count_as_changed(self) -> None:
        for suite in ("oclgrind", "pocl"):
            self.assertIn("1: 0 changed", self.judge(0, suite, ""))
            self.assertIn("1: 1 changed", self.judge(0, suite, "-comment"))

    def test_miscompilation_is_caught_and_can_be_repeated(self) -> None:
        for suite in ("oclgrind", "pocl"):
            output = self.judge(1, suite, "-miscompile")
            self.assertIn("subtest no longer passes", output)
            repeat = output.partition("repeat: ")[2].splitlines()[0]
            self.assertIn("subtest no longer passes", self.expect(1, *shlex.split(repeat)))

    def test_lost_spirv_is_caught(self) -> None:
        self.assertIn("no longer valid SPIR-V", self.judge(1, "oclgrind", "-freeze"))

    def test_failure_of_the_tool_is_caught(self) -> None:
        self.assertIn("error: refused", self.judge(1, "pocl", "-refuse"))

    def test_unreadable_output_is_caught(self) -> None:
        self.assertIn("regression", self.judge(1, "pocl", "-garble"))

    def test_hang_is_caught(self) -> None:
        self.assertIn("no result in 6 s", self.judge(1, "oclgrind", "-hang", "--timeout", "2"))

    def test_run_with_no_module_fails(self) -> None:
        self.assertIn("no module", self.judge(1, "pocl", "", "--only", "clgetcontextinfo"))

    def test_empty_selection_is_an_error(self) -> None:
        self.assertIn("no test's name", self.judge(2, "pocl", "", "--only", "nothing-like-it"))

    def test_missing_package_is_named(self) -> None:
        with self.assertRaisesRegex(SetupError, "apt-get install igc-absent$"):
            require_packages(["dpkg", "igc-absent"])


class ReadingTest(unittest.TestCase):
    def test_piglit_subtests_of_one_name_stay_apart(self) -> None:
        output = "".join(f'PIGLIT: {{"subtest": {{"a" : "{r}"}}}}\n' for r in ("fail", "pass"))
        self.assertEqual(read_piglit(output), (False, {"a": False, "a #2": True}))

    def test_clblast_cases_that_are_newly_skipped_are_lost(self) -> None:
        before = read_clblast("Pass rate 100.0%: 36 passed / 0 skipped / 0 failed")[1]
        after = read_clblast("Pass rate 50.0%: 18 passed / 18 skipped / 0 failed")[1]
        self.assertTrue(before.keys() - after.keys())


if __name__ == "__main__":
    unittest.main()
