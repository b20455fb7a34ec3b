/* Holds an op's defs, uses and clobbers against its runs.
 *
 * Every fault here is shown by runs, so none rests on a model of the ISA:
 *   - A run ends with a register changed that is no def or clobber. The op wrote it: hidden-write. A register that is
 *     saved and restored ends unchanged.
 *   - Two runs start the same but for one register that is no use, and their results differ. The op read it:
 *     hidden-read. Results are the defs, the stores, the addresses loaded, and where control goes. A def that is only
 *     partly or sometimes written differs by its own old value, so it is caught in the same way.
 *   - No run changes a def, though its old value is drawn independently of every use: unwritten-def. A def that is
 *     also a use is spared, since `mov r0, r0` cannot be told from an op that leaves r0 alone, and harms nothing.
 * The converse holds only as far as the sampling reaches.
 *
 * A pair of runs varies all the unclaimed registers at once. Only when it differs are they varied one at a time. */
#include "oracle/execution/witness.h"

enum {
    SURVEY_TRIALS = 48,
    PAIRS_FOR_AN_INSTRUCTION = 160,
    PAIRS_FOR_AN_EXPANSION = 1200,
    FEWEST_COMPLETED = 12,
    ENDLESS_RUNS_PER_STYLE = 4,
    STEP_BUDGET = 1000000
};

struct roles {
    struct ra_bench *bench;
    struct ra_mask writable; /* what is claimed, exempt or already reported */
    struct ra_mask readable; /* likewise */
    struct ra_mask verdict;  /* the flags, where they are all that the op produces */
    uint32_t usual_revisits;
    uint32_t endless[RA_STYLE_COUNT];
    uint32_t drawn, trap_offset;
    bool stopped;
};

/* What a fault at `byte` accounts for. The rest of a register is part of it, unless that has a name of its own. */
static struct ra_spot extent(const struct ra_bench *bench, struct ra_spot named, uint32_t byte) {
    return ra_spot_is_tile(bench->type, named) ? named : ra_register_at(bench->type, byte);
}

void ra_check_writes(struct ra_bench *bench, const struct ra_trial *trial, struct ra_mask *allowed) {
    for (uint32_t byte; (byte = ra_state_difference(bench, trial->in.state, trial->out, allowed, false)) != RA_NONE;) {
        struct ra_named_spot reg = ra_witness_name(bench, byte, trial);
        struct ra_breach fault = ra_breach_new(bench, RA_RULE_HIDDEN_WRITE, reg.name, "writes",
                                               "the op writes %s, which is neither a def nor a clobber", reg.name);
        fault.offset = ra_witness_writer(bench, trial, ra_spot_widened(reg.place));
        ra_breach_show(bench, &fault, "from", trial, &reg);
        ra_breach_commit(bench, &fault);
        ra_mask_add(allowed, extent(bench, reg.place, byte));
    }
}

bool ra_check_runnable(struct ra_bench *bench, const struct ra_trial *trial) {
    enum ra_ending ending = trial->run.ending;
    if (ending == RA_REFUSED) {
        ra_bench_give_up(bench, trial->run.offset, trial->run.refusal);
    } else if (ending == RA_UNDEFINED || ending == RA_TRUNCATED) {
        struct ra_breach fault =
            ra_breach_new(bench, RA_RULE_BAD_ENCODING, nullptr, "no instruction", "the op's bytes %s",
                          ending == RA_TRUNCATED ? "end inside an instruction" : "are not an instruction");
        fault.undefined = ending == RA_UNDEFINED;
        fault.offset = trial->run.offset;
        ra_breach_commit(bench, &fault);
    }
    return ending < RA_UNDEFINED;
}

static void note_changes(struct ra_bench *bench, const struct ra_trial *trial) {
    struct ra_survey *survey = &bench->survey;
    if (ra_state_difference(bench, trial->in.state, trial->out, &survey->changed, false) == RA_NONE)
        return;
    for (uint32_t at = 0; at < bench->type->state_size; at++)
        survey->changed.at[at] |= trial->in.state[at] != trial->out[at] ? 0xff : 0;
    const struct ra_claimed *operands = ra_form_operands(bench, 0);
    for (uint32_t i = 0; i < bench->experiment->operand_count; i++)
        if (ra_claimed_is(&operands[i], RA_DEF) && ra_mask_meets(&survey->changed, operands[i].place))
            ra_mask_add(&survey->results, operands[i].place);
}

/* Whether two pointers that happen to be close made the op trample on what it had saved. */
static bool is_tangled(struct roles *roles, const struct ra_trial *trial) {
    if (trial->in.style == RA_STYLE_NOISE || trial->in.style == RA_STYLE_ADDRESSES)
        roles->usual_revisits = ra_max(roles->usual_revisits, trial->revisits);
    return roles->usual_revisits && trial->revisits > roles->usual_revisits;
}

