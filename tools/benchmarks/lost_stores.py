#!/usr/bin/env python3
"""Measures what igc_check can see: it deletes each kernel's stores, and counts who notices.

The stores are the plain ones to global memory, `vstore` to it, and writes of images. With --each,
one store at a time is deleted, which is harder. Other flags go to igc_check.
"""

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

KERNEL = re.compile(r"^define [^@\n]*spir_kernel [^@\n]*@([\w.]+)\(.*?^}", re.MULTILINE | re.DOTALL)
STORE = re.compile(
    r"^ +(store .*, (ptr addrspace\(1\)|[^,\n]* addrspace\(1\)\*) [^,\n]*, align"
    r"|.*call .*@(llvm\.genx\.GenISA\.typedwrite|_Z\d+write_image|_Z\d+vstore\w*AS1)).*\n",
    re.MULTILINE,
)


@dataclass
class Loss:
    module: Path
    kernel: str
    stores: list[tuple[int, int]]


def find_losses(module: Path, each: bool) -> Iterator[Loss]:
    text = module.read_text(encoding="utf-8")
    for kernel in KERNEL.finditer(text):
        stores = [store.span() for store in STORE.finditer(text, *kernel.span())]
        if each:
            yield from (Loss(module, kernel[1], [store]) for store in stores)
        elif stores:
            yield Loss(module, kernel[1], stores)


def is_noticed(command: list[str], loss: Loss) -> bool:
    text = loss.module.read_text(encoding="utf-8")
    line = text.count("\n", 0, loss.stores[0][0]) + 1
    for begin, end in reversed(loss.stores):
        text = text[:begin] + text[end:]
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".ll") as after:
        after.write(text)
        after.flush()
        report = subprocess.run(
            [*command, loss.module, f"--against={after.name}", f"--function={loss.kernel}"],
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        ).stdout
    # A crash or an unreadable file also fails, and is no merit.
    if f"FAILED: @{loss.kernel}(" in report:
        return True
    print(f"missed: {loss.module}:{line}: @{loss.kernel}: {report.strip()}", flush=True)
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("igc_check", help="the program")
    parser.add_argument("folder", type=Path, help="of modules, as NAME.ll")
    parser.add_argument("--each", action="store_true", help="delete one store at a time")
    options, flags = parser.parse_known_args()
    modules = sorted(options.folder.glob("*.ll"))
    losses = [loss for module in modules for loss in find_losses(module, options.each)]
    if not losses:
        parser.error(f"no kernel in {options.folder} has such a store")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        noticed = sum(pool.map(partial(is_noticed, [options.igc_check, *flags]), losses))
    print(f"noticed {noticed} of {len(losses)} {'stores' if options.each else 'kernels'}")


if __name__ == "__main__":
    main()
