/* Runs the sentinel oracle once for each shape of op: its text without registers and numbers, its roles, and which of
 * its fields hold one register. */
#ifndef RA_PLUGIN_HOOK_SHAPES_H
#define RA_PLUGIN_HOOK_SHAPES_H

#include "ra/report.h"

#include <racheck/code.h>
#include <racheck/tables.h>

/* Zeroed but for `backend`, it is empty. */
struct ra_shapes {
    const struct ra_backend *backend;
    struct ra_op_checker *checker;
    void *scratch;
    struct ra_names keys;
    ra_ids last_function; /* by key: the function that it was last reported in */
    uint32_t function;
    struct ra_text printed, shape, key;
    struct ra_effect effect;
};

/* Each shape goes into the report once between calls of this. */
void ra_shapes_begin_function(struct ra_shapes *shapes);
enum ra_status ra_shapes_check(struct ra_shapes *shapes, const struct ra_code *code, struct ra_report *report,
                               struct ra_error *error);
/* Leaves it empty. */
void ra_shapes_free(struct ra_shapes *shapes);

#endif
