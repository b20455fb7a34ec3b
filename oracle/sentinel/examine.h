/* Finds out what is wrong with an op, or that nothing is. */
#ifndef ORACLE_SENTINEL_EXAMINE_H
#define ORACLE_SENTINEL_EXAMINE_H

#include "oracle/sentinel/probe.h"

/* Fills in the exam and reports each fault that it finds. `of` and `site` may be NULL. */
enum ra_status ra_examine(struct ra_exam *exam, struct ra_op_checker *checker, const void *op, const struct ra_case *of,
                          const struct ra_site *site, struct ra_report *report, struct ra_error *error);

/* Judges one more legal assignment, which was chosen to move `field`. */
void ra_exam_try(struct ra_exam *exam, const ra_reg *to, uint32_t field);

/* False, with the reason in the report, if the op was neither proved nor found at fault. */
bool ra_exam_conclude(const struct ra_exam *exam);

#endif
