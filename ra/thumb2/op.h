/* The built-in Thumb-2 backend's op: one instruction, as its text spells it. */
#ifndef RA_THUMB2_OP_H
#define RA_THUMB2_OP_H

#include "ra/thumb2/opcodes.h"
#include "ra/thumb2/registers.h"

enum t2_opcode {
#define T2_ENUMERATE(name, mnemonic, types, syntax, family) T2_##name,
    T2_OPCODES(T2_ENUMERATE)
#undef T2_ENUMERATE
};

/* Kept out of the enum, so that a switch over opcodes can be exhaustive. */
#define T2_COUNT_ONE(name, mnemonic, types, syntax, family) +1 /* NOLINT(bugprone-macro-parentheses): a term */
enum { T2_OPCODE_COUNT = 0 T2_OPCODES(T2_COUNT_ONE) };

enum t2_trait {
    T2_MAY_SET_FLAGS = 1, /* takes the `s` suffix */
    T2_NEVER_IN_IT = 2,   /* takes no condition suffix */
    T2_ALWAYS_NARROW = 4, /* has only a 16-bit encoding */
    T2_MAY_BE_NARROW = 8  /* has one of 16 bits for some operands, and one of 32 */
};

/* Opcodes whose encodings allow the same operands: X(NAME, traits). */
#define T2_FAMILIES(X) \
    X(PLAIN, 0) \
    X(UNCONDITIONAL, T2_NEVER_IN_IT) \
    X(SHORT, T2_ALWAYS_NARROW) \
    X(PAIR, 0) \
    X(ADD, T2_MAY_SET_FLAGS | T2_MAY_BE_NARROW) \
    X(ADD_PC, T2_ALWAYS_NARROW) \
    X(ADD_WIDE, 0) \
    X(ALU, T2_MAY_SET_FLAGS | T2_MAY_BE_NARROW) \
    X(UNARY, T2_MAY_SET_FLAGS | T2_MAY_BE_NARROW) \
    X(MOVE, T2_MAY_SET_FLAGS | T2_MAY_BE_NARROW) \
    X(MOVE_NOT, T2_MAY_SET_FLAGS | T2_MAY_BE_NARROW) \
    X(MOVE_HALF, 0) \
    X(COMPARE, T2_MAY_BE_NARROW) \
    X(SHIFT, T2_MAY_SET_FLAGS | T2_MAY_BE_NARROW) \
    X(ADDRESS, T2_MAY_BE_NARROW) \
    X(MULTIPLY, T2_MAY_BE_NARROW) \
    X(MULTIPLY_SHORT, T2_NEVER_IN_IT | T2_ALWAYS_NARROW) \
    X(REVERSE, T2_MAY_BE_NARROW) \
    X(EXTEND, 0) \
    X(EXTEND_SHORT, T2_MAY_BE_NARROW) \
    X(PACK_BOTTOM, 0) \
    X(PACK_TOP, 0) \
    X(SATURATE, 0) \
    X(SATURATE_HALVES, 0) \
    X(BITFIELD, 0) \
    X(LOAD, T2_MAY_BE_NARROW) \
    X(LOAD_WORD, T2_MAY_BE_NARROW) \
    X(STORE, T2_MAY_BE_NARROW) \
    X(STORE_WORD, T2_MAY_BE_NARROW) \
    X(LOAD_DUAL, 0) \
    X(STORE_DUAL, 0) \
    X(UNPRIVILEGED, 0) \
    X(EXCLUSIVE, 0) \
    X(EXCLUSIVE_WORD, 0) \
    X(PRELOAD, 0) \
    X(LOAD_LIST, T2_MAY_BE_NARROW) \
    X(STORE_LIST, T2_MAY_BE_NARROW) \
    X(POP, T2_MAY_BE_NARROW) \
    X(PUSH, T2_MAY_BE_NARROW) \
    X(BRANCH, T2_MAY_BE_NARROW) \
    X(CALL, 0) \
    X(EXCHANGE, T2_ALWAYS_NARROW) \
    X(COMPARE_BRANCH, T2_NEVER_IN_IT | T2_ALWAYS_NARROW) \
    X(TABLE_BYTE, 0) \
    X(TABLE_HALF, 0) \
    X(IF_THEN, T2_NEVER_IN_IT | T2_ALWAYS_NARROW) \
    X(HINT, T2_MAY_BE_NARROW) \
    X(DEBUG, 0) \
    X(BARRIER, 0) \
    X(SUPERVISOR, T2_ALWAYS_NARROW) \
    X(BREAKPOINT, T2_NEVER_IN_IT | T2_ALWAYS_NARROW) \
    X(UNDEFINED, T2_MAY_BE_NARROW) \
    X(INTERRUPTS, T2_NEVER_IN_IT | T2_ALWAYS_NARROW) \
    X(READ_SPECIAL, 0) \
    X(WRITE_SPECIAL, 0) \
    X(COPROCESSOR, 0) \
    X(COPROCESSOR_MEMORY, 0) \
    X(FIXED_POINT, 0) \
    X(FLOAT_CONSTANT, 0) \
    X(SINGLES, 0) \
    X(LANE, 0) \
    X(FLOAT_LOAD, 0) \
    X(FLOAT_STORE, 0) \
    X(FLOAT_LIST, 0) \
    X(FLOAT_LIST_DOWN, 0) \
    X(FLOAT_STACK, 0) \
    X(SELECT, T2_NEVER_IN_IT) \
    X(LONG_SHIFT, 0) \
    X(LONG_SHIFT_RIGHT, 0) \
    X(LOOP, T2_NEVER_IN_IT) \
    X(REDUCE, T2_NEVER_IN_IT) \
    X(VECTOR_MEMORY, T2_NEVER_IN_IT) \
    X(INTERLEAVE_2, T2_NEVER_IN_IT) \
    X(INTERLEAVE_4, T2_NEVER_IN_IT)

