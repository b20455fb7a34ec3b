/* Writes functions in the generic dump format, so that the reader gives them back unchanged. */
#ifndef RA_GENERIC_PRINT_H
#define RA_GENERIC_PRINT_H

#include "ra/function/function.h"

void ra_print_place(struct ra_text *text, const struct ra_function *function, struct ra_place place);
void ra_print_label(struct ra_text *text, const struct ra_function *function, uint32_t block);
/* One line, without indent or newline. */
void ra_print_op(struct ra_text *text, const struct ra_function *function, const struct ra_op *op);
/* A whole dump: the target, the declarations that the function needs, and the function. */
void ra_print_dump(struct ra_text *text, const struct ra_function *function);

#endif
