/* Known gaps: findings that a project accepts for now, each pinned to its exact measured values.
 *
 *     ra_gaps_prepare(report);        before the checks
 *     ...                             any checks
 *     ra_gaps_apply(gaps, report);    once, on the results of the whole run
 */
#ifndef RACHECK_GAPS_H
#define RACHECK_GAPS_H

#include <racheck/report.h>

/* Read-only once loaded, so threads may share it. */
struct ra_gaps;

/* On failure `*gaps` is NULL. The error's line is in the gaps file, which its message does not name. */
RA_API enum ra_status ra_gaps_load(const char *path, struct ra_gaps **gaps, struct ra_error *error);
RA_API void ra_gaps_free(struct ra_gaps *gaps);

/* Makes the report remember what was judged, since only that can make a gap stale. */
RA_API void ra_gaps_prepare(struct ra_report *report);

/* Takes each accepted finding out of the report and counts it in known_gaps. A finding whose values differ from its
 * gap's becomes gap-changed, and a gap whose op or function was judged without it is added as gap-stale. */
RA_API enum ra_status ra_gaps_apply(const struct ra_gaps *gaps, struct ra_report *report);

/* Creates or updates the file, atomically, so that it accepts the findings of a report to which no gaps were applied.
 * Reasons, comments, and gaps whose op or function the report did not judge are kept. */
RA_API enum ra_status ra_gaps_write(const char *path, const struct ra_report *report, struct ra_error *error);

#endif
