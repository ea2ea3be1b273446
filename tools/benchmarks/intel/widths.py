"""What becomes of real kernels with our LICM in place of LLVM's, inside Intel's compiler."""

import json
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

from clblast import list_clblast_modules
from gpu_code import Kernel
from host_system import Failure, cached
from ocloc import Compiler
from real_kernels import Module, list_modules

TOLERANCE = 1.01


@dataclass(frozen=True)
class Row:
    name: str
    llvms: Kernel
    none: Kernel
    ours: Kernel

    def better(self) -> Kernel:
        """The wider of the two references, or else the one with less scratch memory."""
        return max(self.llvms, self.none, key=lambda kernel: (kernel.width, -kernel.scratch_bytes))

    def is_narrower(self) -> bool:
        return self.ours.width < self.better().width

    def has_more_scratch(self) -> bool:
        return self.ours.scratch_bytes > self.better().scratch_bytes

    def is_comparable(self) -> bool:
        return self.ours.width == self.llvms.width and self.llvms.in_loops + self.ours.in_loops > 0

    def has_longer_loops(self) -> bool:
        return self.is_comparable() and self.ours.in_loops > TOLERANCE * self.llvms.in_loops


def measure(compiler: Compiler, plugin: Path, module: Module) -> list[Row]:
    def reference(kind: str, build: Callable[[Path], list[Kernel]]) -> list[Kernel]:
        """Intel's compiler is deterministic, so it need run only once."""

        def make(file: Path) -> None:
            file.write_text(json.dumps([astuple(each) for each in build(module.source)]), "utf-8")

        folder = f"{compiler.version}/widths-{compiler.device}-{kind}"
        file = cached(f"{folder}/{module.source.stem}.json", make)
        return [Kernel(*fields) for fields in json.loads(file.read_text(encoding="utf-8"))]

    # After a spill, the compiler tries again, and lists that kernel out of order.
    llvms = reference("llvm", compiler.kernels_with_llvms_licm)
    none = {each.name: each for each in reference("none", compiler.kernels_without_licm)}
    ours = {each.name: each for each in compiler.kernels_with_our_licm(module.source, plugin)}
    return [Row(f"{module.name} {k.name}", k, none[k.name], ours[k.name]) for k in llvms]


def print_row(row: Row) -> None:
    sides = (row.llvms, row.none, row.ours)
    columns = zip(*((k.width, k.scratch_bytes, k.in_loops) for k in sides), strict=True)
    faults = {
        "narrower": row.is_narrower(),
        "scratch": row.has_more_scratch(),
        "longer": row.has_longer_loops(),
    }
    cells = ("".join(f"{value:6}" for value in column) for column in columns)
    print(f"{row.name:64}", *cells, *(word for word in faults if faults[word]), flush=True)


def print_summary(title: str, rows: Sequence[Row]) -> None:
    equal = [row for row in rows if row.is_comparable()]
    print(f"\n{title}: {len(rows)} kernels, {sum(r.llvms.in_loops > 0 for r in rows)} with loops")
    print(f"  wider than with LLVM's: {sum(r.ours.width > r.llvms.width for r in rows)}")
    print(f"  wider than with none: {sum(r.ours.width > r.none.width for r in rows)}")
    print(f"  narrower than the better of the two: {sum(r.is_narrower() for r in rows)}")
    print(f"  with more scratch memory than it: {sum(r.has_more_scratch() for r in rows)}")
    if equal:
        ours, llvms = sum(r.ours.in_loops for r in equal), sum(r.llvms.in_loops for r in equal)
        ratio = ours / max(llvms, 1)
        worst = max(r.ours.in_loops / max(r.llvms.in_loops, 1) for r in equal)
        longer = sum(r.has_longer_loops() for r in equal)
        print(f"  instructions in loops, at equal widths: {ours} / {llvms} = {ratio:.3f}")
        print(f"  above {TOLERANCE}: {longer} of {len(equal)}, and at worst {worst:.3f}")


def print_widths(plugin: Path, device: str, only: re.Pattern[str], jobs: int) -> None:
    compiler = Compiler.find(device, stack=False)
    sets = {"the corpus": list_modules(), "CLBlast": list_clblast_modules()}
    chosen = [(title, m) for title in sets for m in sets[title] if only.search(m.name)]
    if not chosen:
        raise Failure(f"no module's name matches {only.pattern}")

    print(f"{'':64}", *(f"{name:>18}" for name in ("SIMD width", "scratch bytes", "in loops")))
    print(f"{'':64}", *["  LLVM  none  ours"] * 3)
    results: dict[str, list[Row]] = {}
    with ThreadPoolExecutor(jobs) as pool:
        measured = pool.map(lambda pair: measure(compiler, plugin, pair[1]), chosen)
        for (title, _), rows in zip(chosen, measured, strict=True):
            results.setdefault(title, []).extend(rows)
            for row in rows:
                if not row.llvms == row.none == row.ours:
                    print_row(row)
    for title, rows in results.items():
        print_summary(title, rows)
