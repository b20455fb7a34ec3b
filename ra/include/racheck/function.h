/* Functions as the allocation oracle sees them: blocks of opaque ops over byte ranges of storage. No ISA is known.
 *
 * Building calls return no status. The first failure sticks, later calls do nothing, and ra_function_finish reports it.
 * The two sides of an allocation share one vocabulary, which may serve any number of functions on one thread. */
#ifndef RACHECK_FUNCTION_H
#define RACHECK_FUNCTION_H

#include <racheck/status.h>

#define RA_MAX_PLACE_NUMBER 0x3fffffffU /* of a virtual register or a slot */
#define RA_MAX_PLACE_BYTES 4096U        /* in one register or slot */
#define RA_MAX_FUNCTION_OPS 20000000U   /* and as many blocks */
#define RA_MAX_FUNCTION_OPERANDS 200000000U
#define RA_MAX_OP_DEFS 65535U
#define RA_WORD_BYTES 8U /* the size of a register that nothing declares */

enum ra_place_kind { RA_PLACE_REGISTER, RA_PLACE_VIRTUAL, RA_PLACE_SLOT };

/* Bytes of a machine register, a virtual register or a spill slot. A register's bytes count from the least
 * significant, a slot's by address. A size of 0 is all of a virtual register or slot, however wide its value. */
struct ra_place {
    uint32_t id; /* kind << 30 | number */
    uint16_t offset, size;
};

static inline struct ra_place ra_place_numbered(enum ra_place_kind kind, uint32_t number) {
    /* A number past the limit becomes an id of no kind, which the builder refuses. */
    struct ra_place place = {number > RA_MAX_PLACE_NUMBER ? UINT32_MAX : (uint32_t)kind << 30 | number, 0, 0};
    return place;
}

static inline struct ra_place ra_virtual(uint32_t number) {
    return ra_place_numbered(RA_PLACE_VIRTUAL, number);
}

static inline struct ra_place ra_slot(uint32_t number) {
    return ra_place_numbered(RA_PLACE_SLOT, number);
}

static inline struct ra_place ra_bytes_of(struct ra_place place, uint32_t offset, uint32_t size) {
    uint64_t first = (uint64_t)place.offset + offset;
    struct ra_place part = {first + size > RA_MAX_PLACE_BYTES ? UINT32_MAX : place.id, (uint16_t)first, (uint16_t)size};
    return part;
}

/* Interned text: an opcode, a symbol or a label. 0 is the empty name. */
typedef uint32_t ra_name;

struct ra_vocabulary;

/* NULL without memory. */
RA_API struct ra_vocabulary *ra_vocabulary_new(void);
RA_API void ra_vocabulary_free(struct ra_vocabulary *vocabulary);
/* The first failure of any call on the vocabulary. */
RA_API enum ra_status ra_vocabulary_status(const struct ra_vocabulary *vocabulary, struct ra_error *error);

RA_API ra_name ra_intern(struct ra_vocabulary *vocabulary, const char *text, size_t length);

/* The register of this name. A new name is a register of RA_WORD_BYTES that overlaps no other. */
RA_API struct ra_place ra_register_named(struct ra_vocabulary *vocabulary, ra_name name);
/* A register with storage of its own. A declaration may be repeated, but not changed. */
RA_API struct ra_place ra_declare_register(struct ra_vocabulary *vocabulary, ra_name name, uint32_t size);
/* A register made of bytes of others, least significant first: eax of rax, d0 of s0 and s1. */
RA_API struct ra_place ra_declare_alias(struct ra_vocabulary *vocabulary, ra_name name, const struct ra_place *parts,
                                        size_t count);
/* A class, for ra_operand.reg_class. A fixed register is a class of one. Slots are in no class. */
RA_API uint16_t ra_declare_class(struct ra_vocabulary *vocabulary, ra_name name, const struct ra_place *members,
                                 size_t count);

enum ra_operand_kind {
    RA_OPERAND_DEF,
    RA_OPERAND_USE,
    RA_OPERAND_UNDEF,     /* a use whose value does not matter */
    RA_OPERAND_IMMEDIATE, /* copied, it is a value: its bytes, sign-extended to any width */
    RA_OPERAND_SYMBOL,
    RA_OPERAND_CLOBBER,  /* garbage afterwards, apart from the op's defs */
    RA_OPERAND_TARGET,   /* a block that control may go to, once the op has had all its effects */
    RA_OPERAND_OVERWRITE /* garbage on the edge to the target before it, as unwinding leaves it */
};

enum ra_operand_flag {
    RA_OPERAND_EARLY = 1,     /* a def that shares no byte with a use or another def */
    RA_OPERAND_TIED = 2,      /* a def in the place of use number `link` */
    RA_OPERAND_ZERO_REST = 4, /* a def that zeroes the bytes above it in the storage that it lies in */
    RA_OPERAND_DROP_REST = 8, /* a def that leaves that storage's other bytes undefined, unless it zeroes them */
    RA_OPERAND_DOUBTFUL = 16  /* a use that may be none: a wrong value leaves the function unchecked, not faulty */
};

