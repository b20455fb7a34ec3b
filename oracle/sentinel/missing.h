/* Looks for registers that an op has and its effect lacks. Each search reports at most one. */
#ifndef ORACLE_SENTINEL_MISSING_H
#define ORACLE_SENTINEL_MISSING_H

#include "oracle/sentinel/probe.h"

/* By rewrite_op: a register that the effect does not list, but whose renaming makes a difference. */
void ra_seek_unlisted(struct ra_exam *exam);
/* By rewrite_op: the same for a listed register, in a role that it is not listed in. */
void ra_seek_unlisted_role(struct ra_exam *exam);
/* By the constructor: a register of the case. */
void ra_seek_in_case(struct ra_exam *exam);
/* By the printer. */
void ra_seek_in_text(struct ra_exam *exam);

/* Steps to the next question that moves a listed register only in roles in which no field holds it. `cursor` starts
 * at 0. */
bool ra_next_unlisted_role(const struct ra_exam *exam, uint32_t *cursor, struct ra_question *question);

/* Whether the printer shows that no operand is this field. */
bool ra_text_lacks_field(const struct ra_exam *exam, uint32_t field);

#endif
