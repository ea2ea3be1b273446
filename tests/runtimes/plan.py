"""Says which suites run on which runtime, and with which passes."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from opencl import OCLGRIND, POCL, Runtime
from suites import Test, list_clblast, list_piglit


@dataclass(frozen=True)
class Suite:
    name: str
    package: str
    runtime: Runtime
    # Takes the bound on CLBlast's precisions.
    list_tests: Callable[[int | None], list[Test]]
    # Each is a line of flags for igc_opt.
    configurations: tuple[str, ...]
    sample: tuple[str, ...]

    def select(self, precisions: int | None, only: re.Pattern[str], sample: bool) -> list[Test]:
        tests = {test.name: test for test in self.list_tests(precisions)}
        return [tests[name] for name in (self.sample if sample else tests) if only.search(name)]


FOR_SPIRV = ("-igc-pipeline -backend=spirv",)
# The default back end lowers the most, and emits no GenISA under PoCL's x86 triple.
FOR_X86 = ("-igc-pipeline -backend=llvm", "-igc-pipeline -platformtgllp")

# Between them: calls and aggregates, odd vectors, switches, intrinsics, division, atomics, images.
PIGLIT_SAMPLE = tuple(
    f"program@execute@{name}"
    for name in (
        "atomic_int64_cmpxchg-global",
        "bswap",
        "builtin@builtin-float-lgamma-1.0.generated",
        "builtin@builtin-int-rotate-1.0.generated",
        "builtin@builtin-long-mad_sat-1.0.generated",
        "calls",
        "calls-large-struct",
        "clz-optimizations",
        "gegl-gamma-2-2-to-linear",
        "image-read-2d",
        "local-memory",
        "scalar-arithmetic-float",
        "scalar-arithmetic-long",
        "switch-case",
        "vector-conversion",
        "vload@vload-short-constant",
    )
)
CLBLAST_SAMPLE = ("xgemm", "xim2col")

# The long tests come first, so that no core waits for one at the end.
SUITES = (
    Suite("clblast-pocl", "clblast-tests", POCL, list_clblast, FOR_X86, CLBLAST_SAMPLE),
    Suite("piglit-pocl", "piglit", POCL, lambda _: list_piglit(), FOR_X86, PIGLIT_SAMPLE),
    Suite("piglit-oclgrind", "piglit", OCLGRIND, lambda _: list_piglit(), FOR_SPIRV, PIGLIT_SAMPLE),
)
