#!/usr/bin/env python3
"""Hands the output of -igc-pipeline to real back ends, and reports what they refuse.

With -backend=spirv, each input must pass llvm-spirv and spirv-val, and igc_check must find its
values kept. With -backend=llvm, llc must compile it for AMDGPU, NVPTX and x86. The inputs are
random programs, and the OpenCL C or LLVM 14 files that are given.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = {
    "clang-14": "clang-14",
    "llc-22": "llvm-22",
    "llvm-spirv-14": "llvm-spirv-14",
    "spirv-val": "spirv-tools",
}


class Refused(Exception):
    pass


def run(*command: str | Path, allowed: tuple[int, ...] = (0,)) -> int:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode not in allowed:
        lines = [line for line in (done.stderr + done.stdout).splitlines() if line[:5] != "note:"]
        raise Refused(f"{Path(command[0]).name}: {' '.join(lines[:3])[:300]}")
    return done.returncode


@dataclass
class Job:
    tools: Path
    source: Path
    # Names this job's own files.
    stem: Path
    # More flags for the pipeline.
    flags: list[str]

    def prepare(self, triple: str) -> Path:
        """Returns the input as IR for the target."""
        result = self.stem.with_suffix(".ll")
        if self.source.suffix == ".cl":
            flags = ["-O2", "-cl-std=CL1.2", "-nogpulib", "-Xclang", "-finclude-default-header"]
            run(
                "clang-14", "-target", triple, *flags, "-S", "-emit-llvm", self.source, "-o", result
            )
        else:
            text = re.sub(r"(?m)^target triple.*", "", self.source.read_text())
            if triple != "spir64":
                # The others have no SPIR kernels, and another number for constant memory.
                text = re.sub(r"spir_(kernel|func) ", "", text).replace(
                    "addrspace(2)", "addrspace(4)"
                )
            result.write_text(f'target triple = "{triple}"\n{text}')
        return result

    def lower(self, ir: Path, back_end: str) -> Path:
        result = self.stem.with_suffix(".bc")
        flags = ["-igc-pipeline", f"-backend={back_end}", *self.flags]
        run(self.tools / "tools/igc_opt", *flags, ir, "-o", result)
        return result


def judge_spirv(job: Job) -> bool:
    spirv = job.stem.with_suffix(".spv")
    run("llvm-spirv-14", job.lower(job.prepare("spir64"), "spirv"), "-o", spirv)
    run("spirv-val", spirv)
    return True


def judge_values(job: Job) -> bool:
    """Returns false if igc_check could run no function."""
    flags = ["-igc-pipeline", "-backend=spirv", "--stub-externals", "--engine=interpreter"]
    flags += ["--inputs=8", "--probes=2", *job.flags]
    return run(job.tools / "tools/igc_check", *flags, job.prepare("spir64"), allowed=(0, 2)) == 0


def compiling(triple: str, *flags: str) -> Callable[[Job], bool]:
    def judge(job: Job) -> bool:
        run(
            "llc-22",
            "--disable-symbolication",
            *flags,
            job.lower(job.prepare(triple), "llvm"),
            "-o",
            os.devnull,
        )
        return True

    return judge


JUDGES = {
    "spirv": judge_spirv,
    "values": judge_values,
    "amdgpu": compiling("amdgcn-amd-amdhsa", "-mcpu=gfx906"),
    "nvptx": compiling("nvptx64-nvidia-nvcl", "-mcpu=sm_75"),
    "x86": compiling("x86_64-unknown-linux-gnu"),
}


def judge_all(name: str, tools: Path, sources: list[Path], scratch: Path, flags: list[str]) -> bool:
    def attempt(number: int) -> bool | None:
        try:
            return JUDGES[name](Job(tools, sources[number], scratch / f"job{number}", flags))
        except Refused as cause:
            print(f"FAILED {name} {sources[number].name}: {cause}", flush=True)
            return None

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(attempt, range(len(sources))))
    passed, unrun, failed = (results.count(each) for each in (True, False, None))
    print(f"{name}: {passed} passed, {failed} failed, {unrun} not run", flush=True)
    return passed > 0 and failed == 0


def build_tools() -> Path:
    targets = ["//tools:igc_opt", "//tools:igc_check", "//tests/backends:write_programs"]
    command = [str(ROOT / "tools/bazel"), "build", "--config=llvm14", "-c", "opt", *targets]
    subprocess.run(command, cwd=ROOT, check=True)
    return (ROOT / "bazel-bin").resolve()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", metavar="FILE", type=Path, nargs="*", help="a .cl or .ll file")
    parser.add_argument("--random", metavar="N", type=int, default=40, help="random programs")
    parser.add_argument("--seed", metavar="S", type=int, default=1)
    parser.add_argument("--only", choices=JUDGES, action="append", help="ask just this judge")
    parser.add_argument("--without", metavar="A,B", help="capabilities to emulate, such as fp64")
    parser.add_argument("--tools", metavar="FOLDER", type=Path, help="an LLVM 14 bazel-bin")
    arguments = parser.parse_args()
    if missing := sorted(package for tool, package in PACKAGES.items() if not shutil.which(tool)):
        sys.exit(f"judge.py: this needs: apt-get install {' '.join(missing)}")

    tools = arguments.tools or build_tools()
    lacked = [f"-without={arguments.without}"] if arguments.without else []
    verdicts = []
    for name in arguments.only or JUDGES:
        with tempfile.TemporaryDirectory() as folder:
            flags = [f"--count={arguments.random}", f"--seed={arguments.seed}"]
            # These have no variables in space 0, and AMDGPU's stack is not there either.
            flags += {"amdgpu": ["--spaces=-G1-p5:32:32-A5"], "nvptx": ["--spaces=-G1"]}.get(
                name, []
            )
            # llc takes minutes over the tens of thousands of instructions of a wider product.
            flags += ["--max-bits=256"] * (name not in ("spirv", "values"))
            run(tools / "tests/backends/write_programs", folder, *flags)
            sources = [*arguments.files, *sorted(Path(folder).glob("*.ll"))]
            verdicts.append(judge_all(name, tools, sources, Path(folder), lacked))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, Refused, subprocess.CalledProcessError) as error:
        sys.exit(f"judge.py: {error}")
