/* Takes a mnemonic apart: `addseq.w` is a row's mnemonic, the `s`, a condition and a width. */
#ifndef RA_THUMB2_MNEMONIC_H
#define RA_THUMB2_MNEMONIC_H

#include "ra/thumb2/op.h"

struct t2_mnemonic {
    unsigned first_row, end_row; /* the rows that share it */
    uint8_t condition, width;
    bool sets_flags;
    uint8_t it_pattern; /* of `itte`: a 1, then for each letter after `it` a 0 for t or a 1 for e */
    char types[16];     /* what is left of the suffixes, in lower case */
};

/* False if no row has this mnemonic. */
bool ra_thumb2_split_mnemonic(const char *text, size_t length, struct t2_mnemonic *out);
/* Whether `types` suits the row of `op`, which takes the precision and the integer type from it. */
bool ra_thumb2_match_types(const char *types, struct t2_op *op, bool *precision_known);

#endif