struct ra_operand {
    union {
        struct ra_place place;
        int64_t immediate;
        ra_name symbol;
        uint32_t block;
    };
    uint32_t link;      /* of a phi's input, the block that it comes from; of a tied def, the use, counted from 0 */
    uint16_t reg_class; /* 0 for any place */
    uint8_t kind;       /* enum ra_operand_kind */
    uint8_t flags;      /* enum ra_operand_flag */
};

static inline struct ra_operand ra_operand_at(enum ra_operand_kind kind, struct ra_place place) {
    struct ra_operand operand = {{place}, 0, 0, (uint8_t)kind, 0};
    return operand;
}

static inline struct ra_operand ra_def(struct ra_place place) {
    return ra_operand_at(RA_OPERAND_DEF, place);
}

static inline struct ra_operand ra_use(struct ra_place place) {
    return ra_operand_at(RA_OPERAND_USE, place);
}

static inline struct ra_operand ra_clobber(struct ra_place place) {
    return ra_operand_at(RA_OPERAND_CLOBBER, place);
}

static inline struct ra_operand ra_undef(void) {
    return ra_operand_at(RA_OPERAND_UNDEF, ra_place_numbered(RA_PLACE_REGISTER, 0));
}

static inline struct ra_operand ra_immediate(int64_t value) {
    struct ra_operand operand = ra_undef();
    operand.kind = RA_OPERAND_IMMEDIATE;
    operand.immediate = value;
    return operand;
}

static inline struct ra_operand ra_symbol(ra_name name) {
    struct ra_operand operand = ra_undef();
    operand.kind = RA_OPERAND_SYMBOL;
    operand.symbol = name;
    return operand;
}

static inline struct ra_operand ra_target(uint32_t block) {
    struct ra_operand operand = ra_undef();
    operand.kind = RA_OPERAND_TARGET;
    operand.block = block;
    return operand;
}

enum ra_op_kind {
    RA_OP_ORDERED, /* opaque; keeps its order among its kind */
    RA_OP_PURE,    /* opaque; its defs depend on its inputs alone, so it may be moved, repeated or dropped */
    /* Each def takes the input of its position, all at once. A narrower def takes the least significant bytes, and the
     * rest of a wider one is undefined. With no defs it only clobbers. */
    RA_OP_COPY,
    RA_OP_PHI, /* at the head of a block: one def, and an input for each block that leads there */
    RA_OP_JUMP /* at the end of a block: one target */
};

enum ra_op_flag {
    RA_OP_COMMUTATIVE = 1, /* its first two uses may swap */
    RA_OP_RETURNS = 2      /* each preserved register must hold its entry value here */
};

struct ra_op_head {
    enum ra_op_kind kind;
    unsigned flags; /* enum ra_op_flag */
    ra_name name;   /* with the immediates and symbols, what makes two opaque ops the same op */
    uint32_t tag;   /* the op's line, or whatever `describe` wants to be given */
};

/* How findings show an op. It arrives holding the function's file, the tag as the line, and no text, which stands for
 * the op in the generic format. The strings must last until the next call. */
struct ra_op_origin {
    const char *text;
    const char *file;
    uint32_t line;
};
typedef void ra_describe_fn(void *context, uint32_t tag, struct ra_op_origin *origin);

/* At entry each machine register holds a value of its own, the same on both sides; all else is undefined. */
struct ra_function;

/* NULL without memory. The vocabulary must outlive the function. */
RA_API struct ra_function *ra_function_new(struct ra_vocabulary *vocabulary);
RA_API void ra_function_free(struct ra_function *function);

/* Empties the function, keeping its memory, and names it. `file` may be NULL. */
RA_API void ra_function_begin(struct ra_function *function, const char *name, const char *file, uint32_t line);
/* A slot's lowest address holds the most significant byte. */
RA_API void ra_function_set_big_endian(struct ra_function *function);
RA_API void ra_function_set_describe(struct ra_function *function, ra_describe_fn *describe, void *context);
/* Makes a register callee-saved. */
RA_API void ra_function_preserve(struct ra_function *function, struct ra_place reg);

/* Starts a block; the first is the entry. Numbers are the caller's, in any order, and should be small. The two sides
 * need not agree on numbers or labels. With a label of 0, findings say b<number>. */
RA_API void ra_function_block(struct ra_function *function, uint32_t number, ra_name label);

/* Appends an op. Overwrites follow their target. Otherwise roles may come in any order; that of their kinds is fastest.
 * Control goes from an op to one of its targets or to the next op of its block. Nothing falls through to another
 * block: where a block's last op has no target, the function ends. Only ordered ops and jumps have targets. */
RA_API void ra_function_add(struct ra_function *function, struct ra_op_head head, const struct ra_operand *operands,
                            size_t count);

/* Validates the function and makes it ready to check. The error's line is the tag of the op at fault. */
RA_API enum ra_status ra_function_finish(struct ra_function *function, struct ra_error *error);

#endif