/* Runs a trial, checks its writes and learns from it. False if it shows nothing. */
static bool observe(struct roles *roles, struct ra_trial *trial) {
    struct ra_bench *bench = roles->bench;
    struct ra_survey *survey = &bench->survey;
    ra_bench_run(bench, trial, nullptr);
    roles->stopped = !ra_check_runnable(bench, trial);
    roles->endless[trial->in.style] += trial->run.ending == RA_TOO_LONG;
    if (trial->run.ending == RA_TRAPPED)
        roles->trap_offset = trial->run.offset;
    if (!ra_trial_completed(trial))
        return trial->run.ending == RA_TRAPPED;
    if (is_tangled(roles, trial))
        return false;
    survey->completed++;
    survey->falls_through |= trial->run.ending == RA_ENDED;
    survey->calls |= trial->run.called;
    survey->goes_on_after_call |= trial->run.went_on;
    survey->stores |= trial->stores != 0;
    survey->most_steps = ra_max(survey->most_steps, trial->run.steps);
    note_changes(bench, trial);
    ra_check_writes(bench, trial, &roles->writable);
    return true;
}

/* Takes the styles in turn, but for those that keep the op looping. False when it is time to stop. */
static bool draw(struct roles *roles, struct ra_sample *sample) {
    for (unsigned tries = 0; tries < RA_STYLE_COUNT && !roles->stopped; tries++) {
        enum ra_input_style style = roles->drawn++ % RA_STYLE_COUNT;
        if (roles->endless[style] < ENDLESS_RUNS_PER_STYLE * (style == RA_STYLE_SMALL ? 8U : 1U)) {
            ra_inputs_draw(&roles->bench->inputs, style, sample);
            return true;
        }
    }
    return false;
}

static void keep(struct ra_bench *bench, const struct ra_trial *trial) {
    if (ra_trial_completed(trial) && bench->survey.kept_count < RA_KEPT_TRIALS)
        bench->kept[bench->survey.kept_count++] = *trial;
}

/* One instruction has no path that only some constant opens. An op that has yet to complete may have anything. */
static bool is_simple(const struct ra_bench *bench) {
    return bench->survey.completed && !ra_bench_has_expansion(bench);
}

static void learn_immediates(struct ra_bench *bench) {
    const uint64_t *values = nullptr;
    if (is_simple(bench))
        return;
    for (uint32_t count = bench->type->constants(bench->machine, &values); count--;)
        ra_inputs_learn(&bench->inputs, values[count]);
}

static void learn_registers(void *context, uint32_t, uint8_t *state) {
    struct ra_bench *bench = context;
    for (const struct ra_bank *bank = bench->type->banks; bank < bench->type->banks + bench->type->bank_count; bank++)
        for (size_t i = 0; bank->kind == RA_BANK_INTEGER && i < bank->count; i++)
            ra_inputs_learn(&bench->inputs, ra_bytes_get(state + bank->offset + i * bank->stride, bank->size));
}

/* From registers that all hold zero, what an expansion computes is its constants. */
static void learn_built_constants(struct ra_bench *bench) {
    struct ra_trial trial = {};
    bench->type->settle(trial.in.state);
    ra_bench_run(bench, &trial, &(struct ra_observer){learn_registers, bench});
}

static void survey(struct roles *roles) {
    struct ra_bench *bench = roles->bench;
    struct ra_trial trial;
    for (unsigned i = 0; i < SURVEY_TRIALS && draw(roles, &trial.in); i++) {
        if (observe(roles, &trial) && i < SURVEY_TRIALS / 2)
            keep(bench, &trial);
        if (i % RA_STYLE_COUNT == 0)
            learn_immediates(bench);
    }
    if (!is_simple(bench) && !roles->stopped)
        learn_built_constants(bench);
}

/* A comparison has no def if the flags are untracked or a clobber, yet they are what it is for. */
static void choose_verdict(struct roles *roles) {
    struct ra_bench *bench = roles->bench;
    struct ra_mask defs = {};
    ra_bench_mask(bench, RA_DEF, &defs);
    if (bench->survey.stores || ra_mask_meets(&defs, (struct ra_spot){.size = RA_STATE_SIZE}))
        return;
    ra_mask_add_kind(&roles->verdict, bench->type, RA_BANK_FLAGS);
    ra_mask_add_kind(&roles->verdict, bench->type, RA_BANK_STATUS);
    ra_bench_mask(bench, RA_CLOBBER, &roles->readable);
}

