/* The interface through which every backend, built-in or not, reaches the oracles.
 *
 * An op is the backend's own type: racheck only hands it back. A callback that makes an op returns it either in
 * `scratch` (op_size bytes, aligned for any type) or on the heap, in which case free_op releases it.
 * Callbacks may be called from several threads at once. */
#ifndef RACHECK_BACKEND_H
#define RACHECK_BACKEND_H

#include <racheck/status.h>

#define RA_BACKEND_VERSION 1U

/* A machine register is a number below register_count. A virtual register is RA_VIRTUAL | n. */
typedef uint32_t ra_reg;
#define RA_VIRTUAL 0x80000000U
#define RA_MAX_REGISTERS 65535U
#define RA_MAX_CLASSES 65535U
#define RA_MAX_FIELDS 512U

enum ra_register_flag {
    RA_REGISTER_RESERVED = 1,     /* never allocated, so never renamed from or to: sp, pc, flags */
    RA_REGISTER_CALLEE_SAVED = 2, /* holds its entry value at each return */
    RA_REGISTER_UNTRACKED = 4     /* the allocator keeps no value here, so an op may use it unannounced */
};

struct ra_register {
    const char *name;
    uint16_t bank;  /* registers are renamed within their bank: general, single, double... */
    uint16_t flags; /* enum ra_register_flag */
    /* Its bytes in an imagined register file, least significant first. Registers overlap where these do.
     * A size of 0 overlaps nothing. */
    uint32_t offset, size;
};

/* The registers that a field may hold. */
struct ra_register_class {
    const char *name;
    const ra_reg *members;
    uint32_t member_count;
};

enum ra_field_flag {
    RA_USE = 1,               /* may be read */
    RA_DEF = 2,               /* always written, whole */
    RA_RMW = RA_USE | RA_DEF, /* one field, read and written; a partial or conditional write is one too */
    RA_CLOBBER = 4,           /* may be left holding garbage */
    RA_IMPLICIT = 8,          /* not named by the op, so not renamed */
    RA_EARLY = 16,            /* written before the last use is read */
    RA_IN_LIST = 32,          /* a further member of the register list that an earlier entry began */
    RA_ASCENDING = 64,        /* must be numbered above the entry before it */
    RA_CONSECUTIVE = 128,     /* must be numbered one above the entry before it */
    RA_BY_CONVENTION = 256    /* the callee or the caller may touch it, not the op itself: an argument, a result */
};

struct ra_field {
    ra_reg reg;
    uint16_t flags;     /* enum ra_field_flag */
    uint16_t reg_class; /* 1 + an index into classes; 0 for any register of the bank */
    uint8_t distinct;   /* fields that share a bit here must hold different registers */
};

/* What an op does to registers: an entry for each field, in an order that does not depend on what the fields hold.
 * `add r0, r0, r1` has three entries and no RMW. */
struct ra_effect {
    uint32_t count;
    struct ra_field fields[RA_MAX_FIELDS];
};

static inline void ra_effect_add_field(struct ra_effect *effect, struct ra_field field) {
    /* The count runs on past the limit, so that the oracle sees the overflow. */
    if (effect->count < RA_MAX_FIELDS)
        effect->fields[effect->count] = field;
    effect->count++;
}

static inline void ra_effect_add(struct ra_effect *effect, ra_reg reg, unsigned flags) {
    struct ra_field field = {reg, (uint16_t)flags, 0, 0};
    ra_effect_add_field(effect, field);
}

struct ra_rename {
    ra_reg from, to;
};

/* A renaming of every register. Read it with ra_map_get. */
struct ra_map {
    const ra_reg *machine; /* indexed by register; those from machine_count up stay */
    uint32_t machine_count;
    const struct ra_rename *virtuals;
    uint32_t virtual_count;
    uint32_t virtual_shift; /* added to each virtual register that `virtuals` leaves out */
};

static inline ra_reg ra_map_get(const struct ra_map *map, ra_reg reg) {
    if (reg < map->machine_count)
        return map->machine[reg];
    if (!(reg & RA_VIRTUAL))
        return reg;
    for (uint32_t i = 0; i < map->virtual_count; i++)
        if (map->virtuals[i].from == reg)
            return map->virtuals[i].to;
    return (reg + map->virtual_shift) | RA_VIRTUAL;
}

#define RA_MAX_CASE_REGISTERS 64U

