/* What main can be asked to do. Each adds to run->report or run->out. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/listing.h"
#include "oracle/sentinel/sentinel.h"

/* check.c */
enum ra_status command_check(struct run *run);
enum ra_status command_tables(struct run *run);

/* print.c */
enum ra_status command_print(struct run *run);

/* summary.c */
enum ra_status command_summary(struct run *run);

/* explain.c */
enum ra_status command_explain(struct run *run);

/* alloc.c. It hands two MIR files to llvm_check_mir. */
enum ra_status command_alloc(struct run *run);

/* hash.c. What cannot be hashed goes into the report as unchecked, which main shows on standard error, with status 3.
 */
enum ra_status command_hash(struct run *run);

/* execute.c: the execution and size oracles. They count nothing in a listing: they clear checked[i] for each of
 * dump.ops that they cannot judge. They run on the claims lines, and with --execute on the other ops that listing_op
 * gives. The listing has a target. */
enum ra_status execute_listing(struct run *run, const struct listing *listing, bool *checked);
/* ra_sentinel_tables with those oracles beside it. */
enum ra_status execute_tables(struct run *run, const struct ra_backend *backend, const struct ra_watch *watch);

/* llvm.c. One thread at a time calls these. */
enum ra_status llvm_check_ir(struct run *run, const struct input *input);
enum ra_status llvm_check_mir(struct run *run, const struct input *before, const struct input *after);

#endif
