/* What the checks of an experiment share: the machine, what has been seen of the op, and how two runs are compared. */
#ifndef ORACLE_EXECUTION_BENCH_H
#define ORACLE_EXECUTION_BENCH_H

#include "oracle/execution/experiment.h"
#include "oracle/execution/inputs.h"

enum { RA_STEP_LIMIT = 20000, RA_KEPT_TRIALS = 48 };

/* One run, from its inputs to all that it did. */
struct ra_trial {
    struct ra_sample in;
    struct ra_passage run;
    uint64_t loads, stores; /* digests; 0 for none */
    uint32_t revisits;      /* as in struct ra_memory */
    uint8_t out[RA_STATE_SIZE];
};

/* Sees the state before each instruction, and may change it. */
struct ra_observer {
    void (*step)(void *context, uint32_t offset, uint8_t *state);
    void *context;
};

/* What the runs of the first form have shown so far. */
struct ra_survey {
    bool falls_through; /* it has reached its own end, so any jump away is a side exit */
    bool calls, goes_on_after_call, stores;
    uint32_t most_steps;
    uint32_t completed;
    uint32_t faults;        /* or reasons to leave it unchecked */
    struct ra_mask changed; /* by some run */
    struct ra_mask results; /* the defs that it does write */
    uint32_t kept_count;    /* runs that completed, for other checks to repeat */
};

struct ra_bench {
    const struct ra_machine_type *type;
    struct ra_machine *machine;
    struct ra_spot stack_pointer;
    struct ra_memory memory;
    struct ra_inputs inputs;
    const struct ra_observer *observer;

    const struct ra_experiment *experiment;
    uint32_t form; /* the one that is loaded */
    struct ra_text *faults;
    struct ra_mask exempt; /* untracked and status registers */
    uint64_t steps;        /* spent on this experiment */
    struct ra_survey survey;
    struct ra_trial kept[RA_KEPT_TRIALS];
    struct ra_text scratch;
};

static inline const struct ra_claimed *ra_form_operands(const struct ra_bench *bench, uint32_t form) {
    return bench->experiment->operands + bench->experiment->forms[form].first_operand;
}

/* Whether the op itself, and not its callee, is claimed to have this role. */
static inline bool ra_claimed_is(const struct ra_claimed *operand, unsigned role) {
    return operand->flags & role && !(operand->flags & RA_BY_CONVENTION) && operand->place.size;
}

static inline bool ra_trial_completed(const struct ra_trial *trial) {
    return trial->run.ending == RA_ENDED || trial->run.ending == RA_LEFT;
}

/* Whether the op has run more than one instruction, besides any that the assembler put before it. */
static inline bool ra_bench_has_expansion(const struct ra_bench *bench) {
    const struct ra_form *form = bench->experiment->forms;
    return bench->survey.most_steps > (form->length > form->sizes.most ? 2U : 1U);
}

void ra_bench_load(struct ra_bench *bench, uint32_t form, bool moved);
/* Fills in the rest of a trial from its `in`. `observer` may be NULL. */
void ra_bench_run(struct ra_bench *bench, struct ra_trial *trial, const struct ra_observer *observer);

/* Adds the loaded form's operands that have one of these roles; for a write, with all that it may change. */
void ra_bench_mask(const struct ra_bench *bench, unsigned roles, struct ra_mask *mask);

/* Copies the bytes of `mask`. */
void ra_state_blend(const struct ra_bench *bench, uint8_t *to, const uint8_t *from, const struct ra_mask *mask);
/* The first byte that differs, among those that are in `mask` or else those that are not; or RA_NONE. */
uint32_t ra_state_difference(const struct ra_bench *bench, const uint8_t *a, const uint8_t *b,
                             const struct ra_mask *mask, bool in_mask);

/* How two runs differ besides their registers, such as "what it stores"; or NULL. A run that was cut off differs
 * from none. */
const char *ra_effects_differ(const struct ra_trial *a, const struct ra_trial *b);
/* Whether the defs of this run count. On a side exit, such as a failed bounds check, they need not be written. */
bool ra_trial_has_results(const struct ra_bench *bench, const struct ra_trial *trial);

/* The checks, in the order in which they run. */
void ra_check_roles(struct ra_bench *bench);
void ra_check_early_writes(struct ra_bench *bench);
void ra_check_assignments(struct ra_bench *bench);

/* Reports each register that a completed run changed outside `allowed`, and adds it there. */
void ra_check_writes(struct ra_bench *bench, const struct ra_trial *trial, struct ra_mask *allowed);
/* If the run stopped at an instruction that cannot be run, reports that and returns false. */
bool ra_check_runnable(struct ra_bench *bench, const struct ra_trial *trial);

#endif