/* One operand shape of one opcode. The oracle changes `registers`, and has `build` make the op again. */
struct ra_case {
    uint32_t opcode; /* below opcode_count */
    uint64_t shape;  /* for `build` alone: whatever else it needs to make this case */
    uint32_t register_count;
    ra_reg registers[RA_MAX_CASE_REGISTERS]; /* each register that the op names, all different */
};

enum ra_parsed {
    RA_PARSED,
    RA_PARSE_UNKNOWN,  /* may well be an op, but none that the backend knows: unchecked */
    RA_PARSE_MALFORMED /* bad input */
};

enum ra_flow_kind {
    RA_FLOW_NEXT,
    RA_FLOW_JUMP,     /* to `target`; a tail call if that lies outside the function */
    RA_FLOW_INDIRECT, /* to an address that it computes, as from a table */
    RA_FLOW_CALL,
    RA_FLOW_RETURN,
    RA_FLOW_TRAP
};

struct ra_flow {
    enum ra_flow_kind kind;
    bool conditional;   /* may go on to the next op instead */
    const char *target; /* a label, or an address as a disassembler prints it; lives as long as the op */
    size_t target_length;
};

struct ra_meaning; /* racheck/meaning.h */

enum ra_backend_flag {
    RA_BACKEND_FLAT_OPS = 1,     /* equal ops are op_size equal bytes, so `equal` is not needed */
    RA_BACKEND_SIZE_IS_BOUND = 2 /* `size` promises only an upper bound */
};

struct ra_backend {
    uint32_t version; /* RA_BACKEND_VERSION */
    uint32_t flags;   /* enum ra_backend_flag */
    const char *name;
    void *context; /* the first argument of each callback */
    size_t op_size;
    uint32_t register_count;

    /* Adds to `effect`, which arrives empty. False means "not modelled". */
    bool (*reg_effect)(void *context, const void *op, struct ra_effect *effect);
    /* Renames every field at once, reads through `uses` and writes through `defs`, and changes nothing else.
     * Implicit registers stay, whatever the maps say. NULL declines, which it must do when the maps disagree on a
     * read-modify-write field, and may do when the result would break a constraint that reg_effect declares. */
    void *(*rewrite_op)(void *context, const void *op, const struct ra_map *uses, const struct ra_map *defs,
                        void *scratch);

    /* All that follows may be 0. */
    const struct ra_register *registers; /* without it: r0, r1... in one bank */
    const struct ra_register_class *classes;
    uint32_t class_count;

    void (*free_op)(void *context, void *op);
    bool (*equal)(void *context, const void *a, const void *b);
    /* As snprintf. */
    size_t (*print)(void *context, const void *op, char *text, size_t capacity);

    uint32_t opcode_count;
    const char *(*opcode_name)(void *context, uint32_t opcode);
    /* Whether the tables claim to model this opcode. Without it, all count as modelled. */
    bool (*opcode_modelled)(void *context, uint32_t opcode);
    /* Fills in case number `index`. False past the last. */
    bool (*catalogue)(void *context, uint32_t index, struct ra_case *out);
    /* The op's constructor: a third view, beside the tables. NULL if the op cannot hold these registers. */
    void *(*build)(void *context, const struct ra_case *of, void *scratch);

    /* `text` is one op, trimmed, without label or comment. It outlives the op, which may point into it. */
    enum ra_parsed (*parse)(void *context, const char *text, size_t length, void *scratch, void **op,
                            struct ra_error *error);
    const char *comment_starts; /* characters that begin a comment in a listing, beside two slashes */

    /* Fills in `flow`, which arrives zeroed. */
    void (*flow)(void *context, const void *op, struct ra_flow *flow);
    /* Tells the allocation oracle which ops are copies, spills and reloads. */
    void (*meaning)(void *context, const void *op, struct ra_meaning *meaning);

    const char *target; /* what the encoded bytes run on: thumb2, aarch64, riscv64 or x86-64 */
    /* The estimate, in bytes. */
    size_t (*size)(void *context, const void *op);
    /* Returns the length of the encoding, and writes it if it fits. 0 if the op has none. */
    size_t (*encode)(void *context, const void *op, uint8_t *bytes, size_t capacity);
    /* In place of `encode`: text for LLVM's assembler, as snprintf. 0 if the op has none. */
    size_t (*assembly)(void *context, const void *op, char *text, size_t capacity);
};

/* What a module for `racheck --backend PATH.so` defines. */
RA_API const struct ra_backend *racheck_backend(void);

#endif
