/* Functions to and from the text of the generic dump format. */
#ifndef RACHECK_GENERIC_H
#define RACHECK_GENERIC_H

#include <racheck/function.h>

/* Reads a dump of exactly one function, and finishes it. Registers and classes go into the function's vocabulary;
 * `.endian` and `.callee_saved` apply to this text alone. `file`, which may be NULL, is the name that findings give. */
RA_API enum ra_status ra_read_function(struct ra_function *function, const char *text, size_t length, const char *file,
                                       struct ra_error *error);

/* Any status but RA_OK stops the reading, and is returned. */
typedef enum ra_status ra_visit_function_fn(void *context, const char *name, const struct ra_function *function);

/* Reads each function of a dump in turn into `function`, and passes it to `visit`. */
RA_API enum ra_status ra_read_functions(struct ra_function *function, const char *text, size_t length, const char *file,
                                        ra_visit_function_fn *visit, void *context, struct ra_error *error);

/* A dump that reads back as this finished function. The caller passes it to free(). NULL without memory. */
RA_API char *ra_function_text(const struct ra_function *function);

#endif
