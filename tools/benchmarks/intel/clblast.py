"""CLBlast's kernels, whose OpenCL C lies in Debian's library as strings."""

import hashlib
import re
from pathlib import Path

from host_system import Failure, cached, unpack
from real_kernels import Module

GEMM = "InitAccRegisters XgemmBody"
DIRECT = "XgemmDirectNN"

# For each program, a function from each of its strings, and its macros.
PROGRAMS = {
    "amax": ("Xamax", ""),
    "asum": ("Xasum", ""),
    "axpy": ("Xaxpy", ""),
    "col2im": ("Xcol2im", ""),
    "convgemm": (f"{DIRECT} XconvgemmFlip", "ROUTINE_CONVGEMM"),
    "copy": ("Xcopy", ""),
    "dot": ("Xdot", ""),
    "gbmv": ("Xgemv", "ROUTINE_GBMV"),
    "gemm": (GEMM, ""),
    "gemm_direct": (DIRECT, ""),
    "ger": ("Xger", ""),
    "had": ("Xhad", ""),
    "her": ("Xher", ""),
    "her2": ("Xher2", ""),
    "im2col": ("Xim2col", ""),
    "invert": ("TripleMatMulPart1 TripleMatMul16Part1Lower", "ROUTINE_INVERT"),
    "matrices": ("SymmLowerToSquared", "ROUTINE_SYMM ROUTINE_TRMM ROUTINE_GEMMBATCHED"),
    "nrm2": ("Xnrm2", ""),
    "scal": ("Xscal", ""),
    "swap": ("Xswap", ""),
    "syrk": (GEMM, "ROUTINE_SYRK"),
    "trsv": ("trsv_forward", "ROUTINE_TRSV"),
}

# The sources' default tiles are tiny. These are of the size that a tuner picks for a GPU.
TILES = {
    "convgemm": "WGD=32 MDIMCD=8 NDIMCD=8 MDIMAD=8 NDIMBD=8 KWID=2 VWMD=2 VWND=2",
    "gemm": "MWG=64 NWG=64 KWG=32 MDIMC=16 NDIMC=16 MDIMA=16 NDIMB=16 KWI=2 VWM=4 VWN=4 SA SB",
    "gemm_direct": "WGD=32 MDIMCD=8 NDIMCD=8 MDIMAD=8 NDIMBD=8 KWID=2 VWMD=2 VWND=2",
    "matrices": "PAD_WPTX=2 PAD_WPTY=4 PADTRA_WPT=4 COPY_WPT=4 COPY_VW=4 TRA_WPT=4",
    "syrk": "MWG=32 NWG=64 KWG=32 MDIMC=8 NDIMC=8 MDIMA=8 NDIMB=8 KWI=2 VWM=4 VWN=4",
    "trsv": "WPT1=4 WPT2=4 VW2=4 WGS3=32 WPT3=16 VW3=4",
}

PRECISIONS = {"single": 32, "complex": 3232}


def read_strings() -> list[str]:
    def make(file: Path) -> None:
        package = file.with_name("package")
        unpack("libclblast1", package)
        next(package.rglob("libclblast.so.1")).resolve().rename(file)

    parts = cached("libclblast.so", make).read_bytes().split(b"\0")
    return [part.decode(errors="replace") for part in parts if b"// ====" in part]


def find_string(strings: list[str], function: str) -> str:
    """The library also holds some of them joined, so this takes the shortest."""
    definition = re.compile(rf"\b(?:void|int|real[MN]) {function}\(")
    if found := [string for string in strings if definition.search(string)]:
        return min(found, key=len)
    raise Failure(f"Debian's CLBlast has no function {function}")


def write_module(name: str, macros: str, parts: list[str]) -> Module:
    pairs = (macro.partition("=") for macro in macros.split())
    text = "".join([*(f"#define {key} {value or 1}\n" for key, _, value in pairs), *parts])
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    source = cached(f"clblast/{name}-{digest}.cl", lambda file: file.write_text(text, "utf-8"))
    return Module(f"clblast_{name}", source)


def list_clblast_modules() -> list[Module]:
    strings = read_strings()
    modules = []
    for program, (functions, routines) in PROGRAMS.items():
        parts = [find_string(strings, name) for name in ["GetGroupID0", *functions.split()]]
        if program == "convgemm":
            # It needs only the helpers, and the kernels would count twice.
            parts[1] = re.sub(r"(?s)__kernel.*?\n}\n", "", parts[1])
        for precision, bits in PRECISIONS.items():
            name, macros = f"{program}_{precision}", f"PRECISION={bits} {routines}"
            modules.append(write_module(name, macros, parts))
            if program in TILES:
                modules.append(write_module(f"{name}_tiled", f"{macros} {TILES[program]}", parts))
    return modules
