/* Writes claims and rewrite records back, as the reader understood them. */
#ifndef RA_DUMP_PRINT_H
#define RA_DUMP_PRINT_H

#include "ra/dump/dump.h"
#include "ra/text.h"

/* Appends the names with commas between. */
void ra_dump_print_list(struct ra_text *text, const struct ra_dump *dump, struct ra_range list);
/* Appends ` // ra: ...` for an op that has claims. */
void ra_dump_print_claims(struct ra_text *text, const struct ra_dump *dump, const struct ra_dump_op *op);
/* Appends a line for each of its records. */
void ra_dump_print_rewrites(struct ra_text *text, const struct ra_dump *dump, const struct ra_dump_op *op);

#endif
