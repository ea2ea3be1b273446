"""Lists the tests of piglit and CLBlast, and reads what they print."""

import ast
import gzip
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

PIGLIT = Path("/usr/lib/x86_64-linux-gnu/piglit")

Subtests = dict[str, bool]


@dataclass(frozen=True)
class Test:
    name: str
    command: tuple[str, ...]
    folder: Path
    timeout_seconds: float
    # Returns whether the output says that the test passed, and the same for each subtest.
    read: Callable[[str], tuple[bool, Subtests]]
    # The test is over once it has printed this text so many times.
    stop_after: tuple[str, int] | None = None


def number_repeats(results: list[tuple[str, bool]]) -> Subtests:
    """Keeps subtests of one name apart, so that a pass cannot hide a failure."""
    seen: Counter[str] = Counter()
    subtests = {}
    for name, passed in results:
        seen[name] += 1
        subtests[name if seen[name] == 1 else f"{name} #{seen[name]}"] = passed
    return subtests


def read_piglit(output: str) -> tuple[bool, Subtests]:
    # These lines look like JSON, but piglit does not escape the names.
    found = re.findall(r'PIGLIT: \{"subtest": \{"(.*)" : "(\w+)"\}\}', output)
    subtests = number_repeats([(name, result == "pass") for name, result in found])
    return 'PIGLIT: {"result": "pass" }' in output, subtests


def list_piglit() -> list[Test]:
    tests = []
    for entry in ElementTree.fromstring(gzip.decompress((PIGLIT / "tests/cl.xml.gz").read_bytes())):
        name = entry.attrib["name"]
        if name.startswith("interop@"):
            continue  # It needs a display.
        options = {item.attrib["name"]: ast.literal_eval(item.attrib["value"]) for item in entry}
        program, *arguments = options.get("command") or ["cl-program-tester", options["filename"]]
        command = (str(PIGLIT / "bin" / program), *arguments)
        tests.append(Test(name, command, PIGLIT, 60, read_piglit))
    return sorted(tests, key=lambda test: test.name)


def read_clblast(output: str) -> tuple[bool, Subtests]:
    """A subtest is a group of cases, in one precision."""
    results = []
    routine = group = ""
    for line in re.sub(r"\x1b\[\d+m", "", output).splitlines():
        if match := re.search(r"Starting tests for the '(\w+)'", line):
            routine = match[1]
        elif match := re.search(r"Testing '(.*)' for '(.*)':", line):
            group = f"{match[1]}, {match[2]}"
        elif match := re.search(r"(\d+) passed / \d+ skipped / (\d+) failed", line):
            passed, failed = int(match[1]), int(match[2])
            # A case whose kernel does not compile is only skipped, so the count has to match too.
            if passed or failed:
                results.append((f"{routine} {group}, {passed} cases", failed == 0))
    return bool(results) and all(passed for _, passed in results), number_repeats(results)


def list_clblast(precisions: int | None) -> list[Test]:
    # The programs have no option for precisions, but end each one with this line.
    stop_after = ("test(s) failed", precisions) if precisions else None
    return [
        Test(
            program.name.removeprefix("clblast_test_"),
            ("stdbuf", "--output=L", str(program)),
            program.parent,
            600,
            read_clblast,
            stop_after,
        )
        for program in sorted(Path("/usr/bin").glob("clblast_test_x*"))
    ]
