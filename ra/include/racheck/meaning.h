/* What the allocation oracle needs to know about an op beyond its registers.
 *
 * Without the `meaning` callback every op is opaque and keeps its order. That proves a pure renaming, virtual or
 * machine, across any control flow that `flow` describes. An allocator that adds or removes copies, spills or reloads
 * needs the callback, since nothing else tells them from other ops; until then such a function is unchecked. */
#ifndef RACHECK_MEANING_H
#define RACHECK_MEANING_H

#include <racheck/backend.h>

#define RA_NO_REGISTER 0x7fffffffU
#define RA_MAX_MOVES 40U
#define RA_MAX_IDENTITY 256U
#define RA_MAX_ARGUMENT_REGISTERS 64U

/* A register that may carry an argument. */
struct ra_argument {
    ra_reg reg;
    bool begins_run;  /* the first of its kind; the others are used only if the first is */
    bool also_result; /* a function may return a value in it */
};

/* The calling convention. Callee-saved registers are marked in the backend's register table. */
struct ra_convention {
    ra_reg stack_pointer; /* the stack grows down. This and the next three may be RA_NO_REGISTER */
    ra_reg link_register; /* holds the return address at entry */
    ra_reg program_counter;
    ra_reg status_register; /* holds up to eight flags, one in each of its bytes as the oracle sees it */
    uint32_t word_size;     /* of an argument on the stack */
    uint32_t red_zone;      /* bytes below the stack pointer that keep their contents */
    const struct ra_argument *arguments;
    uint32_t argument_count;
};

enum ra_move_kind {
    RA_MOVE_COPY,     /* reg = from */
    RA_MOVE_CONSTANT, /* reg = offset, sign-extended */
    RA_MOVE_ADD,      /* reg = from + offset, which lets the oracle follow the stack pointer */
    RA_MOVE_LOAD,     /* reg = memory at from + offset: a reload if that lies in the stack frame */
    RA_MOVE_STORE,    /* memory at from + offset = reg: likewise a spill */
    RA_MOVE_SPILL,    /* spill slot number `offset` = reg, for ops that name a slot and no address */
    RA_MOVE_RELOAD,   /* reg = spill slot number `offset` */
};

/* All the moves of an op read before any of them writes. */
struct ra_move {
    enum ra_move_kind kind;
    ra_reg reg, from;
    int32_t offset;
    uint16_t size;                /* the bytes moved; 0 for all of `reg` */
    uint16_t reg_byte, from_byte; /* where they begin in each register, from the least significant */
};

enum ra_meaning_flag {
    RA_MEANS_ONLY_MOVES = 1,   /* the moves, the flags and the control flow are all that it does */
    RA_MEANS_PURE = 2,         /* its results depend on its inputs alone, so it may be moved, repeated or dropped */
    RA_MEANS_COMMUTATIVE = 4,  /* its first two uses may swap */
    RA_MEANS_NO_RETURN = 8,    /* a call that does not come back */
    RA_MEANS_WRITES_BACK = 16, /* it steps its base register, which is then no result */
    RA_MEANS_INVERSE = 32,     /* it runs, or branches, when its test fails */
    RA_MEANS_SIGN_EXTENDS = 64 /* see result_size */
};

/* Arrives zeroed, but for `effect` and `moves`. Each part is optional. */
struct ra_meaning {
    unsigned flags; /* enum ra_meaning_flag */
    /* The same for all ops of a backend. With it, calls read only the arguments that the before side sets up, and
     * callee-saved registers and the stack pointer are checked at each return. */
    const struct ra_convention *convention;

    /* A copy of what reg_effect gave, which the callback may edit: to give two spellings of one op the same fields,
     * or to describe a conditional op as it is when it runs. */
    struct ra_effect *effect;

    /* The op without its registers: equal exactly for ops that do the same to their inputs. Left empty, it is what
     * `print` shows once the registers are renamed to fixed ones. */
    char identity[RA_MAX_IDENTITY];

    uint32_t move_count;
    struct ra_move *moves; /* room for RA_MAX_MOVES; see ra_meaning_add_move */

    /* Where not 0, the low bytes of its first def that it computes; the rest are zeros, or copies of the sign. And the
     * low bytes of its first use that it reads. With these, a narrow value may be spilled at its own width. */
    uint16_t result_size, first_use_size;

    /* The name of a test of the flags, where the op runs only if that holds. */
    const char *condition;
    /* A bit for each flag of the status register. These stand in for that register's entry in `effect`. The flags
     * that an op writes are results apart from its others, so `adds` equals `add` where they are not read. */
    uint8_t condition_reads, status_reads, status_writes;

    /* An op that loads `literal_size` bytes from among the code, or takes their address if that is 0. They lie at the
     * label, or without one at `literal_offset` from the op's own address rounded down to a word. */
    bool has_literal;
    const char *literal_label;
    size_t literal_label_length;
    int32_t literal_offset;
    uint32_t literal_size;

    /* A branch through the table that follows it: the size of an entry, and the bytes that an entry's 1 stands for,
     * counted from the table's start. A scale of 0 means that entries are addresses. */
    uint32_t table_entry_size, table_scale;
};

static inline void ra_meaning_add_move(struct ra_meaning *meaning, struct ra_move move) {
    /* The count runs on past the limit, so that the oracle sees the overflow. */
    if (meaning->move_count < RA_MAX_MOVES)
        meaning->moves[meaning->move_count] = move;
    meaning->move_count++;
}

/* Describes an op that is one whole copy, spill or reload. */
static inline void ra_meaning_only(struct ra_meaning *meaning, enum ra_move_kind kind, ra_reg reg, ra_reg from,
                                   int32_t offset) {
    struct ra_move move = {kind, reg, from, offset, 0, 0, 0};
    meaning->flags |= RA_MEANS_ONLY_MOVES;
    ra_meaning_add_move(meaning, move);
}

#endif
