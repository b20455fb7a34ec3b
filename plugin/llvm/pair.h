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

/* Replaces what `report` held with the results for this one function. `doubt`, unless it is NULL, is a reason why what
 * looks like a fault may be none: the function is then unchecked. */
enum ra_status mir_check_pair(struct mir_pair *pair, const struct mir_function *before,
                              const struct mir_function *after, const char *doubt, struct ra_report *report);
/* Frees the target too. */
void mir_pair_free(struct mir_pair *pair);

/* Where an instruction is or, for RA_NONE, the function. */
struct ra_site mir_site(const struct mir_function *function, uint32_t instruction);

/* Counts the function as unchecked. */
void mir_leave_unchecked(struct ra_report *report, const struct ra_site *site, const char *reason);

void mir_function_free(struct mir_function *function);

#endif
