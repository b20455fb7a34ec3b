"""Writes before.ops and after.ops in a shape that is hard for a checker:  shapes.py SHAPE SIZE"""
import random
import sys
from collections.abc import Callable, Iterator

# Each item is some lines of the before side, and the matching lines of the after side.
Lines = Iterator[tuple[str, str]]


def both(text: str) -> tuple[str, str]:
    return text, text


def loop_nest(depth: int) -> Lines:
    """Each loop has a counter of its own, which lives in a slot through all the loops inside it."""
    yield "start:\n  %0 = args", "start:\n  r0 = args"
    for i in range(depth):
        outer = f"head{i - 1}" if i else "start"
        yield "", f"  [{i}] = copy r0"
        yield f"head{i}:\n  %{2 * i + 1} = phi {outer}:%0, latch{i}:%{2 * i + 2}", f"head{i}:"
    for i in reversed(range(depth)):
        yield (f"latch{i}:\n  %{2 * i + 2} = step %{2 * i + 1}",
               f"latch{i}:\n  r1 = copy [{i}]\n  r1 = step r1\n  [{i}] = copy r1")
        targets = f"-> head{i}, " + (f"latch{i - 1}" if i else "end")
        yield f"  branch %{2 * i + 2} {targets}", f"  branch r1 {targets}"
    yield "end:\n  ret %0", "end:\n  ret r0"


def switch(ways: int) -> Lines:
    cases = ", ".join(f"case{i}" for i in range(ways))
    yield f"start:\n  %0 = args\n  switch %0 -> {cases}", f"start:\n  r0 = args\n  switch r0 -> {cases}"
    for i in range(ways):
        yield (f"case{i}:\n  %{i + 2} = call %0, {i} clobbers r0, r1",
               f"case{i}:\n  [{i % 8}] = copy r0\n  r1 = call r0, {i} clobbers r0, r1\n  r0 = copy [{i % 8}]")
        yield both("  jump -> end")
    yield "end:\n  %1 = phi " + ", ".join(f"case{i}:%{i + 2}" for i in range(ways)), "end:"
    yield "  ret %0, %1", "  ret r0, r1"


def irreducible(blocks: int) -> Lines:
    """Every block may branch to any other, and eight values are live in all of them."""
    chance = random.Random(1)
    yield ", ".join(f"%{i}" for i in range(8)) + " = args", ", ".join(f"r{i}" for i in range(8)) + " = args"
    for i in range(blocks):
        a, b = chance.sample(range(8), 2)
        targets = f"-> b{i + 1}, b{chance.randrange(blocks)}"
        yield (f"b{i}:\n  %{a} = add %{a}, %{b}\n  branch %{a} {targets}",
               f"b{i}:\n  r8 = add r{a}, r{b}\n  r{a} = copy r8\n  branch r8 {targets}")
    yield f"b{blocks}:\n  ret %0", f"b{blocks}:\n  ret r0"


def live_values(count: int) -> Lines:
    """All the values are live through a loop of a tenth as many diamonds."""
    for i in range(count):
        yield f"  %{i} = load {i}", f"  r0 = load {i}\n  [{i}] = copy r0"
    diamonds = count // 10 + 1
    for i in range(diamonds):
        targets = f"-> arm{i}, top{i + 1}"
        yield f"top{i}:\n  branch %{i} {targets}", f"top{i}:\n  r0 = copy [{i}]\n  branch r0 {targets}"
        yield f"arm{i}:\n  %{i} = step %{i}", f"arm{i}:\n  r0 = step r0\n  [{i}] = copy r0"
    yield both(f"top{diamonds}:\n  branch -> top0, end\nend:")
    for i in range(count):
        yield f"  store %{i}", f"  r0 = copy [{i}]\n  store r0"


def huge_block(ops: int) -> Lines:
    yield "  %0, %1 = args", "  r0, r1 = args"
    for i in range(2, ops):
        yield f"  %{i} = add %{i - 1}, %{i - 2}", f"  r{i % 16} = add r{(i - 1) % 16}, r{(i - 2) % 16}"


def tiny_functions(count: int) -> Lines:
    for i in range(count):
        yield both(f".function f{i}")
        yield "  %0 = args\n  %1 = add %0, 1\n  ret %1", "  r0 = args\n  r0 = add r0, 1\n  ret r0"


def all_findings(ops: int) -> Lines:
    """Every store reads a register that a reload has just overwritten."""
    for i in range(ops):
        yield f"  %{i} = load {i}\n  store %{i}", f"  r0 = load {i}\n  r0 = copy [{i}]\n  store r0"


def thumb2(ops: int) -> Lines:
    """A listing, with a value spilled across each of its branches."""
    yield "f:\n  mov %0, r0", "f:\n  sub sp, #8"
    for i in range(ops // 5):
        value, sum_ = f"%{2 * i + 1}", f"%{2 * i + 2}"
        yield (f"  ldr {value}, [%0, #{i % 1024 * 4}]\n  cmp {value}, #0\n  beq .L{i}",
               f"  ldr r3, [r0, #{i % 1024 * 4}]\n  str r3, [sp]\n  cmp r3, #0\n  beq .L{i}")
        yield f".L{i}:\n  add {sum_}, {value}, %0", f".L{i}:\n  ldr r2, [sp]\n  add r3, r2, r0"
        yield f"  str {sum_}, [%0]", "  str r3, [r0]"
    yield "  bx lr", "  add sp, #8\n  bx lr"


SHAPES: list[Callable[[int], Lines]] = [
    loop_nest, switch, irreducible, live_values, huge_block, tiny_functions, all_findings, thumb2]


def main(name: str, size: str) -> None:
    shape = next(shape for shape in SHAPES if shape.__name__ == name)
    with open("before.ops", "w") as before, open("after.ops", "w") as after:
        for texts in [both(".target thumb2" if shape is thumb2 else ".target generic"), *shape(int(size))]:
            for file, text in zip((before, after), texts):
                print(text, file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
