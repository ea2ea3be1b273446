"""Reads what `ocloc disasm` makes of a program: instructions, loops, widths and scratch memory."""

import re
from dataclasses import dataclass
from pathlib import Path

from host_system import Failure

# An opcode may follow a predicate, as in `(W&f0.0) send.dc1 (16|M0) ...`. Labels do not match.
OPCODE = re.compile(r"^[ \t]*(?:\([^)\n]*\)[ \t]*)?([a-z]\w*)", re.MULTILINE)
PADDING = ("nop", "illegal")
JUMPS = ("jmpi", "goto", "while")

# The patch tokens, by which the compiler describes a kernel to the runtime.
TOKEN = re.compile(r"Token (\d+)\n.*\n\s*Hex (.*)")
MEDIA_VFE_STATE = 18
EXECUTION_ENVIRONMENT = 23


@dataclass(frozen=True)
class Kernel:
    name: str
    width: int
    scratch_bytes: int
    in_loops: int  # GPU instructions, each counted once however deep it lies.


def list_opcodes(assembly: str) -> list[str]:
    return [opcode for opcode in OPCODE.findall(assembly) if opcode not in PADDING]


def count_in_loops(assembly: str) -> int:
    """A loop runs from a label to a jump back to it."""
    labels: dict[str, int] = {}
    inside: set[int] = set()
    count = 0
    for line in assembly.splitlines():
        if label := re.match(r"(L\d+):", line):
            labels[label[1]] = count
        for opcode in list_opcodes(line):
            count += 1
            if opcode in JUMPS:
                for target in re.findall(r"\bL\d+\b", line):
                    inside.update(range(labels.get(target, count), count))
    return len(inside)


def read_kernels(folder: Path) -> list[Kernel]:
    kernels = []
    for part in (folder / "PTM.txt").read_text(encoding="utf-8").split("KernelName ")[1:]:
        name = part.split()[0]
        tokens = {
            int(number): bytes(int(byte, 16) for byte in data.split())
            for number, data in TOKEN.findall(part)
        }
        width = tokens[EXECUTION_ENVIRONMENT][12]
        scratch_bytes = int.from_bytes(tokens.get(MEDIA_VFE_STATE, b"")[4:8], "little")
        assembly = (folder / f"{name}_KernelHeap.asm").read_text(encoding="utf-8")
        kernels.append(Kernel(name, width, scratch_bytes, count_in_loops(assembly)))
    if not kernels:
        raise Failure("ocloc disassembled no kernel")
    return kernels
