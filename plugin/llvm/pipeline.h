/* Decides what each probe in a pass pipeline does, from the passes around it.
 *
 * A stage is what lies between two probes and holds a pass that racheck checks. A chain is a run of stages with nothing
 * else between them that changes code. */
#ifndef MIR_PIPELINE_H
#define MIR_PIPELINE_H

#include <stddef.h>

struct mir_pass {
    const char *name; /* as llc's options spell it or, if they cannot, its title */
    bool is_probe;
    bool claims_no_change; /* it preserves every analysis */
};

struct mir_step {
    bool begins_chain, ends_stage, ends_chain, ends_function;
    unsigned needs;      /* unless 0, the enum mir_content without which the stage has nothing to work on */
    const char *pass;    /* that the stage is blamed on */
    const char *foreign; /* another pass in the stage that may change code, or NULL */
};

/* The passes after which a probe belongs. NULL past the last. */
const char *mir_anchor(size_t index);

struct mir_step mir_plan_step(const struct mir_pass *passes, size_t count, size_t probe);

#endif
