/* Reads the functions of indexed generic dumps into one vocabulary. One thread at a time may use a reader. */
#ifndef RA_GENERIC_READER_H
#define RA_GENERIC_READER_H

#include "ra/function/function.h"
#include "ra/generic/dump.h"

struct ra_generic_reader;

/* NULL without memory. */
struct ra_generic_reader *ra_generic_reader_new(struct ra_vocabulary *vocabulary);
void ra_generic_reader_free(struct ra_generic_reader *reader);

/* Takes the declarations of all the dumps, which then hold for each. On failure `at_fault` is an index into `dumps`. */
enum ra_status ra_generic_declare(struct ra_generic_reader *reader, const struct ra_generic_dump *dumps, size_t count,
                                  size_t *at_fault, struct ra_error *error);

/* Builds and finishes the dump's function of this index. */
enum ra_status ra_generic_read(struct ra_generic_reader *reader, const struct ra_generic_dump *dump, uint32_t index,
                               struct ra_function *function, struct ra_error *error);

#endif
