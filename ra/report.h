/* How oracles write to a report. Every string is copied. Allocation failure sticks: end with ra_report_status. */
#ifndef RA_REPORT_H
#define RA_REPORT_H

#include "ra/names.h"
#include "ra/text.h"

#include <racheck/report.h>

/* Something that an oracle judged: a function's name for the allocation oracle, an op's text for the others. */
struct ra_subject {
    enum ra_oracle oracle;
    const char *name;
};

struct ra_report {
    struct ra_counts counts; /* an op or function counts once, as unchecked if any oracle could not judge it */
    bool ran[RA_ORACLE_COUNT];
    const char *skipped[RA_ORACLE_COUNT]; /* why an oracle, or a part of it, did not run */
    RA_VEC(struct ra_finding) findings;   /* each owns its `notes` array */
    RA_VEC(struct ra_unchecked) unchecked;
    bool wants_subjects; /* set by whoever will apply known gaps, which go stale only for what was judged */
    RA_VEC(struct ra_subject) subjects;
    struct ra_names strings;
    struct ra_text scratch;
    bool failed;
};

/* The report's own copy, or NULL for NULL. Equal strings get equal pointers. */
const char *ra_report_keep(struct ra_report *report, const char *string);

/* Copies the finding, with any notes that it has. */
void ra_report_add(struct ra_report *report, const struct ra_finding *finding);
/* Adds a note to the latest finding. */
void ra_report_note(struct ra_report *report, const char *file, uint32_t line, const char *format, ...) RA_PRINTF(4, 5);
/* Keeps the findings for which `keep` is true, in order. It may edit them, with strings from ra_report_keep. */
void ra_report_filter(struct ra_report *report, bool (*keep)(void *context, struct ra_finding *finding), void *context);

/* Puts the findings, and what is unchecked, from these indices on in line order. Those of one line keep theirs. */
void ra_report_sort(struct ra_report *report, uint32_t first_finding, uint32_t first_unchecked);

/* Says why; the caller counts it. */
void ra_report_add_unchecked(struct ra_report *report, enum ra_oracle oracle, const struct ra_site *site,
                             const char *format, ...) RA_PRINTF(4, 5);
void ra_report_skip(struct ra_report *report, enum ra_oracle oracle, const char *reason);
/* Does nothing unless wants_subjects is set. */
void ra_report_add_subject(struct ra_report *report, enum ra_oracle oracle, const char *name);

/* Empties the report, but for wants_subjects. */
void ra_report_clear(struct ra_report *report);

static inline enum ra_status ra_report_status(const struct ra_report *report) {
    return report->failed ? RA_NO_MEMORY : RA_OK;
}

#endif
