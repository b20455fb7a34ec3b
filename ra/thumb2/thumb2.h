/* The Thumb-2 backend's callbacks, apart from its two tables. Each is as racheck/backend.h describes it. */
#ifndef RA_THUMB2_THUMB2_H
#define RA_THUMB2_THUMB2_H

#include "ra/thumb2/op.h"

bool ra_thumb2_equal(void *context, const void *a, const void *b);
const char *ra_thumb2_opcode_name(void *context, uint32_t opcode);
enum ra_parsed ra_thumb2_parse(void *context, const char *text, size_t length, void *scratch, void **op,
                               struct ra_error *error);
size_t ra_thumb2_print(void *context, const void *op, char *text, size_t capacity);
size_t ra_thumb2_assembly(void *context, const void *op, char *text, size_t capacity);
size_t ra_thumb2_size(void *context, const void *op);
void ra_thumb2_flow(void *context, const void *op, struct ra_flow *flow);
bool ra_thumb2_catalogue(void *context, uint32_t index, struct ra_case *out);
void *ra_thumb2_build(void *context, const struct ra_case *of, void *scratch);

/* What op->is_far_jump should be, given the op's label. */
bool ra_thumb2_is_far_jump(const struct t2_op *op);
/* Whether the op takes the pc from the link register or from the top of the stack. */
bool ra_thumb2_returns(const struct t2_op *op);

#endif
