//! A backend whose ops are a Rust enum, for `racheck tables --backend`. It has one deliberate fault.
//! Build it with `rustc --edition 2021 --crate-type cdylib backend.rs`.

use std::ffi::c_void;
use std::os::raw::c_char;
use std::{mem, ptr, slice};

type Reg = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Op {
    Add { sum: Reg, left: Reg, right: Reg },
    Accumulate { total: Reg, term: Reg },
    Store { value: Reg, base: Reg },
}

const USE: u16 = 1;
const DEF: u16 = 2;

impl Op {
    fn effect(self) -> Vec<(Reg, u16)> {
        match self {
            Op::Add { sum, left, right } => vec![(sum, DEF), (left, USE), (right, USE)],
            Op::Accumulate { total, term } => vec![(total, USE | DEF), (term, USE)],
            Op::Store { value, base } => vec![(value, USE), (base, USE)],
        }
    }

    fn rewrite(self, uses: impl Fn(Reg) -> Reg, defs: impl Fn(Reg) -> Reg) -> Option<Op> {
        Some(match self {
            Op::Add { sum, left, right } => Op::Add { sum: defs(sum), left: uses(left), right: uses(right) },
            // The fault: this must be None where uses(total) and defs(total) differ.
            Op::Accumulate { total, term } => Op::Accumulate { total: defs(total), term: uses(term) },
            Op::Store { value, base } => Op::Store { value: uses(value), base: uses(base) },
        })
    }
}

// The rest is <racheck/backend.h>. racheck never looks inside an op, so Op needs no C layout.

#[repr(C)]
struct Field {
    reg: Reg,
    flags: u16,
    class: u16,
    distinct: u8,
}

#[repr(C)]
struct Effect {
    count: u32,
    fields: [Field; 512],
}

#[repr(C)]
struct Map {
    machine: *const Reg,
    machine_count: u32,
    virtuals: *const [Reg; 2],
    virtual_count: u32,
    virtual_shift: u32,
}

#[repr(C)]
struct Case {
    opcode: u32,
    shape: u64,
    register_count: u32,
    registers: [Reg; 64],
}

type Context = *mut c_void;

#[repr(C)]
pub struct Backend {
    version: u32,
    flags: u32,
    name: *const c_char,
    context: Context,
    op_size: usize,
    register_count: u32,
    reg_effect: unsafe extern "C" fn(Context, &Op, *mut Effect) -> bool,
    rewrite_op: unsafe extern "C" fn(Context, &Op, &Map, &Map, *mut Op) -> *mut Op,
    registers: *const c_void,
    classes: *const c_void,
    class_count: u32,
    free_op: *const c_void,
    equal: extern "C" fn(Context, &Op, &Op) -> bool,
    print: unsafe extern "C" fn(Context, &Op, *mut u8, usize) -> usize,
    opcode_count: u32,
    opcode_name: *const c_void,
    opcode_modelled: *const c_void,
    catalogue: unsafe extern "C" fn(Context, u32, *mut Case) -> bool,
    build: unsafe extern "C" fn(Context, &Case, *mut Op) -> *mut Op,
    /// From `parse` to `assembly`.
    unused: [usize; 8],
}

unsafe impl Sync for Backend {}

/// This backend's ops hold only machine registers.
unsafe fn rename(map: &Map, reg: Reg) -> Reg {
    if reg < map.machine_count {
        *map.machine.add(reg as usize)
    } else {
        reg
    }
}

unsafe fn place(op: Option<Op>, scratch: *mut Op) -> *mut Op {
    op.map_or(ptr::null_mut(), |op| {
        scratch.write(op);
        scratch
    })
}

unsafe extern "C" fn reg_effect(_: Context, op: &Op, effect: *mut Effect) -> bool {
    for (reg, flags) in op.effect() {
        (*effect).fields[(*effect).count as usize] = Field { reg, flags, class: 0, distinct: 0 };
        (*effect).count += 1;
    }
    true
}

unsafe extern "C" fn rewrite_op(_: Context, op: &Op, uses: &Map, defs: &Map, scratch: *mut Op) -> *mut Op {
    place(op.rewrite(|reg| rename(uses, reg), |reg| rename(defs, reg)), scratch)
}

extern "C" fn equal(_: Context, a: &Op, b: &Op) -> bool {
    a == b
}

unsafe extern "C" fn print(_: Context, op: &Op, text: *mut u8, capacity: usize) -> usize {
    let shown = format!("{op:?}");
    if capacity > 0 {
        let length = shown.len().min(capacity - 1);
        slice::from_raw_parts_mut(text, length).copy_from_slice(&shown.as_bytes()[..length]);
        text.add(length).write(0);
    }
    shown.len()
}

fn make(opcode: u32, r: &[Reg]) -> Option<Op> {
    match opcode {
        0 => Some(Op::Add { sum: r[0], left: r[1], right: r[2] }),
        1 => Some(Op::Accumulate { total: r[0], term: r[1] }),
        2 => Some(Op::Store { value: r[0], base: r[1] }),
        _ => None,
    }
}

unsafe extern "C" fn catalogue(_: Context, opcode: u32, case: *mut Case) -> bool {
    let mut registers = [0; 64];
    registers[..3].copy_from_slice(&[1, 2, 3]);
    make(opcode, &registers)
        .map(|op| case.write(Case { opcode, shape: 0, register_count: op.effect().len() as u32, registers }))
        .is_some()
}

unsafe extern "C" fn build(_: Context, case: &Case, scratch: *mut Op) -> *mut Op {
    place(make(case.opcode, &case.registers), scratch)
}

static BACKEND: Backend = Backend {
    version: 1,
    flags: 0,
    name: b"rust\0".as_ptr().cast(),
    context: ptr::null_mut(),
    op_size: mem::size_of::<Op>(),
    register_count: 16,
    reg_effect,
    rewrite_op,
    registers: ptr::null(),
    classes: ptr::null(),
    class_count: 0,
    free_op: ptr::null(),
    equal,
    print,
    opcode_count: 3,
    opcode_name: ptr::null(),
    opcode_modelled: ptr::null(),
    catalogue,
    build,
    unused: [0; 8],
};

#[no_mangle]
pub extern "C" fn racheck_backend() -> &'static Backend {
    &BACKEND
}
