/* The sentinel oracle, for callers that run other oracles on the same op and so do the counting themselves. */
#ifndef ORACLE_SENTINEL_SENTINEL_H
#define ORACLE_SENTINEL_SENTINEL_H

#include "oracle/sentinel/catalogue.h"

#include <racheck/tables.h>

/* As ra_check_op, but counts nothing. `checked` is false if the op went into the report as unchecked. */
enum ra_status ra_sentinel_op(struct ra_op_checker *checker, const void *op, const void *key, size_t key_size,
                              const struct ra_site *site, struct ra_report *report, bool *checked,
                              struct ra_error *error);

/* Says in the summary what ops from a real program cannot show, as a symbol in their text may spell a register. */
void ra_sentinel_note_no_catalogue(struct ra_report *report);

/* What ra_check_tables does with each case; counts nothing. */
enum ra_status ra_sentinel_case(struct ra_op_checker *checker, const struct ra_visit *visit, struct ra_report *report,
                                bool *checked, struct ra_error *error);

/* ra_check_tables with more to do. Any member may be NULL. */
struct ra_tables_extras {
    const struct ra_watch *watch;
    /* Runs another oracle on each case, after the sentinel oracle. It clears `checked` if it cannot judge the op. */
    enum ra_status (*also)(void *context, const struct ra_visit *visit, bool *checked, struct ra_error *error);
    void *context;
};

enum ra_status ra_sentinel_tables(const struct ra_backend *backend, const struct ra_tables_extras *extras,
                                  struct ra_report *report, struct ra_error *error);

#endif
