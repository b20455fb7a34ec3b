/* A built function: flat arrays that refer to each other by index. */
#ifndef RA_FUNCTION_FUNCTION_H
#define RA_FUNCTION_FUNCTION_H

#include "ra/function/vocabulary.h"
#include "ra/text.h"

static_assert(sizeof(struct ra_operand) == 16, "operands are scanned in the inner loop");

/* An op's operands lie in this order. A phi's inputs are sorted by the block that they come from.
 *
 *   defs       inputs                            clobbers     targets                      end
 *   | DEF ...  | USE UNDEF IMMEDIATE SYMBOL ...  | CLOBBER ...| TARGET OVERWRITE ... ...   |
 */
struct ra_op {
    uint32_t defs, inputs, clobbers, targets, end;
    ra_name name;
    uint32_t tag;
    uint8_t kind;        /* enum ra_op_kind */
    uint8_t flags;       /* enum ra_op_flag */
    bool is_constrained; /* some operand is tied, early or in a class */
};

struct ra_block {
    uint32_t first_op; /* RA_NONE for a number that was never started */
    uint32_t body;     /* its first op that is no phi */
    uint32_t end_op;
    uint32_t first_ordered; /* op, or RA_NONE */
    uint32_t jump;          /* the target operand of the jump that ends it, or RA_NONE */
    ra_name label;
    uint32_t edges_in;
};

struct ra_edge {
    uint32_t from, to; /* blocks */
    uint32_t op;
};

/* A virtual register or a slot. In a built function, the number in such a place's id is an index into `variables`. */
struct ra_variable {
    uint32_t id;     /* as the caller gave it */
    uint16_t size;   /* reaches the last byte that any operand names */
    bool is_unsized; /* some operand has size 0 */
};

struct ra_function {
    struct ra_vocabulary *vocabulary;
    struct ra_text name, file;
    uint32_t line;
    bool big_endian, finished;
    bool has_sized_variables;
    bool has_loose_constraints; /* some op that is not ordered is constrained */
    ra_describe_fn *describe;
    void *describe_context;

    RA_VEC(struct ra_op) ops;
    RA_VEC(struct ra_operand) operands;
    RA_VEC(struct ra_block) blocks; /* by number */
    ra_ids layout;                  /* block numbers in the order that they were started; the entry is first */
    RA_VEC(struct ra_edge) edges;
    RA_VEC(struct ra_variable) variables;
    RA_VEC(struct ra_place) preserved;

    ra_ids near_variables; /* 2 * number + is_slot -> variable */
    struct ra_index far_variables;
    enum ra_status status;
    struct ra_error error;
};

/* An unsized one fits the widest register, which the other side may declare after this function is finished. */
static inline uint16_t ra_variable_size(const struct ra_function *function, uint32_t index) {
    if (!function->has_sized_variables)
        return function->vocabulary->widest_register;
    struct ra_variable variable = function->variables.at[index];
    return (uint16_t)ra_max(variable.size, variable.is_unsized ? function->vocabulary->widest_register : 0);
}

static inline uint32_t ra_place_size(const struct ra_function *function, struct ra_place place) {
    return place.size ? place.size : ra_variable_size(function, ra_place_number(place));
}

/* Use number `n` of an op, or NULL. An undefined use counts; immediates and symbols do not. */
static inline const struct ra_operand *ra_nth_use(const struct ra_function *function, const struct ra_op *op,
                                                  uint32_t n) {
    for (uint32_t i = op->inputs; i < op->clobbers; i++) {
        const struct ra_operand *input = &function->operands.at[i];
        if ((input->kind == RA_OPERAND_USE || input->kind == RA_OPERAND_UNDEF) && n-- == 0)
            return input;
    }
    return nullptr;
}

/* Records the function's first failure. */
void ra_function_fail(struct ra_function *function, enum ra_status status, uint32_t line, const char *format, ...)
    RA_PRINTF(4, 5);

/* The input that a phi takes from a block, or NULL. */
const struct ra_operand *ra_phi_input(const struct ra_function *function, const struct ra_op *phi, uint32_t from_block);

#endif
