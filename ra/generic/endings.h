/* An op with no defs and no targets is taken to end the function, though it may be a store that falls through. A wrong
 * guess would hide the code behind it from the oracles, so one that leaves the next block unreachable is refused. */
#ifndef RA_GENERIC_ENDINGS_H
#define RA_GENERIC_ENDINGS_H

#include "ra/function/function.h"

struct ra_guessed_ending {
    uint32_t op, block, next_block;
};

/* Whether the op is named like a way out of a function, which needs no mark. */
bool ra_is_named_like_exit(const struct ra_function *function, const struct ra_op *op);

/* Fails a finished function if one of the guesses strands a block. */
void ra_refuse_stranded_blocks(struct ra_function *function, const struct ra_guessed_ending *guesses, uint32_t count);

#endif
