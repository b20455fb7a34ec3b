/* Holds an op's other register assignments against the first, whose roles have been found true.
 *
 * Which registers an op is given must not change what it computes. So each use of another form is given the value that
 * the first form's had, all else is drawn afresh, and the two must end with the same value in each def and the same
 * effect on memory and control. If they do not, and the form puts a written operand on another, that is early-clobber;
 * otherwise the encoder has mangled a register. */
#include "oracle/execution/witness.h"

enum { TRIALS_FOR_AN_INSTRUCTION = 12 };

struct comparison {
    struct ra_bench *bench;
    uint32_t trial_count;
    struct ra_sample noise; /* what the registers that a form does not read hold */
    struct ra_mask writable;
    struct ra_mask overlap_reported;
    bool mangling_reported;
};

static void translate(const struct comparison *comparison, const struct ra_trial *first, struct ra_trial *other) {
    const struct ra_bench *bench = comparison->bench;
    const struct ra_claimed *from = ra_form_operands(bench, 0), *to = ra_form_operands(bench, bench->form);
    other->in = first->in;
    memcpy(other->in.state, comparison->noise.state, bench->type->state_size);
    ra_state_blend(bench, other->in.state, first->in.state, &bench->exempt);
    /* The op's own uses go last, to win where they have moved onto an argument of a call. */
    for (unsigned own = 0; own < 2; own++)
        for (uint32_t i = 0; i < bench->experiment->operand_count; i++)
            if (from[i].flags & RA_USE && ra_claimed_is(&from[i], RA_USE) == own)
                memcpy(other->in.state + to[i].place.offset, first->in.state + from[i].place.offset, to[i].place.size);
}

static bool results_differ(const struct ra_bench *bench, const struct ra_trial *first, const struct ra_trial *other) {
    if (other->run.ending == RA_TOO_LONG)
        return first->run.steps < RA_STEP_LIMIT / 4;
    if (ra_effects_differ(first, other))
        return true;
    const struct ra_claimed *from = ra_form_operands(bench, 0), *to = ra_form_operands(bench, bench->form);
    for (uint32_t i = 0; i < bench->experiment->operand_count && ra_trial_has_results(bench, first); i++)
        if (ra_claimed_is(&from[i], RA_DEF) &&
            memcmp(first->out + from[i].place.offset, other->out + to[i].place.offset, to[i].place.size) != 0)
            return true;
    return false;
}

/* An op that looks at its own address gives other results when its length changes, through no fault. */
static bool depends_on_address(struct ra_bench *bench, const struct ra_trial *first) {
    uint32_t form = bench->form;
    struct ra_trial moved = {.in = first->in};
    ra_bench_load(bench, 0, true);
    ra_bench_run(bench, &moved, nullptr);
    bool depends = results_differ(bench, first, &moved);
    ra_bench_load(bench, form, false);
    return depends;
}

/* Whether the run leaves a def alone, or comes out the same whatever a use holds. */
static bool is_ignored(struct ra_bench *bench, const struct ra_claimed *operand, const struct ra_trial *trial) {
    if (!ra_claimed_is(operand, RA_USE))
        return !ra_spot_differs(operand->place, trial->in.state, trial->out);
    struct ra_trial again = {.in = trial->in};
    struct ra_mask itself = {};
    ra_mask_add(&itself, operand->place);
    for (uint32_t at = operand->place.offset; ra_spot_holds(operand->place, at); at++)
        again.in.state[at] ^= 0x55;
    ra_bench_run(bench, &again, nullptr);
    return !ra_effects_differ(trial, &again) &&
           ra_state_difference(bench, trial->out, again.out, &itself, false) == RA_NONE;
}

/* Of the operands that have another register in the loaded form, one that the code ignores; or else the first. */
static const struct ra_claimed *mangled_operand(struct ra_bench *bench, const struct ra_trial *trial) {
    const struct ra_claimed *from = ra_form_operands(bench, 0), *to = ra_form_operands(bench, bench->form);
    const struct ra_claimed *first_moved = nullptr;
    for (uint32_t i = 0; i < bench->experiment->operand_count; i++) {
        if (from[i].place.offset == to[i].place.offset)
            continue;
        if (is_ignored(bench, &to[i], trial))
            return &to[i];
        first_moved = first_moved ? first_moved : &to[i];
    }
    return first_moved;
}

