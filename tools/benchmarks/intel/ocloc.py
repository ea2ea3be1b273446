"""Drives Intel's compiler through ocloc, with the library in preload/ to edit its pipeline."""

import hashlib
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gpu_code import Kernel, read_kernels
from host_system import ROOT, Failure, cached, installed_version, require, run

DEVICES = ("skl", "tgllp", "dg2")
LLVM = Path("/usr/lib/llvm-14")

# The passes with which Intel makes IR legal.
LEGALIZATION = "igc-legalization"
OTHER_EIGHT = (
    "types-legalization-pass",
    "igc-type-legalizer",
    "igc-int-type-legalizer",
    "igc-precompiled-import",
    "lowerswitch",
    "igc-replace-unsupported-intrinsics",
    "igc-scalarizer-in-codegen",
    "igc-vectorpreprocess",
)
ALL_NINE = ",".join([LEGALIZATION, *OTHER_EIGHT])


def build_preload() -> Path:
    """Bazel's LLVM will not do: the library shares Debian's with IGC."""
    folder = Path(__file__).resolve().parent / "preload"
    sources = sorted(folder.glob("*.cpp"))
    flags = ["-std=c++17", "-O1", "-fno-rtti", "-shared", "-fPIC", "-isystem", f"{LLVM}/include"]
    libraries = [f"-L{LLVM}/lib", "-lLLVM-14", "-ldl"]

    def build(library: Path) -> None:
        print(f"compiling {folder}", file=sys.stderr)
        run(["g++", *flags, "-I", ROOT, *sources, "-o", library, *libraries])

    digest = hashlib.sha256(shlex.join(flags + libraries).encode())
    for file in sorted([*sources, *folder.glob("*.h")]):
        digest.update(file.read_bytes())
    return cached(f"preload-{digest.hexdigest()[:12]}.so", build)


def read_result(file: Path) -> str:
    if not file.exists():
        raise Failure(f"ocloc left no {file.name}: it never came to Intel's legalization")
    return file.read_text(encoding="utf-8")


def read_times(file: Path) -> list[float]:
    return [float(line) for line in read_result(file).split()]


@dataclass(frozen=True)
class Compiler:
    """Each `source` is OpenCL C, or LLVM 14 IR for spir64 in a .ll or .bc file."""

    device: str
    stack: bool  # Whether ours stands in for all nine of Intel's passes.
    version: str
    preload: Path

    @staticmethod
    def find(device: str, stack: bool) -> "Compiler":
        require("g++", "intel-opencl-icd", "libigc-dev", "libigc-tools", "llvm-14-dev")
        return Compiler(device, stack, str(installed_version("libigc1")), build_preload())

    def dump(self, source: Path) -> str:
        """Returns the module that our pass would be given."""
        with self._compile(source, **self._dropped(), DUMP="input.ll") as folder:
            return read_result(folder / "input.ll")

    def race(self, source: Path, plugin: Path) -> tuple[list[float], list[float]]:
        """Returns each round's microseconds for our pass, and for Intel's unless it is dropped."""
        settings = {"RACE": str(plugin), "FLAGS": f"-platform{self.device}", **self._dropped()}
        with self._compile(source, **settings) as folder:
            return read_times(folder / "ours.us"), read_times(folder / "intel.us")

    def clock_nine(self, source: Path) -> float:
        """Returns the microseconds of Intel's nine passes, in one whole compilation."""
        with self._compile(source, CLOCK=ALL_NINE) as folder:
            return read_times(folder / "clock.us")[0]

    def disassemble_intels(self, source: Path) -> str:
        """Returns the GPU code from Intel's pipeline as it is, whatever `stack` says."""
        with self._compile(source) as folder:
            return self._disassemble(folder)

    def disassemble_ours(self, source: Path, igc_opt: Path) -> str:
        flags = [f"-platform{self.device}", "-preserve-nan"]
        passes = ["-igc-legalization", "-igc-verify-legal"]
        command = shlex.join([str(igc_opt), *flags, *passes, "before.bc", "-o", "after.bc"])
        with self._compile(source, **self._dropped(), COMMAND=command) as folder:
            # Otherwise, Intel's own code would pass for ours.
            if not (folder / "after.bc").exists():
                raise Failure("ocloc never came to Intel's legalization")
            return self._disassemble(folder)

    def kernels_with_llvms_licm(self, source: Path) -> list[Kernel]:
        with self._compile(source) as folder:
            return read_kernels(self._unpack(folder))

    def kernels_without_licm(self, source: Path) -> list[Kernel]:
        with self._compile(source, DROP="licm") as folder:
            return read_kernels(self._unpack(folder))

    def kernels_with_our_licm(self, source: Path, plugin: Path) -> list[Kernel]:
        with self._compile(source, LICM=str(plugin), FLAGS=f"-platform{self.device}") as folder:
            if not (folder / "licm.replaced").exists():
                raise Failure("ocloc never came to LLVM's LICM")
            return read_kernels(self._unpack(folder))

    def _dropped(self) -> dict[str, str]:
        return {"DROP": ALL_NINE} if self.stack else {}

    @contextmanager
    def _compile(self, source: Path, **settings: str) -> Iterator[Path]:
        """Yields the folder that ocloc ran in. preload/Interpose.cpp describes the settings."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            # Neither ocloc's options nor LD_PRELOAD can hold a path with a space.
            (folder / "include").symlink_to(source.parent)
            (folder / "preload.so").symlink_to(self.preload)
            environment = {f"PRELOAD_{name}": value for name, value in settings.items()}
            if settings:
                environment["LD_PRELOAD"] = "./preload.so"

            if source.suffix == ".ll":
                run([LLVM / "bin/llvm-as", source, "-o", folder / "source.bc"])
                source = folder / "source.bc"
            command = ["ocloc", "compile", "-q", "-file", str(source), "-device", self.device]
            command += ["-options", "-I include", "-output", "program", "-output_no_suffix"]
            if source.suffix == ".bc":
                command.append("-llvm_input")
            run(command, folder, environment)
            yield folder

    def _unpack(self, folder: Path) -> Path:
        run(["ocloc", "disasm", "-file", "program", "-device", self.device, "-dump", "isa"], folder)
        return folder / "isa"

    def _disassemble(self, folder: Path) -> str:
        kernels = sorted(self._unpack(folder).glob("*_KernelHeap.asm"))
        if not kernels:
            raise Failure("ocloc disassembled no kernel")
        return "".join(kernel.read_text(encoding="utf-8") for kernel in kernels)
