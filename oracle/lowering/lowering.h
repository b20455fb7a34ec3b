/* What the command and the hook need of the lowering, beside ra_check_code. */
#ifndef RA_ORACLE_LOWERING_LOWERING_H
#define RA_ORACLE_LOWERING_LOWERING_H

#include <racheck/code.h>
#include <racheck/function.h>

/* Lowers one function by itself, as for its execution hash. Where it cannot be, `*function` is NULL and `error` holds
 * the reason and its line, with RA_OK. The function lasts until the checker is next used, and refers to `code`. */
enum ra_status ra_lower_code(struct ra_code_checker *checker, const struct ra_code *code,
                             const struct ra_function **function, struct ra_error *error);

/* ra_check_code in two halves. After the first, the ops of `before` are not looked at again, but its items are. */
enum ra_status ra_take_before(struct ra_code_checker *checker, const struct ra_code *before, struct ra_error *error);
enum ra_status ra_check_after(struct ra_code_checker *checker, const struct ra_code *after, struct ra_report *report,
                              struct ra_error *error);

/* The two functions that the latest ra_check_code judged. False if it could not lower them. */
bool ra_lowered_pair(const struct ra_code_checker *checker, const struct ra_function **before,
                     const struct ra_function **after);

#endif
