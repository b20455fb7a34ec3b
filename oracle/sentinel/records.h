/* Judges a backend's tables from recorded calls of its rewrite_op. */
#ifndef ORACLE_SENTINEL_RECORDS_H
#define ORACLE_SENTINEL_RECORDS_H

#include "ra/names.h"

#include <racheck/backend.h>
#include <racheck/report.h>

/* Registers as ids in the op's `names`, in the order written, repeats included. At most RA_MAX_FIELDS. */
struct ra_name_list {
    const uint32_t *at;
    uint32_t count;
};

/* A register that it leaves out stays. None is renamed twice. */
struct ra_recorded_map {
    const struct ra_rename *at;
    uint32_t count;
};

struct ra_recorded_effect {
    struct ra_name_list defs, uses, clobbers;
};

struct ra_recorded_call {
    uint32_t line;
    bool declined;
    struct ra_recorded_map defs, uses;
    struct ra_recorded_effect result;
};

struct ra_recorded_op {
    struct ra_site site; /* with the op's text */
    const struct ra_names *names;
    struct ra_recorded_effect effect;
    struct ra_name_list rmw, early;
    struct ra_name_list implicit;  /* those of `effect` that are no field of the op */
    struct ra_name_list untracked; /* of any length */
    const struct ra_recorded_call *calls;
    uint32_t call_count;
};

/* Counts nothing. `checked` is false if the op went into the report as unchecked. Fails only for want of memory. */
enum ra_status ra_sentinel_records(const struct ra_recorded_op *op, struct ra_report *report, bool *checked);

#endif
