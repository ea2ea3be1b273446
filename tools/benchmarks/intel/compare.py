#!/usr/bin/env python3
"""Measures this project's legalization beside Intel's, on real kernels. It needs no GPU.

measures, all three by default:
  time          the CPU time of each pass: the best of three rounds, each the median of five runs
  instructions  the GPU instructions that Intel's back end makes of each pass's output
  memory        the peak memory of igc_opt when it legalizes, against only loading

other commands:
  doubles       prints the GPU instructions of emulated doubles, ours and Intel's, for tgllp
  derived       prints what -igc-derive-constants takes out of darktable's kernels
  widths        prints each kernel's SIMD width, scratch memory and GPU instructions in loops,
                with LLVM's LICM, with none and with ours, where they differ
  corpus        prints the folder of the modules, as IGC hands them to its pass
  sources       prints the folder of darktable's OpenCL C files
  asm FILE      prints the GPU code for OpenCL C, or for LLVM 14 IR in a .ll or .bc file

With --stack, the reference is Intel's whole pipeline. Its time is that of the nine passes where
they stand, with the analyses that they start, in the best of three compilations.

Intel's compiler is Debian 12's. The kernels come from Debian's darktable, pocl-source and
libclblast1, which are downloaded into ~/.cache/igc-intel, and not installed.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from derived import print_derived
from doubles import print_doubles
from host_system import ROOT, Failure
from measures import MEASURES, Setup, report
from ocloc import DEVICES, Compiler
from real_kernels import darktable_sources, list_modules
from widths import print_widths

TOOLS = ("igc_opt", "libigc_plugin.so")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage="%(prog)s [options] [MEASURE... | COMMAND]",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("words", nargs="*", help=argparse.SUPPRESS)
    add("--device", choices=DEVICES, default="tgllp", help="the GPU (default: %(default)s)")
    pipeline = parser.add_mutually_exclusive_group().add_argument
    pipeline("--stack", action="store_true", help="drop Intel's eight other legalizing passes")
    pipeline("--intel", action="store_true", help="for asm: keep Intel's own pass")
    add("--tools", metavar="FOLDER", type=Path, help=f"has {' and '.join(TOOLS)} for LLVM 14")
    add("--only", metavar="REGEX", default="", help="measure the modules whose names contain this")
    add("--jobs", metavar="N", type=int, default=1, help="count instructions on N cores")
    options = parser.parse_intermixed_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if options.intel and options.words[:1] != ["asm"]:
        parser.error("--intel is only for asm")
    try:
        options.only = re.compile(options.only)
    except re.error as error:
        parser.error(f"--only: {error}")
    return options


def find_tools(folder: Path | None) -> Path:
    """Builds the optimized LLVM 14 tools, unless a folder of them is given."""
    if folder is None:
        command = [str(ROOT / "tools/bazel"), "build", "--config=llvm14", "-c", "opt"]
        command += [f"//tools:{tool}" for tool in TOOLS]
        subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)
        folder = ROOT / "bazel-bin/tools"
    for tool in TOOLS:
        if not (folder / tool).is_file():
            raise Failure(f"{folder} has no {tool}")
    return folder.resolve()


def print_corpus(options: argparse.Namespace) -> None:
    compiler = Compiler.find(options.device, options.stack)
    files = [module.input_file(compiler) for module in list_modules()]
    print(files[0].parent)


def print_assembly(options: argparse.Namespace, source: Path) -> None:
    if not source.is_file():
        raise Failure(f"{source} is not a file")
    compiler = Compiler.find(options.device, options.stack)
    if options.intel:
        print(compiler.disassemble_intels(source), end="")
    else:
        print(compiler.disassemble_ours(source, find_tools(options.tools) / "igc_opt"), end="")


def print_measures(options: argparse.Namespace, names: list[str]) -> None:
    compiler = Compiler.find(options.device, options.stack)
    modules = [module for module in list_modules() if options.only.search(module.name)]
    if not modules:
        raise Failure(f"no module's name matches {options.only.pattern}")
    setup = Setup(compiler, find_tools(options.tools), options.jobs)
    incomplete = [name for name in names if not report(MEASURES[name], setup, modules)]
    if incomplete:
        raise Failure(f"some modules failed in: {', '.join(incomplete)}")


def main() -> None:
    options = parse_options()
    match options.words:
        case ["doubles"]:
            print_doubles(find_tools(options.tools) / "igc_opt")
        case ["derived"]:
            igc_opt = find_tools(options.tools) / "igc_opt"
            print_derived(igc_opt, options.device, options.only, options.jobs)
        case ["widths"]:
            plugin = find_tools(options.tools) / "libigc_plugin.so"
            print_widths(plugin, options.device, options.only, options.jobs)
        case ["corpus"]:
            print_corpus(options)
        case ["sources"]:
            print(darktable_sources())
        case ["asm", file]:
            print_assembly(options, Path(file).resolve())
        case names if all(name in MEASURES for name in names):
            print_measures(options, names or list(MEASURES))
        case words:
            raise Failure(f"'{' '.join(words)}' is not a command; see --help")


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"compare.py: {error}")
