/* What translation needs to know of one subtarget, asked of the adapter once and kept. */
#ifndef MIR_TRANSLATE_TARGET_H
#define MIR_TRANSLATE_TARGET_H

#include "plugin/llvm/adapter/adapter.h"
#include "ra/names.h"

enum mir_trait {
    MIR_HAS_BYTES = 1,   /* else it cannot be laid out, and the place means nothing */
    MIR_ZEROES = 2,      /* the machine zeroes the bytes above it when it is written */
    MIR_IN_TUPLE = 4,    /* it is, or is part of, several registers side by side */
    MIR_NARROW = 8,      /* the value leaves part of its register unused, as a float does in xmm0 */
    MIR_SPANS_ROOT = 16, /* LLVM takes writing it to end the life of its whole root */
    MIR_CONSTANT = 32,   /* writes to it are lost */
    MIR_ALWAYS_ZERO = 64 /* and it reads as zero */
};

/* The bytes that a register operand names. */
struct mir_extent {
    struct ra_place place;
    uint16_t traits; /* enum mir_trait */
    uint16_t above;  /* how many bytes of the same root follow, within the virtual register if it is one */
    /* Where the roots that it touches lie, if each root of the virtual register is given its full size. */
    uint16_t roots_offset, roots_size;
};

static inline void mir_narrow(struct mir_extent *extent, uint16_t size) {
    extent->place.size = size;
    extent->traits = (uint16_t)((extent->traits & ~MIR_ZEROES) | MIR_NARROW);
}

struct mir_register {
    struct mir_extent extent;
    struct mir_register_facts facts;
    bool is_known;
    uint8_t pair_flags, side_flags; /* for whoever is translating; see convention.c */
};

struct mir_class {
    struct mir_class_facts facts;
    struct mir_extent *lanes; /* by sub-register index; NULL until the class is first used */
    uint16_t declared;        /* in the vocabulary, or 0 */
};

enum mir_role {
    MIR_OPAQUE,
    MIR_COPY,
    MIR_SUBREG_TO_REG,
    MIR_IMPLICIT_DEF,
    MIR_KILL,
    MIR_EH_LABEL,
    MIR_INLINE_ASM,
    MIR_UNSUPPORTED
};

struct mir_field {
    struct mir_field_facts facts;
    uint16_t size;                          /* of its class, or 0 */
    const struct mir_class_facts *required; /* that class, where the target is known to insist on it */
};

struct mir_opcode {
    struct mir_opcode_facts facts;
    uint32_t number;
    ra_name name; /* opcodes that compute the same thing may share one */
    enum mir_role role;
    const char *why_unsupported;

    /* Set by the dialect. */
    bool is_rewritten;                       /* the dialect wants to see each instruction */
    bool keeps_upper;                        /* an exception to MIR_ZEROES */
    bool is_inexact;                         /* the allocator makes it in ways that are only partly modelled */
    bool tests_equality;                     /* a branch whose two operands may swap */
    bool may_be_simplified, may_be_simplest; /* copy propagation may turn one of the first into one of the second */
    uint8_t idiom;                           /* the rest mean what the dialect likes */
    uint8_t address;
    int16_t amount;
    bool sought_relative;
    struct mir_opcode *relative;

    const struct mir_access *access; /* see slots.c */
    bool sought_access;
    uint32_t symmetry;    /* 1 + an index into the target's symmetries, if one serves all its instructions */
    uint32_t tally[2];    /* see pair.c; left at 0 */
    bool has_sound_shape; /* see shapes.c */
    uint32_t sound_shape[4];
    struct mir_field fields[];
};

/* The one form that stands for all those into which an instruction can be commuted. */
struct mir_symmetry {
    struct mir_form
        form;           /* each operand that is no immediate holds, as its `subregister`, the index that it came from */
    bool is_rearranged; /* the form is not the instruction's own */
    bool has_variants;  /* some commuting changes the opcode or an immediate */
    uint32_t swappable; /* a bit for each operand of the form that may change places with another, all else equal */
};

#define MIR_MEMORY "memory"

struct mir_dialect;

struct mir_target {
    const void *subtarget;
    struct mir_machine *machine;
    struct mir_machine_facts facts;
    const struct mir_dialect *dialect;
    struct ra_vocabulary *vocabulary;
    struct ra_place memory; /* a register that stands for all memory but the spill slots */
    struct mir_opcode **opcodes;
    struct mir_register *registers;
    struct mir_class *classes;
    ra_ids object_names[2]; /* of ordinary and of fixed stack objects */
    ra_ids block_labels;
    ra_name branch_name;
    struct ra_names symmetry_keys;
    RA_VEC(struct mir_symmetry) symmetries;
    bool failed; /* memory ran out, and nothing since can be trusted */
};

/* NULL without memory. */
struct mir_target *mir_target_new(const struct mir_live *live);
void mir_target_free(struct mir_target *target);

ra_name mir_name(struct mir_target *target, const char *text);

/* NULL without memory. */
struct mir_opcode *mir_learn_opcode(struct mir_target *target, uint32_t number);
/* The search spreads out from `near`. NULL if there is none. */
struct mir_opcode *mir_opcode_named(struct mir_target *target, const char *name, uint32_t near);

static inline struct mir_opcode *mir_opcode(struct mir_target *target, uint32_t number) {
    return target->opcodes[number] ? target->opcodes[number] : mir_learn_opcode(target, number);
}

/* Whether these are just the implicit operands that an instruction is born with. */
static inline bool mir_are_as_listed(const struct mir_opcode_facts *facts, const struct mir_operand *operands,
                                     uint32_t count) {
    uint32_t defs = facts->implicit_def_count;
    if (count != defs + facts->implicit_use_count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].kind != MIR_REGISTER ||
            (operands[i].flags & ~(MIR_DEAD | MIR_KILLED)) != (i < defs ? MIR_IMPLICIT | MIR_DEF : MIR_IMPLICIT) ||
            operands[i].number != (i < defs ? facts->implicit_defs[i] : facts->implicit_uses[i - defs]))
            return false;
    return true;
}

void mir_learn_register(struct mir_target *target, uint32_t reg);
/* In any letter case. 0 if there is none. */
uint32_t mir_register_named(const struct mir_target *target, const char *name);

static inline struct mir_register *mir_register(struct mir_target *target, uint32_t reg) {
    if (!target->registers[reg].is_known)
        mir_learn_register(target, reg);
    return &target->registers[reg];
}

/* Without the virtual register's number in its place. */
struct mir_extent mir_learn_lane(struct mir_target *target, uint32_t reg_class, uint32_t subregister);

static inline bool mir_is_subregister_index(const struct mir_target *target, const struct mir_operand *operand) {
    return operand->kind == MIR_IMMEDIATE && operand->immediate > 0 &&
           operand->immediate < target->facts.subregister_count;
}

enum { MIR_MOST_PIECES = 128 };

/* The bytes of a lane that is not all in a row, such as the low halves of two registers. 0 if it has none. */
uint32_t mir_lane_pieces(struct mir_target *target, uint32_t reg_class, uint32_t subregister,
                         struct ra_place pieces[MIR_MOST_PIECES]);

const struct mir_class_facts *mir_class(struct mir_target *target, uint32_t reg_class);

static inline bool mir_class_contains(const struct mir_class_facts *facts, uint32_t reg) {
    return reg < facts->bit_count && (facts->member_bits[reg / 8] >> reg % 8 & 1);
}

/* The class in the vocabulary. */
uint16_t mir_declare_class(struct mir_target *target, uint32_t reg_class);

#endif
