/* Finds out what is wrong with an op, or that nothing is. */
#ifndef ORACLE_SENTINEL_EXAMINE_H
#define ORACLE_SENTINEL_EXAMINE_H

#include "oracle/sentinel/probe.h"

/* Takes an exam with only its first part set, fills in the rest, and reports each fault. */
enum ra_status ra_examine(struct ra_exam *exam, struct ra_error *error);

/* Judges one more legal assignment, which was chosen to move `field`. */
void ra_exam_try(struct ra_exam *exam, const ra_reg *to, uint32_t field);

/* False, with the reason in the report, if the op was neither proved nor found at fault. */
bool ra_exam_conclude(const struct ra_exam *exam);

#endif
