/* Turns runs into the evidence of a fault: names as the user would spell them, values, and the instruction to blame. */
#ifndef ORACLE_EXECUTION_WITNESS_H
#define ORACLE_EXECUTION_WITNESS_H

#include "oracle/execution/bench.h"

struct ra_named_spot {
    struct ra_spot place;
    char name[RA_MAX_PLACE_NAME];
};

/* The register that holds `byte`, named as the op's other registers are. If the byte was written, `trial` is the run
 * that wrote it, and the name covers what else that did to the register; else it is NULL. */
struct ra_named_spot ra_witness_name(const struct ra_bench *bench, uint32_t byte, const struct ra_trial *trial);
struct ra_named_spot ra_claimed_named(const struct ra_claimed *operand);

/* A fault of the loaded form, with no notes yet. `measured` is what a known gap pins; `reg` may be NULL. */
struct ra_breach ra_breach_new(const struct ra_bench *bench, enum ra_rule rule, const char *reg, const char *measured,
                               const char *format, ...) RA_PRINTF(5, 6);
/* Adds a note: `lead`, the uses as the run began, and the defs and clobbers as it ended, each with `also`, which may be
 * NULL. */
void ra_breach_show(struct ra_bench *bench, struct ra_breach *fault, const char *lead, const struct ra_trial *trial,
                    const struct ra_named_spot *also);
void ra_breach_commit(struct ra_bench *bench, const struct ra_breach *fault);

/* Says why the op cannot be judged. `offset` is of the instruction to blame, or RA_NONE. */
void ra_bench_give_up(struct ra_bench *bench, uint32_t offset, const char *reason);

/* The instruction after which `place` no longer holds its first value, and is not restored; else the last one. */
uint32_t ra_witness_writer(struct ra_bench *bench, const struct ra_trial *trial, struct ra_spot place);
/* The first instruction that does something different in two runs, outside `place`; else the last one. An observer may
 * act on the second run. */
uint32_t ra_witness_reader(struct ra_bench *bench, const struct ra_trial *a, const struct ra_trial *b,
                           struct ra_spot place, const struct ra_observer *on_b);

#endif
