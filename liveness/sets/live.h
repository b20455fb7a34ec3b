/* Live sets over a function's control-flow graph, with overlapping registers. */
#ifndef RA_LIVENESS_SETS_LIVE_H
#define RA_LIVENESS_SETS_LIVE_H

#include "ra/text.h"

#include <racheck/code.h>

/* Appends the function's labels and ops, one a line, each op with the registers that are live after it. */
enum ra_status ra_print_liveness(struct ra_text *text, const struct ra_backend *backend, const struct ra_code *code,
                                 struct ra_error *error);

#endif
