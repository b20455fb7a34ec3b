/* The sentinel oracle: do a backend's reg_effect and rewrite_op agree?
 *
 * Each call adds to `report`. A status other than RA_OK means that the work could not be finished; what the work
 * found is in ra_report_verdict. */
#ifndef RACHECK_TABLES_H
#define RACHECK_TABLES_H

#include <racheck/backend.h>
#include <racheck/report.h>

/* Checks every case of the catalogue, with each field on each of its registers and each legal pair of fields on one.
 * Needs `catalogue` and `build`. */
RA_API enum ra_status ra_check_tables(const struct ra_backend *backend, struct ra_report *report,
                                      struct ra_error *error);

/* Checks an array of `count` ops that lie `stride` bytes apart. Needs only the two tables.
 * A stride of 0 means an array of pointers to ops. */
RA_API enum ra_status ra_check_ops(const struct ra_backend *backend, const void *ops, size_t count, size_t stride,
                                   struct ra_report *report, struct ra_error *error);

/* Checks ops one by one, and remembers them. One thread at a time may use a checker. */
struct ra_op_checker;

/* `backend` must outlive the checker. */
RA_API enum ra_status ra_op_checker_new(const struct ra_backend *backend, struct ra_op_checker **checker,
                                        struct ra_error *error);
RA_API void ra_op_checker_free(struct ra_op_checker *checker);

/* Checks and counts one op. `site` may be NULL, and so may its `op`, which is then printed when it is needed.
 *
 * Once an op has passed, others with an equal key are only counted; each repeat of one that did not is reported at its
 * own site. A key is any bytes, such as the op's text or its shape; give a checker one kind. With a NULL key, a backend
 * with RA_BACKEND_FLAT_OPS is keyed by the op's bytes, and any other is checked each time. */
RA_API enum ra_status ra_check_op(struct ra_op_checker *checker, const void *op, const void *key, size_t key_size,
                                  const struct ra_site *site, struct ra_report *report, struct ra_error *error);

/* Only the survivor and RMW checks, with nothing remembered: every rule that needs no more than the two tables.
 * The report names the rest as skipped. */
RA_API enum ra_status ra_check_op_roles(struct ra_op_checker *checker, const void *op, const struct ra_site *site,
                                        struct ra_report *report, struct ra_error *error);

#endif
