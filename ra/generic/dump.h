/* Where the functions and declarations of a generic dump lie, so that each function can be read on its own. */
#ifndef RA_GENERIC_DUMP_H
#define RA_GENERIC_DUMP_H

#include "ra/generic/scanner.h"
#include "ra/names.h"

/* The name of the function that ops are in before any `.function`. */
#define RA_UNNAMED_FUNCTION "unnamed"

enum ra_generic_directive {
    RA_GENERIC_NO_DIRECTIVE,
    RA_GENERIC_TARGET,
    RA_GENERIC_FUNCTION,
    RA_GENERIC_STOP,
    RA_GENERIC_REGISTER,
    RA_GENERIC_CLASS,
    RA_GENERIC_CALLEE_SAVED,
    RA_GENERIC_ENDIAN
};

/* It points into the text, which must outlive it. Any number of threads may read from it. */
struct ra_generic_dump {
    const char *file;
    RA_VEC(struct ra_lines) functions; /* each from its `.function` line */
    struct ra_names names;             /* a function's name has the function's index */
    RA_VEC(struct ra_lines) declarations;
};

/* `dump` starts zeroed, and needs freeing whatever the result. */
enum ra_status ra_generic_index(struct ra_generic_dump *dump, const char *text, size_t length, const char *file,
                                struct ra_error *error);
void ra_generic_dump_free(struct ra_generic_dump *dump);

static inline uint32_t ra_generic_function_line(const struct ra_generic_dump *dump, uint32_t index) {
    return dump->functions.at[index].number + 1;
}

/* Takes the directive that starts the line, if one does. */
enum ra_generic_directive ra_scan_directive(struct ra_scanner *scanner);

#endif
