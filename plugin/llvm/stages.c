/* A chain is proved at one go, from its first snapshot to its last. Only if that fails is the first snapshot held
 * against each of the others, and the first stage to fail takes the blame. Besides being cheaper than a proof for each
 * stage, this keeps virtual registers on the before side, which say exactly which bytes matter. */
#include "plugin/llvm/stages.h"

#include "plugin/llvm/lanes.h"
#include "plugin/llvm/shapes.h"
#include "plugin/llvm/snapshots.h"
#include "plugin/llvm/translate/dialect.h"
#include "plugin/replay/replay.h"

#include <string.h>

struct link {
    struct mir_function snapshot;
    struct mir_step step;
};

struct checker {
    struct mir_pair pair;
    struct mir_shapes *shapes;
};

struct mir_stages {
    const char *file, *dump_folder;
    RA_VEC(struct checker *) checkers; /* one for each subtarget */
    RA_VEC(struct link) chain;
    uint32_t links_made; /* those past the count keep their memory for the next chain */
    const struct mir_live *live;
    uint32_t chains_begun;        /* in this function */
    struct mir_function original; /* during its second chain, the start of its first */
    struct ra_report *attempt;
};

struct mir_stages *mir_stages_new(const char *file, const char *dump_folder) {
    struct mir_stages *stages = calloc(1, sizeof *stages);
    if (!stages || !(stages->attempt = ra_report_new())) {
        free(stages);
        return nullptr;
    }
    stages->file = stages->original.file = file;
    stages->dump_folder = dump_folder;
    return stages;
}

static void free_checker(struct checker *checker) {
    if (!checker)
        return;
    mir_shapes_free(checker->shapes);
    mir_pair_free(&checker->pair);
    free(checker);
}

void mir_stages_free(struct mir_stages *stages) {
    if (!stages)
        return;
    for (uint32_t i = 0; i < stages->checkers.count; i++)
        free_checker(stages->checkers.at[i]);
    for (uint32_t i = 0; i < stages->links_made; i++)
        mir_function_free(&stages->chain.at[i].snapshot);
    mir_function_free(&stages->original);
    ra_vec_free(&stages->checkers);
    ra_vec_free(&stages->chain);
    ra_report_free(stages->attempt);
    free(stages);
}

static struct checker *checker_for(struct mir_stages *stages, const struct mir_live *live) {
    const void *subtarget = mir_subtarget_of(live);
    for (uint32_t i = 0; i < stages->checkers.count; i++)
        if (stages->checkers.at[i]->pair.target->subtarget == subtarget)
            return stages->checkers.at[i];
    struct checker *checker = calloc(1, sizeof *checker);
    if (checker && (checker->pair.target = mir_target_new(live)) &&
        (checker->shapes = mir_shapes_new(checker->pair.target)) && ra_vec_push(&stages->checkers, checker))
        return checker;
    free_checker(checker);
    return nullptr;
}

static bool add_link(struct mir_stages *stages, const struct mir_target *target, const struct mir_step *step) {
    if (!ra_vec_resize(&stages->chain, stages->chain.count + 1))
        return false;
    struct link *link = ra_vec_last(&stages->chain);
    if (stages->links_made < stages->chain.count) {
        *link = (struct link){.snapshot.file = stages->file};
        stages->links_made++;
    }
    link->step = *step;
    mir_capture(target->machine, stages->live, target->vocabulary, &link->snapshot);
    return true;
}

/* The first-class targets run no pass of their own within a stage, so there a stranger's pass gets no allowance. */
static enum ra_status check_up_to(struct mir_stages *stages, struct mir_pair *pair, uint32_t last) {
    struct mir_doubts doubts = {};
    for (uint32_t i = 1; i <= last; i++) {
        const struct mir_step *step = &stages->chain.at[i].step;
        if (step->foreign && !pair->target->dialect->family)
            doubts.foreign_pass = step->foreign;
        doubts.may_simplify |= strcmp(step->pass, "machine-cp") == 0;
    }
    return mir_check_pair(pair, &stages->chain.at[0].snapshot, &stages->chain.at[last].snapshot, doubts,
                          stages->attempt);
}

static bool blame(void *pass, struct ra_finding *finding) {
    finding->pass = pass;
    return true;
}

static bool is_unchecked(const struct ra_report *report) {
    for (uint32_t i = 0; i < report->unchecked.count; i++)
        if (report->unchecked.at[i].oracle == RA_ORACLE_ALLOCATION)
            return true;
    return false;
}

