"""What -igc-derive-constants takes out of darktable's kernels, as clang compiles them."""

import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from host_system import Failure, require, run
from measures import Pair, Row, add_up, count_instructions, print_cells, print_row
from real_kernels import darktable_sources

KERNEL = re.compile(r"(?ms)^define [^\n]*spir_kernel [^\n(]*\(([^\n]*)\n(.*?)^}")
SCALAR_PARAMETER = re.compile(r"(?:^|, )(?:<\d+ x \w+>|i\d+|float|double)(?: \w+)* (%\d+)")
INSTRUCTION = re.compile(r"^  (%[\w.]+) = (?:tail )?(\w+) (.*)$", re.MULTILINE)
VALUE = re.compile(r"%(?!opencl\.|struct\.)[\w.]+")
# These only give registers other names.
FREE = ("bitcast", "extractelement", "insertelement", "shufflevector", "freeze")
DIVISIONS = ("fdiv", "udiv", "sdiv", "urem", "srem")


@dataclass
class Counts:
    arithmetic: int = 0
    divisions: int = 0
    # The instructions that get a boolean from a new parameter.
    tests: int = 0
    kernels: int = 0
    extended_kernels: int = 0

    def add_kernel(self, header: str, body: str) -> None:
        """Reads the text, so that it shares nothing with the pass.

        Arithmetic is what depends on by-value parameters alone, old or new. A division counts if
        only its divisor does.
        """
        words = set(re.findall(r"%derived\d+", header))
        uniform = {*SCALAR_PARAMETER.findall(header), *words}
        self.kernels += 1
        self.extended_kernels += bool(words)
        for name, opcode, rest in INSTRUCTION.findall(body):
            operands = VALUE.findall(rest)
            if not operands or opcode in ("phi", "load", "alloca", "getelementptr"):
                continue
            if opcode in ("and", "icmp") and len(operands) == 1 and operands[0] in words:
                self.tests += 1
                words.add(name)
                uniform.add(name)
            elif uniform.issuperset(operands):
                self.arithmetic += opcode not in FREE
                uniform.add(name)
            elif opcode in DIVISIONS and operands[-1] in uniform:
                self.divisions += bool(re.search(r", %[\w.]+(, !|$)", rest))


def compile_for_gpu(folder: Path, name: str, igc_opt: Path, device: str) -> tuple[int, int, int]:
    """The width is fixed, because one of 32 lanes takes more instructions than one of 16."""
    # Intel's front end crashes on the freezes that clang leaves.
    run([igc_opt, "-igc-legalization", "-backend=spirv", f"{name}.ll", "-o", f"{name}.bc"], folder)
    run(["llvm-spirv-14", f"{name}.bc"], folder)
    command = ["ocloc", "compile", "-q", "-file", f"{name}.spv", "-spirv_input", "-device", device]
    run(
        [*command, "-output", f"{name}.bin", "-output_no_suffix"],
        folder,
        {"IGC_ForceOCLSIMDWidth": "16"},
    )
    run(["ocloc", "disasm", "-file", f"{name}.bin", "-device", device, "-dump", name], folder)
    kernels = folder.glob(f"{name}/*_KernelHeap.asm")
    return count_instructions("".join(kernel.read_text(encoding="utf-8") for kernel in kernels))


def measure(source: Path, igc_opt: Path, device: str) -> tuple[list[str], Row | None]:
    """Returns the IR after and before, and the GPU's counts if Intel's compiler takes the input."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        flags = ["-target", "spir64", "-O2", "-cl-std=CL1.2", "-Xclang", "-finclude-default-header"]
        run(["clang-14", *flags, "-S", "-emit-llvm", source, "-o", "before.ll"], folder)
        flags = ["-igc-derive-constants", "-igc-uniforms=arguments", f"-platform{device}"]
        run([igc_opt, *flags, "-S", "before.ll", "-o", "after.ll"], folder)
        texts = [(folder / name).read_text(encoding="utf-8") for name in ("after.ll", "before.ll")]
        try:
            before = compile_for_gpu(folder, "before", igc_opt, device)
        except Failure:
            return texts, None
        return texts, list(map(Pair, compile_for_gpu(folder, "after", igc_opt, device), before))


def print_derived(igc_opt: Path, device: str, only: re.Pattern[str], jobs: int) -> None:
    require("clang-14", "intel-opencl-icd", "libigc-tools", "llvm-spirv-14")
    sources = [file for file in sorted(darktable_sources().glob("*.cl")) if only.search(file.stem)]
    print_cells(
        "GPU instructions", ("after", "before", "ratio", "send", "before", "math", "before")
    )
    rows = []
    after, before = Counts(), Counts()
    with ThreadPoolExecutor(jobs) as pool:
        results = pool.map(lambda source: measure(source, igc_opt, device), sources)
        for source, (texts, row) in zip(sources, results, strict=True):
            for counts, text in zip((after, before), texts, strict=True):
                for header, body in KERNEL.findall(text):
                    counts.add_kernel(header, body)
            if row:
                print_row(source.stem, row)
                rows.append(row)
            else:
                print_cells(f"  {source.stem}", ["fails without the pass"])
    if not rows:
        raise Failure(f"no module that compiles has a name that matches {only.pattern}")
    print_row(f"{len(rows)} of {len(sources)}", [add_up(each) for each in zip(*rows, strict=True)])
    print(f"{after.extended_kernels} of {after.kernels} kernels gain parameters")
    print(f"arithmetic on arguments: {after.arithmetic} of {before.arithmetic} instructions stay")
    print(f"divisions by arguments: {after.divisions} of {before.divisions} stay")
    print(f"instructions that test a derived boolean: {after.tests}")