/* The first byte of `mask` that both runs changed, to different values. */
static uint32_t written_differently(const struct ra_bench *bench, const struct ra_trial *a, const struct ra_trial *b,
                                    const struct ra_mask *mask) {
    uint32_t at = ra_state_difference(bench, a->out, b->out, mask, true);
    for (; at < bench->type->state_size; at++)
        if (mask->at[at] && a->out[at] != b->out[at] && a->out[at] != a->in.state[at] && b->out[at] != b->in.state[at])
            return at;
    return RA_NONE;
}

/* Where the flags began the same, any difference in them is the op's doing. */
static uint32_t differing_verdict(const struct roles *roles, const struct ra_trial *a, const struct ra_trial *b) {
    uint32_t at = ra_state_difference(roles->bench, a->out, b->out, &roles->verdict, true);
    for (; at < roles->bench->type->state_size; at++)
        if (roles->verdict.at[at] && a->out[at] != b->out[at] && a->in.state[at] == b->in.state[at])
            return at;
    return RA_NONE;
}

/* The first byte of the results that differs, or RA_NONE. */
static uint32_t differing_result(const struct roles *roles, const struct ra_trial *a, const struct ra_trial *b) {
    const struct ra_bench *bench = roles->bench;
    if (!ra_trial_completed(a) || !ra_trial_completed(b))
        return RA_NONE;
    uint32_t byte = ra_trial_has_results(bench, a) && ra_trial_has_results(bench, b)
                        ? ra_state_difference(bench, a->out, b->out, &bench->survey.results, true)
                        : written_differently(bench, a, b, &bench->survey.results);
    return byte != RA_NONE ? byte : differing_verdict(roles, a, b);
}

static bool differ(const struct roles *roles, const struct ra_trial *a, const struct ra_trial *b) {
    return ra_effects_differ(a, b) || differing_result(roles, a, b) != RA_NONE;
}

static struct ra_breach describe_read(const struct roles *roles, const struct ra_trial *a, const struct ra_trial *b,
                                      const struct ra_named_spot *reg) {
    const struct ra_bench *bench = roles->bench;
    uint32_t byte = differing_result(roles, a, b);
    if (byte != RA_NONE && ra_spot_holds(reg->place, byte) && a->out[byte] == a->in.state[byte] &&
        b->out[byte] == b->in.state[byte])
        return ra_breach_new(bench, RA_RULE_HIDDEN_READ, reg->name, "reads",
                             "the op can keep some or all of the old value of %s, which is a def but not a use",
                             reg->name);
    struct ra_named_spot result = byte == RA_NONE ? *reg : ra_witness_name(bench, byte, nullptr);
    return ra_breach_new(
        bench, RA_RULE_HIDDEN_READ, reg->name, "reads", "the op reads %s, which is not a use: it changes %s%s",
        reg->name, byte == RA_NONE ? ra_effects_differ(a, b) : "the result in ", byte == RA_NONE ? "" : result.name);
}

static bool repeats(struct roles *roles, const struct ra_trial *trial) {
    struct ra_trial again = {.in = trial->in};
    ra_bench_run(roles->bench, &again, nullptr);
    return !differ(roles, trial, &again);
}

/* `a` and `b` start the same but for `byte`. */
static void report_read(struct roles *roles, const struct ra_trial *a, const struct ra_trial *b, uint32_t byte) {
    struct ra_bench *bench = roles->bench;
    roles->stopped = !repeats(roles, a) || !repeats(roles, b);
    if (roles->stopped) {
        ra_bench_give_up(bench, RA_NONE, "its results differ between runs from the same inputs");
        return;
    }
    struct ra_named_spot reg = ra_witness_name(bench, byte, nullptr);
    struct ra_breach fault = describe_read(roles, a, b, &reg);
    fault.offset = ra_witness_reader(bench, a, b, reg.place, nullptr);
    ra_breach_show(bench, &fault, "from", a, &reg);
    ra_breach_show(bench, &fault, "but from", b, &reg);
    ra_breach_commit(bench, &fault);
    ra_mask_add(&roles->readable, extent(bench, reg.place, byte));
}

/* Runs `here` with `step` taken from `to`. If that changes nothing, moves `here` there and returns false. */
static bool step_matters(struct roles *roles, struct ra_trial *here, const struct ra_sample *to, struct ra_spot step,
                         struct ra_trial *next) {
    if (!ra_spot_differs(step, here->in.state, to->state))
        return false;
    next->in = here->in;
    memcpy(next->in.state + step.offset, to->state + step.offset, step.size);
    ra_bench_run(roles->bench, next, nullptr);
    if (differ(roles, here, next) && !is_tangled(roles, next))
        return true;
    *here = *next;
    return false;
}

