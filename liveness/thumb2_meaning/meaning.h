#ifndef RA_LIVENESS_THUMB2_MEANING_MEANING_H
#define RA_LIVENESS_THUMB2_MEANING_MEANING_H

#include "ra/thumb2/op.h"

#include <racheck/meaning.h>

/* The Thumb-2 backend's `meaning`. */
void ra_thumb2_meaning(void *context, const void *op, struct ra_meaning *meaning);

/* Its parts, each for an op whose condition has been taken off. */
void ra_thumb2_describe_moves(const struct t2_op *op, struct ra_meaning *meaning);
void ra_thumb2_describe_flags(const struct t2_op *op, struct ra_meaning *meaning);
void ra_thumb2_describe_condition(enum t2_condition condition, struct ra_meaning *meaning);

/* Whether its last operand is a number, and no symbol or register. */
static inline bool t2_has_number(const struct t2_op *op) {
    return op->mode == T2_MODE_CONSTANT && !op->symbol;
}

#endif
