#ifndef RA_ORACLE_LOWERING_IDENTITY_H
#define RA_ORACLE_LOWERING_IDENTITY_H

#include "oracle/lowering/checker.h"

/* Names the op in the checker's view by all that it does apart from its registers and its place in the code.
 * The load of a plain number from a literal pool is turned, in the view, into a move of that constant. */
bool ra_identify(struct ra_code_checker *checker, struct ra_body *body, uint32_t step, ra_name *identity);

/* Appends an op's text with each of its registers and its target, and perhaps each number, as `_`. */
void ra_append_blanked(struct ra_text *out, const struct ra_backend *backend, const struct ra_effect *effect,
                       struct ra_view text, struct ra_view target, bool blanks_numbers);

#endif
