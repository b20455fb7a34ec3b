#!/usr/bin/env python3
"""A backend in Python prints its claims and rewrites, so that `dump_tables.py | racheck -` checks it with no linking.

Its rewrite_op has one deliberate drift.
"""
from typing import NamedTuple, Optional

Map = dict[str, str]


class Op(NamedTuple):
    name: str
    registers: list[str]


def reg_effect(op: Op) -> dict[str, list[str]]:
    first, *rest = op.registers
    if op.name == "store":
        return {"uses": op.registers}
    if op.name == "accumulate":
        return {"defs": [first], "uses": op.registers, "rmw": [first]}
    return {"defs": [first], "uses": rest}


def rewrite_op(op: Op, uses: Map, defs: Map) -> Optional[Op]:
    first, *rest = op.registers
    if op.name == "accumulate" and uses[first] != defs[first]:
        return None
    # The drift: a store's first register is a use.
    return Op(op.name, [defs[first]] + [uses[register] for register in rest])


def claims(op: Op) -> str:
    return " ".join(f"{role}={','.join(registers)}" for role, registers in reg_effect(op).items())


def record(op: Op, uses: Map, defs: Map) -> None:
    result = rewrite_op(op, uses, defs)
    def_pairs, use_pairs = (",".join(f"{old}:{new}" for old, new in pairs.items()) for pairs in (defs, uses))
    print(f".rewrite defs={def_pairs} uses={use_pairs} -> {claims(result) if result else 'declined'}")


def dump(op: Op) -> None:
    """One call that moves every register, and one more for each read-modify-write field."""
    print(f"{op.name} {', '.join(op.registers)}  // ra: {claims(op)}")
    rmw = reg_effect(op).get("rmw", [])
    uses = {register: f"r{10 + i}" for i, register in enumerate(op.registers)}
    defs = {register: uses[register] if register in rmw else f"r{20 + i}" for i, register in enumerate(op.registers)}
    record(op, uses, defs)
    for register in rmw:
        record(op, uses, {**defs, register: "r30"})


if __name__ == "__main__":
    for each in (Op("add", ["r0", "r1", "r2"]), Op("accumulate", ["r0", "r1"]), Op("store", ["r0", "r1"])):
        dump(each)
