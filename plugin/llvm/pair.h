/* Hands two snapshots of one function to the allocation oracle. */
#ifndef MIR_PAIR_H
#define MIR_PAIR_H

#include "plugin/llvm/translate/translation.h"
#include "ra/report.h"

#include <racheck/allocation.h>

struct mir_side {
    struct mir_target *target;
    const struct mir_function *snapshot;
    struct ra_function *function;
    struct ra_text text;
};

/* Working memory for one target. A zeroed one with its target set is ready. */
struct mir_pair {
    struct mir_target *target;
    struct mir_side sides[2]; /* before and after; they hold the latest pair, if it could be translated */
    struct mir_translation translation;
    struct ra_prover *prover;
};

/* What may have run between the two snapshots, besides the passes whose rules are modelled. */
struct mir_doubts {
    const char *foreign_pass; /* or NULL */
    bool may_simplify;        /* copy propagation, in which a target may also simplify instructions */
};

/* Replaces what `report` held with the results for this one function. If what looks like a fault may be the work of
 * rules that are not modelled, the function is unchecked. */
enum ra_status mir_check_pair(struct mir_pair *pair, const struct mir_function *before,
                              const struct mir_function *after, struct mir_doubts doubts, struct ra_report *report);
/* Frees the target too. */
void mir_pair_free(struct mir_pair *pair);

/* Where an instruction is or, for RA_NONE, the function. */
struct ra_site mir_site(const struct mir_function *function, uint32_t instruction);

/* Counts the function as unchecked. */
void mir_leave_unchecked(struct ra_report *report, const struct ra_site *site, const char *reason);

#endif
