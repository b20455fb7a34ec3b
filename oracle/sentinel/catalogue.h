/* Walks a backend's catalogue, and refuses one that makes no sense. */
#ifndef ORACLE_SENTINEL_CATALOGUE_H
#define ORACLE_SENTINEL_CATALOGUE_H

#include "ra/backend.h"

enum { RA_MAX_CASES = 1 << 20 };

/* Told what the backend's callbacks are about to be given, so that a crash can be pinned on it. `what` is
 * "case 12 (add)" until the op has been built and printed, then the op's text; it is valid until the next call. */
struct ra_watch {
    void (*now)(void *context, uint32_t done, uint32_t total, const char *what);
    void *context;
};

struct ra_visit {
    uint32_t index;
    const struct ra_case *of;
    const void *op;
    const char *text; /* as printed; "case 12 (add)" without a printer */
};

typedef enum ra_status ra_visit_case(void *context, const struct ra_visit *visit, struct ra_error *error);

/* Builds each case in turn, and stops at the first visit that fails. `watch` may be NULL. */
enum ra_status ra_catalogue_walk(const struct ra_backend *backend, const struct ra_watch *watch, ra_visit_case *visit,
                                 void *context, struct ra_error *error);

/* Appends the opcode's name, or "opcode 7". */
void ra_opcode_print(const struct ra_backend *backend, uint32_t opcode, struct ra_text *text);

/* The case with the register of each field of `effect`, which is the case's own, replaced by to[field]. */
struct ra_case ra_case_assigned(const struct ra_case *of, const struct ra_effect *effect, const ra_reg *to);

/* Calls `build` on a zeroed `scratch`. NULL if it refuses. */
void *ra_case_build(const struct ra_backend *backend, const struct ra_case *of, void *scratch);

#endif
