#ifndef RA_REWRITE_THUMB2_REWRITE_OP_H
#define RA_REWRITE_THUMB2_REWRITE_OP_H

#include <racheck/backend.h>

void *ra_thumb2_rewrite_op(void *context, const void *op, const struct ra_map *uses, const struct ra_map *defs,
                           void *scratch);

#endif
