/* Writes functions in the generic dump format, so that the reader gives them back unchanged. */
#ifndef RA_GENERIC_PRINT_H
#define RA_GENERIC_PRINT_H

#include "ra/function/function.h"

/* Bare where the reader would take it so, and otherwise in quotes. */
void ra_print_word(struct ra_text *text, const char *word, size_t length);
void ra_print_quoted(struct ra_text *text, const char *word, size_t length);
void ra_print_name(struct ra_text *text, const struct ra_vocabulary *vocabulary, ra_name name);
void ra_print_place(struct ra_text *text, const struct ra_function *function, struct ra_place place);
void ra_print_label(struct ra_text *text, const struct ra_function *function, uint32_t block);
/* One line, without indent or newline. Whether the op returns is left out, as only its block can tell if that needs
 * saying. */
void ra_print_op(struct ra_text *text, const struct ra_function *function, const struct ra_op *op);
/* A whole dump: the target, the declarations that the function needs, and the function. */
void ra_print_dump(struct ra_text *text, const struct ra_function *function);

#endif