static bool shows_reordering(const struct ra_report *report) {
    for (uint32_t i = 0; i < report->findings.count; i++) {
        const struct ra_finding *finding = &report->findings.at[i];
        if (finding->rule == RA_RULE_CHANGED_CODE || (finding->reg && strcmp(finding->reg, MIR_MEMORY) == 0))
            return true;
    }
    return false;
}

/* The code from before the coalescer tells which lanes are spare, if the scheduler has kept its order. */
static enum ra_status appeal_to_original(struct mir_stages *stages, struct mir_pair *pair, bool *is_settled) {
    struct ra_report *attempt = stages->attempt;
    const struct mir_function *last = &ra_vec_last(&stages->chain)->snapshot;
    enum ra_status status =
        mir_check_pair(pair, &stages->original, last, (struct mir_doubts){.may_simplify = true}, attempt);
    if (status == RA_OK && shows_reordering(attempt))
        mir_doubt_lanes(last, attempt);
    *is_settled = !attempt->findings.count;
    return status;
}

static enum ra_status check_chain(struct mir_stages *stages, struct mir_pair *pair, struct ra_report *report,
                                  struct ra_error *error) {
    struct ra_report *attempt = stages->attempt;
    uint32_t last = stages->chain.count - 1;
    enum ra_status status = check_up_to(stages, pair, last);
    if (status == RA_OK && ra_report_verdict(attempt) == RA_CONSISTENT)
        return RA_OK;
    bool is_settled = last == 1;
    if (status == RA_OK && stages->chains_begun == 2 && mir_may_have_lost_spare_lanes(pair, attempt))
        status = appeal_to_original(stages, pair, &is_settled);
    uint32_t stage = 1;
    while (status == RA_OK && !is_settled && (status = check_up_to(stages, pair, stage)) == RA_OK &&
           !attempt->findings.count && stage < last)
        stage++;
    if (status != RA_OK)
        return ra_fail_memory(error);
    const struct mir_step *guilty = &stages->chain.at[stage].step;
    if (attempt->findings.count) {
        ra_report_filter(attempt, blame, (void *)ra_report_keep(attempt, guilty->pass));
        if (guilty->foreign)
            ra_report_note(attempt, nullptr, 0, "the pass `%s` also runs in this stage", guilty->foreign);
        if (stages->dump_folder)
            ra_save_pair(pair->sides[0].function, pair->sides[1].function, stages->dump_folder, guilty->pass, attempt);
    }
    if (!attempt->findings.count && is_unchecked(report))
        return RA_OK;
    attempt->counts = (struct ra_counts){};
    return ra_report_merge(report, attempt) == RA_OK ? RA_OK : ra_fail_memory(error);
}

static void count_function(struct ra_report *report, const char *name) {
    bool is_checked = !is_unchecked(report);
    report->ran[RA_ORACLE_ALLOCATION] = true;
    report->counts.functions_checked = is_checked;
    report->counts.functions_unchecked = !is_checked;
    if (is_checked)
        ra_report_add_subject(report, RA_ORACLE_ALLOCATION, name);
}

enum ra_status mir_take_step(struct mir_stages *stages, const struct mir_step *step, const struct mir_live *live,
                             struct ra_report *report, struct ra_error *error) {
    if (step->begins_chain) {
        if (++stages->chains_begun == 2) {
            struct mir_function spare = stages->original;
            stages->original = stages->chain.at[0].snapshot;
            stages->chain.at[0].snapshot = spare;
        }
        stages->chain.count = 0;
        stages->live = live;
    } else if (!step->ends_stage || stages->live != live) {
        return RA_OK;
    }
    struct checker *checker = checker_for(stages, live);
    if (!checker)
        return ra_fail_memory(error);
    bool is_idle =
        step->needs && stages->chain.count > 1 && !(ra_vec_last(&stages->chain)->snapshot.contents & step->needs);
    if (!is_idle && !add_link(stages, checker->pair.target, step))
        return ra_fail_memory(error);
    const struct mir_function *snapshot = &ra_vec_last(&stages->chain)->snapshot;
    enum ra_status status = RA_OK;
    if ((step->begins_chain && stages->chains_begun == 1) || step->ends_function)
        status = mir_check_shapes(checker->shapes, snapshot, report, error);

    /* Such is RISC-V's allocation of vectors, in code that has none. The last chain also judges constraints. */
    if (status == RA_OK && step->ends_chain &&
        (step->ends_function || !mir_is_unchanged(&stages->chain.at[0].snapshot, snapshot)))
        status = check_chain(stages, &checker->pair, report, error);
    if (step->ends_function) {
        count_function(report, snapshot->name);
        stages->chains_begun = 0;
    }
    return status;
}
