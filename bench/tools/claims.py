"""Prints a dump of true claims, no two alike, so that no cache helps:  claims.py KIND COUNT"""
import itertools
import struct
import sys
from collections.abc import Iterator

REGISTERS = {
    "thumb2": [f"r{i}" for i in range(12)],
    "aarch64": [f"x{i}" for i in range(12)],
    "riscv64": [f"x{i}" for i in range(5, 17)],
    "x86-64": ["rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r13", "r14"],
}
ADD_IMMEDIATE = {
    "thumb2": "addw {0}, {1}, #{2}",
    "aarch64": "add {0}, {1}, #{2}",
    "riscv64": "addi {0}, {1}, {2}",
    "x86-64": "leaq {2}(%{1}), %{0}",
}


def operands() -> Iterator[tuple[int, int, int]]:
    return ((to, source, number) for number in range(1, 2048) for to in range(12) for source in range(12))


def assembled(target: str) -> Iterator[str]:
    names = REGISTERS[target]
    for to, source, number in operands():
        text = ADD_IMMEDIATE[target].format(names[to], names[source], number)
        yield f"{text} // ra: defs={names[to]} uses={names[source]}"


def encoded() -> Iterator[str]:
    for to, source, number in operands():
        addw = struct.pack("<2H", 0xF200 | source, (number >> 8) << 12 | to << 8 | number & 0xFF)
        yield f"Add({to}, {source}, {number}) // ra: defs=r{to} uses=r{source} size=4 bytes={addw.hex()}"


def rewritten() -> Iterator[str]:
    for number in itertools.count():
        yield (f"Add{number}(a, b, c) // ra: defs=a uses=b,c\n"
               ".rewrite defs=a:x,b:x,c:x uses=a:y,b:y,c:y -> defs=x uses=y,y")


def main(kind: str, count: str) -> None:
    if kind != "rewrites":
        print(".target", "thumb2" if kind == "bytes" else kind)
    lines = rewritten() if kind == "rewrites" else encoded() if kind == "bytes" else assembled(kind)
    print("\n".join(itertools.islice(lines, int(count))))


if __name__ == "__main__":
    main(*sys.argv[1:])