/* Walks from one run's inputs to another's, a register at a time. The two ends differ, so some step does. Within that
 * register it goes down a byte at a time, since the highest byte that is read decides what to call it. */
static void find_read(struct roles *roles, const struct ra_trial *from, const struct ra_sample *to) {
    struct ra_bench *bench = roles->bench;
    struct ra_trial here = *from, next;
    for (uint32_t byte;
         (byte = ra_state_difference(bench, here.in.state, to->state, &roles->readable, false)) != RA_NONE;) {
        struct ra_spot whole = ra_register_at(bench->type, byte);
        if (!step_matters(roles, &here, to, whole, &next))
            continue;
        for (uint16_t at = (uint16_t)(whole.offset + whole.size); at-- > whole.offset;) {
            if (step_matters(roles, &here, to, (struct ra_spot){.offset = at, .size = 1}, &next)) {
                report_read(roles, &here, &next, at);
                return;
            }
        }
    }
}

static void try_pairs(struct roles *roles) {
    struct ra_bench *bench = roles->bench;
    struct ra_trial a, b;
    for (unsigned i = 0; bench->steps < STEP_BUDGET || i < SURVEY_TRIALS; i++) {
        if (i >= (is_simple(bench) ? PAIRS_FOR_AN_INSTRUCTION : PAIRS_FOR_AN_EXPANSION) || !draw(roles, &a.in))
            return;
        if (i % 64 == 0)
            learn_immediates(bench);
        if (!observe(roles, &a))
            continue;
        keep(bench, &a);
        ra_inputs_draw(&bench->inputs, a.in.style, &b.in);
        b.in.memory = a.in.memory;
        ra_state_blend(bench, b.in.state, a.in.state, &roles->readable);
        /* After a call, registers would hold the callee's values, so it is not known what is an input. */
        if (observe(roles, &b) && !bench->survey.goes_on_after_call && differ(roles, &a, &b))
            find_read(roles, &a, &b.in);
    }
}

static bool is_used(const struct ra_bench *bench, struct ra_spot place) {
    const struct ra_claimed *operands = ra_form_operands(bench, 0);
    struct ra_mask used = bench->exempt;
    for (uint32_t i = 0; i < bench->experiment->operand_count; i++)
        if (ra_claimed_is(&operands[i], RA_USE))
            ra_mask_add(&used, operands[i].place);
    return ra_mask_covers(&used, place);
}

static void check_defs(struct ra_bench *bench) {
    const struct ra_claimed *operands = ra_form_operands(bench, 0);
    struct ra_mask settled = bench->survey.changed;
    for (const struct ra_claimed *def = operands; def < operands + bench->experiment->operand_count; def++) {
        if (!ra_claimed_is(def, RA_DEF) || ra_mask_meets(&settled, def->place) || is_used(bench, def->place))
            continue;
        if (bench->survey.calls && bench->experiment->is_claim) {
            ra_bench_give_up(bench, RA_NONE, "a def is left to the code that it calls");
            return;
        }
        struct ra_breach fault = ra_breach_new(bench, RA_RULE_UNWRITTEN_DEF, def->name, "never writes",
                                               "the op never writes its def %s", def->name);
        fault.offset = bench->kept[0].run.offset;
        struct ra_named_spot reg = ra_claimed_named(def);
        ra_breach_show(bench, &fault, "from", &bench->kept[0], &reg);
        ra_breach_commit(bench, &fault);
        ra_mask_add(&settled, def->place);
    }
}

static void conclude(const struct roles *roles) {
    struct ra_bench *bench = roles->bench;
    uint32_t endless = 0;
    for (unsigned style = 0; style < RA_STYLE_COUNT; style++)
        endless += roles->endless[style];
    if (bench->survey.completed < FEWEST_COMPLETED || !bench->survey.kept_count)
        ra_bench_give_up(bench, endless ? RA_NONE : roles->trap_offset,
                         endless ? "it does not end within the step limit" : "it traps on nearly every input");
    else if (bench->survey.goes_on_after_call)
        ra_bench_give_up(bench, RA_NONE, "it goes on after a call to code outside it");
    else
        check_defs(bench);
}

void ra_check_roles(struct ra_bench *bench) {
    struct roles roles = {.bench = bench, .writable = bench->exempt, .readable = bench->exempt, .trap_offset = RA_NONE};
    ra_bench_mask(bench, RA_DEF | RA_CLOBBER, &roles.writable);
    ra_bench_mask(bench, RA_USE, &roles.readable);
    survey(&roles);
    choose_verdict(&roles);
    try_pairs(&roles);
    if (!roles.stopped)
        conclude(&roles);
}
