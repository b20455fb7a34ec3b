/* A machine function as it stood at one point of LLVM's pipeline, in flat arrays that outlive its instructions. Their
 * items are compared as bytes, and so have no padding. */
#ifndef MIR_ADAPTER_SNAPSHOT_H
#define MIR_ADAPTER_SNAPSHOT_H

#include "ra/vec.h"

#include <racheck/function.h>

enum mir_operand_kind {
    MIR_NO_REGISTER,
    MIR_REGISTER,
    MIR_VIRTUAL,
    MIR_IMMEDIATE,
    MIR_SYMBOL, /* a name in the target's vocabulary: the operand as MIR prints it */
    MIR_OBJECT, /* a stack object that is no spill slot */
    MIR_SLOT,
    MIR_BLOCK,
    MIR_MASK, /* a bit for each register that survives */
    MIR_PLACE /* never captured: what stands for a folded operand once it is unfolded */
};

enum mir_operand_flag {
    MIR_DEF = 1,
    MIR_IMPLICIT = 2,
    MIR_UNDEF = 4,
    MIR_EARLY = 8,
    MIR_DEAD = 16,
    MIR_KILLED = 32,
    MIR_RENAMABLE = 64,
    MIR_ASM_OPERAND = 128, /* one that inline assembly lists, even if LLVM marks it implicit */
    MIR_IN_POOL = 256,     /* a symbol in the constant pool... */
    MIR_ALL_ZEROS = 512,   /* ...whose bits are these */
    MIR_ALL_ONES = 1024
};

struct mir_operand {
    union {
        int64_t immediate;
        uint32_t number;
        const uint32_t *mask;
        struct ra_place place;
    };
    uint16_t flags; /* enum mir_operand_flag */
    uint16_t subregister;
    uint16_t tie;  /* of a def, 1 + the index of the use that is tied to it; of that use, not 0 */
    uint16_t kind; /* enum mir_operand_kind */
};

enum mir_instruction_flag {
    MIR_VOLATILE = 1,  /* a load that is ordered, or of which nothing is known */
    MIR_INVARIANT = 2, /* a load of memory that does not change */
    MIR_NO_FP_EXCEPTION = 4,
    MIR_TOUCHES_SLOT = 8,
    MIR_SPILL_OR_RELOAD = 16, /* and the target says that it moves one register to or from the slot's start */
    MIR_MOVE = 32             /* the target says that it only copies operand 1 to operand 0 */
};

struct mir_instruction {
    const void *location; /* LLVM's DILocation, or NULL */
    uint32_t opcode;
    uint32_t first_operand, operand_count;
    uint32_t position;     /* in the function, counting debug instructions and bundle headers too */
    uint32_t flags;        /* enum mir_instruction_flag */
    uint32_t loaded_bytes; /* of an invariant load, where that is known */
};

enum mir_block_flag {
    MIR_UNWIND_TARGET = 1,
    MIR_LANDING_PAD = 2 /* an unwind target that is entered at its label, with the exception registers set */
};

/* A two-way branch in the one of its two polarities that has the lesser condition, so that reversing it changes
 * nothing. The registers that it tests are those of its instructions. */
struct mir_branch {
    uint32_t first_instruction; /* RA_NONE where the block ends in some other way */
    uint32_t first_term, term_count;
    uint32_t taken, not_taken;
};

struct mir_block {
    const uint32_t *entry_mask; /* what survives the way in, or NULL for all */
    uint32_t number;
    uint32_t first_instruction, end_instruction;
    uint32_t first_successor, end_successor;
    uint32_t falls_to; /* the next block, if that is a successor; else RA_NONE */
    uint32_t flags;    /* enum mir_block_flag */
    struct mir_branch branch;
};

struct mir_successor {
    uint32_t block;
    uint32_t unwinds;
};

enum mir_mention_flag { MIR_MENTIONED = 1, MIR_RESERVED = 2, MIR_ASSIGNED = 4 /* by an explicit def that is live */ };

struct mir_mention {
    uint32_t reg;
    uint32_t flags; /* enum mir_mention_flag */
};

#define MIR_NO_CLASS UINT16_MAX
#define MIR_SCALABLE UINT32_MAX

enum mir_content {
    MIR_HAS_LANES = 1, /* a virtual register whose parts LLVM's liveness follows one by one */
    MIR_HAS_SLOTS = 2
};

struct mir_function {
    const char *name;
    const void *ir;         /* LLVM's Function */
    const char *unreadable; /* why the rest was not captured, or NULL */
    bool optimises_size;
    uint32_t contents;               /* enum mir_content */
    uint32_t exception_registers[2]; /* 0 for none */

    RA_VEC(struct mir_block) blocks; /* in layout order */
    RA_VEC(struct mir_successor) successors;
    RA_VEC(struct mir_instruction) instructions; /* without those that only serve debuggers */
    RA_VEC(struct mir_operand) operands;
    RA_VEC(int64_t) branch_terms;
    RA_VEC(struct mir_mention) mentions; /* each machine register that an operand names */
    RA_VEC(uint16_t) classes;            /* by virtual register */
    ra_ids object_sizes;                 /* by stack object; MIR_SCALABLE where only the machine knows */
    uint32_t fixed_objects;              /* the number of a MIR_OBJECT is LLVM's frame index plus this */

    /* Where the function was read from MIR: the file, the function's line, and a line for each position. */
    const char *file;
    uint32_t line, line_count;
    const uint32_t *lines;
};

static inline const struct mir_operand *mir_operands_of(const struct mir_function *function,
                                                        const struct mir_instruction *instruction) {
    return function->operands.at + instruction->first_operand;
}

static inline bool mir_is_register(const struct mir_operand *operand) {
    return operand->kind == MIR_REGISTER || operand->kind == MIR_VIRTUAL;
}

#endif
