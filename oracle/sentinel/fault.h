/* Turns a disagreement between the tables into a finding. */
#ifndef ORACLE_SENTINEL_FAULT_H
#define ORACLE_SENTINEL_FAULT_H

#include "oracle/sentinel/habits.h"
#include "ra/report.h"

/* What was seen that does not fit reg_effect's answer. */
enum ra_symptom {
    RA_RENAMED_AS_USE,
    RA_RENAMED_AS_DEF,
    RA_RENAMED_SOMEHOW,
    RA_NOT_RENAMED_IN_ROLE,
    RA_NOT_RENAMED,
    RA_NOT_A_FIELD,
    RA_ACCEPTED,
    RA_DECLINED_AS_RMW,
    /* Those from here on taint the whole op. */
    RA_IGNORED_BY_BOTH,
    RA_UNLISTED_MATTERS,
    RA_REPLACED,
    RA_ALTERED,
    RA_UNREADABLE,
    RA_DROPPED_LATER,
    RA_ADDED_LATER,
    RA_ROLE_CHANGED_LATER,
    RA_DECLINED,
    RA_DECLINED_BACK
};

struct ra_fault {
    enum ra_symptom symptom;
    const char *reg; /* NULL where no one register is at fault */
    uint32_t field;  /* its place in reg_effect's answer, from 1; 0 if it has none */
    unsigned flags;  /* what reg_effect says of it */

    const char *effect;   /* reg_effect's whole answer */
    const char *maps;     /* of the call that shows the fault; NULL if none does */
    uint32_t call_line;   /* where that call is recorded */
    const char *result;   /* NULL if it declined */
    const char *expected; /* may be NULL */
};

/* The symptom of a field whose implied habit is not among `habits`. `absent`: the op is known not to name it. */
enum ra_symptom ra_symptom_of(unsigned field_flags, unsigned habits, bool absent);

/* Whether it concerns one field alone, so that the op's other fields can still be judged. */
bool ra_symptom_is_local(enum ra_symptom symptom);

void ra_report_fault(struct ra_report *report, const struct ra_site *site, const struct ra_fault *fault);

#endif