static struct ra_breach describe(struct ra_bench *bench, const struct ra_trial *trial) {
    const struct ra_form *form = &bench->experiment->forms[bench->form];
    if (form->writer == RA_NONE) {
        const struct ra_claimed *moved = mangled_operand(bench, trial);
        return ra_breach_new(bench, RA_RULE_BAD_ENCODING, moved ? moved->name : nullptr, "differs with",
                             "the op computes something else when it is given other registers");
    }
    const struct ra_claimed *given = ra_form_operands(bench, 0);
    const char *writer = given[form->writer].name;
    return ra_breach_new(bench, RA_RULE_EARLY_CLOBBER, writer, "writes early",
                         "the op goes wrong when %s and %s are one register, but %s is not marked early", writer,
                         given[form->victim].name, writer);
}

static void report(struct comparison *comparison, const struct ra_trial *first, const struct ra_trial *other) {
    struct ra_bench *bench = comparison->bench;
    uint32_t form = bench->form, writer = bench->experiment->forms[form].writer;
    struct ra_breach fault = describe(bench, other);
    fault.offset = other->run.offset;
    if (writer != RA_NONE) {
        fault.offset = ra_witness_writer(bench, other, ra_form_operands(bench, form)[writer].place);
        ra_mask_add(&comparison->overlap_reported, ra_form_operands(bench, 0)[writer].place);
    } else {
        comparison->mangling_reported = true;
    }
    bench->form = 0;
    ra_breach_show(bench, &fault, "as given, from", first, nullptr);
    bench->form = form;
    ra_breach_show(bench, &fault, "but so assigned, from", other, nullptr);
    ra_breach_commit(bench, &fault);
}

/* Checks the writes of a form whose results are right. Each register is reported for one form only. */
static void check_writes(struct comparison *comparison, const struct ra_trial *trials) {
    struct ra_bench *bench = comparison->bench;
    struct ra_mask claimed = {}, allowed = comparison->writable;
    ra_bench_mask(bench, RA_DEF | RA_CLOBBER, &claimed);
    ra_bench_mask(bench, RA_DEF | RA_CLOBBER, &allowed);
    for (uint32_t i = 0; i < comparison->trial_count; i++)
        if (ra_trial_completed(&trials[i]))
            ra_check_writes(bench, &trials[i], &allowed);
    ra_state_blend(bench, allowed.at, comparison->writable.at, &claimed);
    comparison->writable = allowed;
}

/* False if no more forms should be tried. */
static bool compare(struct comparison *comparison) {
    struct ra_bench *bench = comparison->bench;
    const struct ra_form *forms = bench->experiment->forms;
    struct ra_trial trials[RA_KEPT_TRIALS];
    for (uint32_t i = 0; i < comparison->trial_count; i++) {
        const struct ra_trial *first = &bench->kept[i];
        translate(comparison, first, &trials[i]);
        ra_bench_run(bench, &trials[i], nullptr);
        if (!ra_check_runnable(bench, &trials[i]))
            return false;
        if (!results_differ(bench, first, &trials[i]) || first->run.read_itself)
            continue;
        if (forms[bench->form].length == forms[0].length || !depends_on_address(bench, first)) {
            report(comparison, first, &trials[i]);
            return true;
        }
    }
    check_writes(comparison, trials);
    return true;
}

void ra_check_assignments(struct ra_bench *bench) {
    const struct ra_experiment *experiment = bench->experiment;
    /* With a role wrong, the forms would disagree for that reason alone. */
    if (bench->survey.faults)
        return;
    struct comparison comparison = {.bench = bench, .trial_count = bench->survey.kept_count, .writable = bench->exempt};
    if (!ra_bench_has_expansion(bench))
        comparison.trial_count = ra_min(comparison.trial_count, TRIALS_FOR_AN_INSTRUCTION);
    /* Forms with no sharing come first: once the encoder is known to mangle registers, the rest would prove nothing. */
    for (uint32_t i = 1; i < experiment->form_count && !comparison.mangling_reported; i++) {
        const struct ra_form *form = &experiment->forms[i];
        if (form->failure || (form->writer != RA_NONE && ra_mask_meets(&comparison.overlap_reported,
                                                                       ra_form_operands(bench, 0)[form->writer].place)))
            continue;
        ra_inputs_draw(&bench->inputs, RA_STYLE_NOISE, &comparison.noise);
        ra_bench_load(bench, i, false);
        if (!compare(&comparison))
            return;
    }
}
