"""What is measured of each module, for this project and for a reference, and the table of it."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from gpu_code import list_opcodes
from host_system import Failure
from ocloc import Compiler
from real_kernels import Module


@dataclass(frozen=True)
class Setup:
    compiler: Compiler
    tools: Path
    jobs: int


@dataclass(frozen=True)
class Pair:
    ours: float
    reference: float

    def ratio(self) -> float:
        return self.ours / self.reference


# The first pair is the measure itself. Any others are shown beside it.
Row = list[Pair]


def measure_time(setup: Setup, module: Module) -> Row:
    """Keeps each side's best round, so that a busy moment hurts neither."""
    ours, intels = setup.compiler.race(module.source, setup.tools / "libigc_plugin.so")
    if setup.compiler.stack:
        intels = [setup.compiler.clock_nine(module.source) for _ in ours]
    return [Pair(min(ours), min(intels))]


def count_instructions(assembly: str) -> tuple[int, int, int]:
    """Also counts the sends and the maths, whose loss shows that the back end dropped code."""
    opcodes = list_opcodes(assembly)
    return len(opcodes), sum(op.startswith("send") for op in opcodes), opcodes.count("math")


def measure_instructions(setup: Setup, module: Module) -> Row:
    ours = setup.compiler.disassemble_ours(module.source, setup.tools / "igc_opt")
    intels = module.intels_assembly(setup.compiler)
    return list(map(Pair, count_instructions(ours), count_instructions(intels)))


def peak_kilobytes(*command: str | Path) -> int:
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise Failure(f"{command[0]} ended with status {os.waitstatus_to_exitcode(status)}")
    return usage.ru_maxrss


def measure_memory(setup: Setup, module: Module) -> Row:
    file = module.input_file(setup.compiler)
    load = (setup.tools / "igc_opt", f"-platform{setup.compiler.device}", "-disable-output", file)
    return [Pair(peak_kilobytes(*load, "-igc-legalization"), peak_kilobytes(*load))]


@dataclass(frozen=True)
class Measure:
    take: Callable[[Setup, Module], Row]
    unit: str
    columns: tuple[str, ...]
    is_parallel: bool = False  # Only for a result that a busy machine cannot change.


MEASURES = {
    "time": Measure(measure_time, "microseconds", ("ours", "Intel's", "ratio")),
    "instructions": Measure(
        measure_instructions,
        "GPU instructions",
        ("ours", "Intel's", "ratio", "our send", "Intel's", "our math", "Intel's"),
        is_parallel=True,
    ),
    "memory": Measure(measure_memory, "peak KB", ("legalize", "load only", "ratio")),
}


def print_cells(name: str, cells: Sequence[str]) -> None:
    print(f"{name:40}", *(f"{cell:>9}" for cell in cells), flush=True)


def print_row(name: str, row: Row) -> None:
    cells = [f"{value:.0f}" for pair in row for value in (pair.ours, pair.reference)]
    cells.insert(2, f"{row[0].ratio():.3f}")
    print_cells(f"  {name}", cells)


def add_up(pairs: Sequence[Pair]) -> Pair:
    return Pair(sum(pair.ours for pair in pairs), sum(pair.reference for pair in pairs))


def report(measure: Measure, setup: Setup, modules: Sequence[Module]) -> bool:
    """Prints the table. Returns false if a module failed, which the totals then leave out."""

    def attempt(module: Module) -> Row | Failure:
        try:
            return measure.take(setup, module)
        except Failure as failure:
            return failure

    print_cells(measure.unit, measure.columns)
    rows = []
    with ThreadPoolExecutor(setup.jobs if measure.is_parallel else 1) as pool:
        for module, result in zip(modules, pool.map(attempt, modules), strict=True):
            if isinstance(result, Failure):
                print_cells(f"  {module.name}", ["FAILED"])
                print(result, file=sys.stderr)
            else:
                print_row(module.name, result)
                rows.append(result)

    is_complete = len(rows) == len(modules)
    if rows:
        name = f"all {len(rows)}" if is_complete else f"only {len(rows)} of {len(modules)}"
        print_row(name, [add_up(column) for column in zip(*rows, strict=True)])
        print_row("worst", max(rows, key=lambda row: row[0].ratio()))
    return is_complete
