/* Reaches the Thumb-2 backend as a user would, through the public interface. */
#ifndef TESTS_THUMB2_SUPPORT_H
#define TESTS_THUMB2_SUPPORT_H

#include <criterion/criterion.h>
#include <racheck/thumb2.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define THUMB2 ra_thumb2_backend()

/* Room for one op. */
struct op {
    alignas(max_align_t) unsigned char bytes[256];
};

struct line {
    char text[512];
};

enum ra_parsed try_parse(const char *text, size_t length, struct op *op, struct ra_error *error);
/* Fails the test if the text does not parse. */
struct op parsed(const char *text);
struct line printed(const void *op);
/* Fails the test unless the op's text parses back to an equal op. */
void assert_round_trip(const void *op);
/* Of a machine register, or of a virtual one such as %3. */
ra_reg register_named(const char *name);

#endif
