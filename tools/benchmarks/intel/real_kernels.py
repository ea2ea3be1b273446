"""The corpus: darktable's OpenCL kernels and some of PoCL's tests.

darktable's are under the GPL, so neither they nor their IR may be committed.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

from host_system import cached, require, run, unpack
from ocloc import Compiler

POCL_TESTS = (
    "fmin_fmax_fma",
    "frexp_modf",
    "halfs",
    "length_distance",
    "min_max",
    "printf_vectors",
    "short16",
    "ucharn",
)


def darktable_sources() -> Path:
    def make(folder: Path) -> None:
        package = folder.with_name("package")
        unpack("darktable", package)
        shutil.move(package / "usr/share/darktable/kernels", folder)

    return cached("darktable", make)


def pocl_sources() -> Path:
    def make(folder: Path) -> None:
        require("xz-utils")
        package = folder.with_name("package")
        unpack("pocl-source", package)
        run(["tar", "--extract", "--file=usr/src/pocl.tar.xz", "--strip-components=1"], package)
        shutil.move(package / "tests/kernel", folder)

    return cached("pocl", make)


@dataclass(frozen=True)
class Module:
    name: str
    source: Path

    def input_file(self, compiler: Compiler) -> Path:
        """Returns the module's IR as IGC hands it to the pass, in a folder of all such."""
        folder = f"corpus-{compiler.device}{'-stack' if compiler.stack else ''}"
        return cached(
            f"{compiler.version}/{folder}/{self.name}.ll",
            lambda file: file.write_text(compiler.dump(self.source), encoding="utf-8"),
        )

    def intels_assembly(self, compiler: Compiler) -> str:
        """Intel's compiler is deterministic, so it need run only once."""
        return cached(
            f"{compiler.version}/assembly-{compiler.device}/{self.name}.asm",
            lambda file: file.write_text(compiler.disassemble_intels(self.source), "utf-8"),
        ).read_text(encoding="utf-8")


def list_modules() -> list[Module]:
    darktable = sorted(darktable_sources().glob("*.cl"))
    pocl = pocl_sources()
    return [
        *(Module(f"darktable_{source.stem}", source) for source in darktable),
        *(Module(f"pocl_{test}", pocl / f"test_{test}.cl") for test in POCL_TESTS),
    ]
