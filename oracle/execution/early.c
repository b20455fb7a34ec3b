/* Finds early-clobber in an expansion that is known only by its bytes.
 *
 * An allocator may put a def that is not `early` in the register of any use. The bytes cannot be encoded again for that
 * assignment, but its effect can be produced: start the def with the use's value, and whenever an instruction changes
 * the def, copy it over the use. That is what one shared register would hold. If the results then differ from those of
 * the plain run, the use was read after the def was written, and it mattered.
 *
 * A register that is claimed as both read and written is left out. It may be one read-modify-write field, which shares
 * with nothing. */
#include "oracle/execution/witness.h"

enum { STEP_BUDGET = 400000 };

struct sharing {
    const struct ra_claimed *def, *use;
    struct ra_spot from, to; /* as much of each as the two can share */
    uint8_t last[RA_STATE_SIZE];
};

static void share(void *context, uint32_t, uint8_t *state) {
    struct sharing *sharing = context;
    struct ra_spot from = sharing->from;
    if (!ra_spot_differs(from, state, sharing->last))
        return;
    memcpy(sharing->last + from.offset, state + from.offset, from.size);
    memcpy(state + sharing->to.offset, state + from.offset, from.size);
}

static struct ra_observer start_sharing(struct sharing *sharing, const struct ra_trial *trial) {
    memcpy(sharing->last + sharing->from.offset, trial->in.state + sharing->from.offset, sharing->from.size);
    return (struct ra_observer){share, sharing};
}

static bool results_differ(const struct ra_bench *bench, const struct ra_trial *a, const struct ra_trial *b) {
    if (ra_effects_differ(a, b))
        return true;
    return ra_trial_has_results(bench, a) && ra_trial_has_results(bench, b) &&
           ra_state_difference(bench, a->out, b->out, &bench->survey.results, true) != RA_NONE;
}

static void report(struct ra_bench *bench, struct sharing *sharing, const struct ra_trial *apart,
                   const struct ra_trial *shared) {
    const char *def = sharing->def->name, *use = sharing->use->name;
    struct ra_breach fault =
        ra_breach_new(bench, RA_RULE_EARLY_CLOBBER, def, "writes early",
                      "the op writes %s before it last reads %s, but %s is not marked early", def, use, def);
    struct ra_observer observer = start_sharing(sharing, shared);
    fault.offset = ra_witness_reader(bench, apart, shared, sharing->to, &observer);
    ra_breach_show(bench, &fault, "from", apart, nullptr);
    ra_breach_show(bench, &fault, "were the two one register, then from", shared, nullptr);
    ra_breach_commit(bench, &fault);
}

static bool find_clash(struct ra_bench *bench, const struct ra_claimed *def, const struct ra_claimed *use) {
    struct sharing sharing = {.def = def, .use = use, .from = def->place, .to = use->place};
    sharing.from.size = sharing.to.size = (uint16_t)ra_min(def->place.reach, use->place.reach);
    uint64_t budget = bench->steps + STEP_BUDGET / bench->experiment->operand_count;
    struct ra_trial apart, shared;
    for (uint32_t i = 0; i < bench->survey.kept_count && bench->steps < budget; i++) {
        apart.in = bench->kept[i].in;
        memcpy(apart.in.state + sharing.from.offset, apart.in.state + sharing.to.offset, sharing.from.size);
        shared.in = apart.in;
        ra_bench_run(bench, &apart, nullptr);
        struct ra_observer observer = start_sharing(&sharing, &shared);
        ra_bench_run(bench, &shared, &observer);
        if (results_differ(bench, &apart, &shared)) {
            report(bench, &sharing, &apart, &shared);
            return true;
        }
    }
    return false;
}

static bool may_share(const struct ra_bench *bench, struct ra_spot def, struct ra_spot use) {
    enum ra_bank_kind kind = ra_bank_at(bench->type, def.offset)->kind;
    return kind == ra_bank_at(bench->type, use.offset)->kind && (kind == RA_BANK_INTEGER || kind == RA_BANK_VECTOR);
}

void ra_check_early_writes(struct ra_bench *bench) {
    const struct ra_survey *survey = &bench->survey;
    if (!ra_bench_has_expansion(bench) || survey->goes_on_after_call)
        return;
    struct ra_mask no_def = bench->exempt, no_use = survey->changed;
    ra_bench_mask(bench, RA_USE | RA_EARLY, &no_def);
    ra_bench_mask(bench, RA_DEF | RA_CLOBBER, &no_use);
    ra_state_blend(bench, no_use.at, bench->exempt.at, &bench->exempt);
    const struct ra_claimed *operands = ra_form_operands(bench, 0), *end = operands + bench->experiment->operand_count;
    for (const struct ra_claimed *def = operands; def < end; def++) {
        if (!ra_claimed_is(def, RA_DEF) || ra_mask_meets(&no_def, ra_spot_widened(def->place)))
            continue;
        for (const struct ra_claimed *use = operands; use < end; use++)
            if (ra_claimed_is(use, RA_USE) && !ra_mask_meets(&no_use, use->place) &&
                may_share(bench, def->place, use->place) && find_clash(bench, def, use))
                break;
        ra_mask_add(&no_def, def->place);
    }
}
