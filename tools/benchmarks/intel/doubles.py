"""The size of one emulated operation on doubles, from our SPIR-V and from Intel's own emulation."""

import re
import tempfile
from pathlib import Path

from host_system import Failure, require, run
from measures import Pair, add_up, count_instructions, print_cells, print_row

OPERATIONS = {
    "add": "a[i] + b[i]",
    "multiply": "a[i] * b[i]",
    "divide": "a[i] / b[i]",
    "sqrt": "sqrt(a[i])",
    "fma": "fma(a[i], b[i], c[i])",
}
KERNEL = """
kernel void k(global double *out, global const double *a, global const double *b,
              global const double *c) {
  size_t i = get_global_id(0);
  out[i] = %s;
}
"""
# The patch token with which a kernel asks for scratch memory.
SCRATCH_TOKEN = re.compile(r"Token 18$", re.MULTILINE)


def count(folder: Path, file: str, kind: str, **settings: str) -> tuple[int, bool]:
    """Returns the GPU instructions for tgllp at 16 lanes, and whether they need scratch memory."""
    command = ["ocloc", "compile", "-q", "-file", file, kind, "-device", "tgllp"]
    command += ["-output", "program", "-output_no_suffix"]
    run(command, folder, {"IGC_ForceOCLSIMDWidth": "16", **settings})
    dump = folder / f"{file}.isa"
    run(["ocloc", "disasm", "-file", "program", "-device", "tgllp", "-dump", dump], folder)
    instructions = count_instructions((dump / "k_KernelHeap.asm").read_text(encoding="utf-8"))[0]
    return instructions, bool(SCRATCH_TOKEN.search((dump / "PTM.txt").read_text(encoding="utf-8")))


def measure(expression: str, igc_opt: Path, folder: Path) -> list[Pair]:
    (folder / "k.cl").write_text(KERNEL % expression, encoding="utf-8")
    flags = ["-target", "spir64", "-O2", "-cl-std=CL1.2", "-Xclang", "-finclude-default-header"]
    run(["clang-14", *flags, "-c", "-emit-llvm", "k.cl", "-o", "k.bc"], folder)
    intels, _ = count(folder, "k.bc", "-llvm_input", IGC_EnableDPEmulation="1")
    row = []
    for lacked in ("fp64", "fp64,int64"):
        flags = ["-igc-pipeline", "-backend=spirv", f"-without={lacked}"]
        run([igc_opt, *flags, "k.bc", "-o", "legal.bc"], folder)
        run(["llvm-spirv-14", "legal.bc", "-o", f"{lacked}.spv"], folder)
        ours, has_scratch = count(folder, f"{lacked}.spv", "-spirv_input")
        if has_scratch:
            raise Failure(f"{expression} needs scratch memory without {lacked}")
        row.append(Pair(ours, intels))
    return row


def print_doubles(igc_opt: Path) -> None:
    require("clang-14", "intel-opencl-icd", "libigc-tools", "llvm-spirv-14")
    print_cells("GPU instructions", ("ours", "Intel's", "ratio", "no int64", "Intel's"))
    rows = []
    for name, expression in OPERATIONS.items():
        with tempfile.TemporaryDirectory() as folder:
            rows.append(measure(expression, igc_opt, Path(folder)))
        print_row(name, rows[-1])
    print_row("all", [add_up(column) for column in zip(*rows, strict=True)])
