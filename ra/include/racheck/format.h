/* A report as text, as the command prints it: `file:line: error: what is wrong [rule]`, then notes.
 *
 * Each call returns whole lines in a string that the caller frees, or NULL without memory. Control characters and
 * invalid UTF-8 in names and ops are written as \xNN, so the text is safe to show on a terminal. */
#ifndef RACHECK_FORMAT_H
#define RACHECK_FORMAT_H

#include <racheck/report.h>

/* NULL stands for a zeroed style: no colour and no limit. */
struct ra_style {
    bool colour;
    uint32_t limit; /* the most findings shown for a rule, and unchecked items for an oracle; the rest are counted */
};

/* The findings, what was left unchecked, and the summary. */
RA_API char *ra_format_report(const struct ra_report *report, const struct ra_style *style);

/* The same without the summary. */
RA_API char *ra_format_details(const struct ra_report *report, const struct ra_style *style);

RA_API char *ra_format_finding(const struct ra_finding *finding, const struct ra_style *style);

/* The totals, and the oracles that ran and did not. */
RA_API char *ra_format_summary(const struct ra_report *report, const struct ra_style *style);

#endif