enum t2_family {
#define T2_ENUMERATE(name, traits) T2_FAMILY_##name,
    T2_FAMILIES(T2_ENUMERATE)
#undef T2_ENUMERATE
        T2_FAMILY_COUNT
};

/* T2_ALWAYS, then the order of the encodings: each condition is beside its opposite. */
// clang-format off
enum t2_condition {
    T2_ALWAYS, T2_IF_EQ, T2_IF_NE, T2_IF_HS, T2_IF_LO, T2_IF_MI, T2_IF_PL, T2_IF_VS,
    T2_IF_VC, T2_IF_HI, T2_IF_LS, T2_IF_GE, T2_IF_LT, T2_IF_GT, T2_IF_LE, T2_CONDITION_COUNT
};
// clang-format on

enum t2_shift { T2_NO_SHIFT, T2_SHIFT_LSL, T2_SHIFT_LSR, T2_SHIFT_ASR, T2_SHIFT_ROR, T2_SHIFT_RRX };

/* What the `o`, `m` or `t` operand is. */
enum t2_mode {
    T2_MODE_NONE,
    T2_MODE_CONSTANT, /* #constant */
    T2_MODE_REGISTER, /* the last register, shifted by `shift` */
    T2_MODE_OFFSET,   /* [base, #constant], and with `writeback` a `!` */
    T2_MODE_POST,     /* [base], #constant */
    T2_MODE_INDEX,    /* [base, index], shifted by `shift` */
    T2_MODE_OPTION,   /* [base], {constant} */
    T2_MODE_LABEL,    /* symbol */
    T2_MODE_POOL      /* =constant or =symbol */
};

/* The `.n` or `.w` suffix. It changes the encoding, never the meaning. */
enum t2_width { T2_ANY_WIDTH, T2_NARROW, T2_WIDE };

/* The suffix of the status register in `msr`. */
enum t2_status_part { T2_PART_NZCVQ = 1, T2_PART_GE = 2 };

#define T2_MAX_REGISTERS 33U /* a base, and a list of every single */
#define T2_MAX_SMALL 6U
#define T2_BANK_SLOTS 5U

/* What an opcode does not use is zero. Shorthand is expanded: `adds r0, #1` has two registers. */
struct t2_op {
    const char *symbol; /* a label or an expression in place of `constant`; points into the parsed text */
    uint32_t symbol_length;
    uint32_t constant;            /* two's complement */
    uint16_t opcode;              /* enum t2_opcode */
    uint8_t condition;            /* enum t2_condition */
    uint8_t width;                /* enum t2_width */
    uint8_t mode;                 /* enum t2_mode */
    uint8_t shift, amount;        /* enum t2_shift, and by how much */
    uint8_t integer_type;         /* of a suffix such as .s32: an index into ra_thumb2_integer_types */
    bool sets_flags;              /* the `s` suffix */
    bool writeback;               /* the base register is updated */
    bool is_double;               /* .f64 */
    bool is_far_jump;             /* a `bl` within its function, as compilers use it where there is no `b.w` */
    uint8_t small[T2_MAX_SMALL];  /* small numbers and named operands, in the order of the text */
    uint8_t count;                /* of `regs` */
    uint8_t banks[T2_BANK_SLOTS]; /* enum t2_bank of each register; the last serves for the rest of a list */

    ra_reg regs[T2_MAX_REGISTERS + 1]; /* in the order of the text */
};

/* All of an op with up to six registers. Past this and past `count`, a renamed op's bytes are unspecified. */
#define T2_HEAD_SIZE (offsetof(struct t2_op, regs) + 6 * sizeof(ra_reg))

struct t2_row {
    char mnemonic[8]; /* padded with zeros */
    const char *name, *types, *syntax;
    enum t2_family family;
};

extern const struct t2_row ra_thumb2_rows[T2_OPCODE_COUNT];
extern const uint8_t ra_thumb2_family_traits[T2_FAMILY_COUNT];

static inline enum t2_family t2_family_of(const struct t2_op *op) {
    return ra_thumb2_rows[op->opcode].family;
}

static inline bool t2_has_trait(const struct t2_op *op, unsigned traits) {
    return ra_thumb2_family_traits[t2_family_of(op)] & traits;
}

static inline enum t2_bank t2_bank_at(const struct t2_op *op, unsigned slot) {
    return (enum t2_bank)op->banks[slot < T2_BANK_SLOTS ? slot : T2_BANK_SLOTS - 1];
}

/* The op must have room for it. */
static inline void t2_append_register(struct t2_op *op, ra_reg reg, enum t2_bank bank) {
    if (op->count < T2_BANK_SLOTS)
        op->banks[op->count] = (uint8_t)bank;
    op->regs[op->count++] = reg;
}

/* Where an address's base register is, or `count` if it has none. The registers before it are the data. */
static inline unsigned t2_base_slot(const struct t2_op *op) {
    if (op->mode == T2_MODE_INDEX)
        return op->count - 2U;
    bool has_base = op->mode == T2_MODE_OFFSET || op->mode == T2_MODE_POST || op->mode == T2_MODE_OPTION;
    return has_base ? op->count - 1U : op->count;
}

#endif
