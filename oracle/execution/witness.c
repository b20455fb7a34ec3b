#include "oracle/execution/witness.h"

#include <stdio.h>

/* Whether a name describes the access. A write must not reach past it, unless its family names the rest as well. */
static bool describes(const struct ra_bench *bench, struct ra_spot place, uint32_t byte, const struct ra_trial *trial) {
    if (!trial)
        return ra_spot_holds(place, byte);
    if (ra_spot_is_tile(bench->type, place))
        return true;
    struct ra_spot whole = ra_register_at(bench->type, byte);
    for (uint32_t at = whole.offset; ra_spot_holds(whole, at); at++)
        if (trial->in.state[at] != trial->out[at] && !ra_spot_holds(ra_spot_widened(place), at))
            return false;
    return true;
}

static struct ra_spot choose_place(const struct ra_bench *bench, uint32_t byte, const struct ra_trial *trial) {
    const struct ra_claimed *operands = ra_form_operands(bench, bench->form);
    uint32_t count = bench->experiment->operand_count;
    struct ra_spot place = {};
    for (uint32_t i = 0; i < count; i++)
        if (ra_spot_holds(operands[i].place, byte) && describes(bench, operands[i].place, byte, trial))
            return operands[i].place;
    for (uint32_t i = 0; i < count + bench->type->family_count; i++) {
        uint32_t family = i < count ? operands[i].place.family : i - count;
        if (ra_spot_in_family(bench->type, family, byte, &place) && describes(bench, place, byte, trial))
            break;
    }
    return place;
}

static const char *name_among(const struct ra_claimed *operands, uint32_t count, struct ra_spot place) {
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].place.offset == place.offset && operands[i].place.size == place.size)
            return operands[i].name;
    return nullptr;
}

struct ra_named_spot ra_witness_name(const struct ra_bench *bench, uint32_t byte, const struct ra_trial *trial) {
    const struct ra_experiment *experiment = bench->experiment;
    struct ra_named_spot named = {.place = choose_place(bench, byte, trial)};
    const char *given = name_among(ra_form_operands(bench, bench->form), experiment->operand_count, named.place);
    if (!given)
        given = name_among(experiment->naming, experiment->naming_count, named.place);
    if (given)
        snprintf(named.name, sizeof named.name, "%s", given);
    else
        ra_spot_name(bench->type, named.place, named.name);
    return named;
}

struct ra_named_spot ra_claimed_named(const struct ra_claimed *operand) {
    struct ra_named_spot named = {.place = operand->place};
    snprintf(named.name, sizeof named.name, "%s", operand->name);
    return named;
}

struct ra_breach ra_breach_new(const struct ra_bench *bench, enum ra_rule rule, const char *reg, const char *measured,
                               const char *format, ...) {
    struct ra_breach fault = {.rule = rule, .form = bench->form, .offset = RA_NONE};
    snprintf(fault.reg, sizeof fault.reg, "%s", reg ? reg : "");
    snprintf(fault.measured, sizeof fault.measured, "%s%s%s", measured, reg ? " " : "", fault.reg);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault.message, sizeof fault.message, format, arguments);
    va_end(arguments);
    return fault;
}

void ra_breach_commit(struct ra_bench *bench, const struct ra_breach *fault) {
    bench->survey.faults++;
    ra_text_append(bench->faults, (const char *)fault, sizeof *fault);
}

void ra_bench_give_up(struct ra_bench *bench, uint32_t offset, const char *reason) {
    struct ra_breach fault = ra_breach_new(bench, RA_RULE_COUNT, nullptr, "", "%s", reason);
    fault.offset = offset;
    ra_breach_commit(bench, &fault);
}

/* Flags show as letters, capital when set. */
static void print_value(struct ra_bench *bench, const char *name, struct ra_spot place, const uint8_t *state) {
    const struct ra_bank *bank = ra_bank_at(bench->type, place.offset);
    const uint8_t *bytes = state + place.offset;
    ra_text_printf(&bench->scratch, " %s=", name);
    if (bank->letters) {
        for (unsigned i = 0; i < place.size; i++)
            ra_text_printf(&bench->scratch, "%c", bank->letters[place.offset - bank->offset + i] - (bytes[i] ? 32 : 0));
        return;
    }
    unsigned top = place.size - 1U;
    while (top && !bytes[top])
        top--;
    ra_text_printf(&bench->scratch, "0x%x", bytes[top]);
    while (top--)
        ra_text_printf(&bench->scratch, "%02x", bytes[top]);
}

/* False if there was nothing to print. */
static bool print_values(struct ra_bench *bench, unsigned role, const struct ra_named_spot *also,
                         const uint8_t *state) {
    enum { MOST_SHOWN = 5 };
    const struct ra_claimed *operands = ra_form_operands(bench, bench->form);
    struct ra_mask shown = {};
    unsigned count = 0;
    if (also) {
        print_value(bench, also->name, also->place, state);
        ra_mask_add(&shown, also->place);
    }
    for (uint32_t i = 0; i < bench->experiment->operand_count; i++) {
        if (!ra_claimed_is(&operands[i], role) || ra_mask_covers(&shown, operands[i].place))
            continue;
        if (count++ == MOST_SHOWN) {
            ra_text_put(&bench->scratch, " ...");
            break;
        }
        print_value(bench, operands[i].name, operands[i].place, state);
        ra_mask_add(&shown, operands[i].place);
    }
    return also || count;
}

void ra_breach_show(struct ra_bench *bench, struct ra_breach *fault, const char *lead, const struct ra_trial *trial,
                    const struct ra_named_spot *also) {
    struct ra_text *text = &bench->scratch;
    ra_text_clear(text);
    ra_text_put(text, lead);
    if (!print_values(bench, RA_USE, also, trial->in.state))
        ra_text_put(text, " any inputs");
    ra_text_put(text, !ra_trial_completed(trial)     ? ", it traps"
                      : trial->run.ending == RA_LEFT ? ", it jumps away"
                                                     : ", it ends");
    uint32_t before_outputs = text->length;
    ra_text_put(text, " with");
    if (!ra_trial_completed(trial) || !print_values(bench, RA_DEF | RA_CLOBBER, also, trial->out))
        text->length = before_outputs;
    unsigned note = 0;
    while (note + 1 < RA_BREACH_NOTES && fault->notes[note][0])
        note++;
    snprintf(fault->notes[note], sizeof fault->notes[note], "%.*s", (int)text->length, ra_text_string(text));
}

struct write_watch {
    const uint8_t *first;
    struct ra_spot place;
    uint32_t last_intact; /* the last instruction that began with the first value in place */
};

static void watch_write(void *context, uint32_t offset, uint8_t *state) {
    struct write_watch *watch = context;
    if (!ra_spot_differs(watch->place, watch->first, state))
        watch->last_intact = offset;
}

uint32_t ra_witness_writer(struct ra_bench *bench, const struct ra_trial *trial, struct ra_spot place) {
    struct write_watch watch = {trial->in.state, place, 0};
    struct ra_trial again = {.in = trial->in};
    ra_bench_run(bench, &again, &(struct ra_observer){watch_write, &watch});
    return watch.last_intact;
}

/* Records a digest of the machine at each step of one run, and holds a second run against them. */
struct read_watch {
    struct ra_bench *bench;
    struct ra_spot ignored;
    const struct ra_observer *inner;
    RA_VEC(uint64_t) digests;
    bool comparing, diverged;
    uint32_t step, culprit;
};

static void watch_read(void *context, uint32_t offset, uint8_t *state) {
    struct read_watch *watch = context;
    const struct ra_memory *memory = &watch->bench->memory;
    uint64_t digest = offset + memory->loads + ra_memory_stores(memory, 0);
    for (uint32_t at = 0; at < watch->bench->type->state_size; at++)
        digest = digest * 0x100000001b3U + (ra_spot_holds(watch->ignored, at) ? 0 : state[at]);
    if (!watch->comparing) {
        watch->bench->scratch.failed |= !ra_vec_push(&watch->digests, digest);
        return;
    }
    watch->diverged |= watch->step >= watch->digests.count || watch->digests.at[watch->step++] != digest;
    if (!watch->diverged)
        watch->culprit = offset;
    if (watch->inner)
        watch->inner->step(watch->inner->context, offset, state);
}

uint32_t ra_witness_reader(struct ra_bench *bench, const struct ra_trial *a, const struct ra_trial *b,
                           struct ra_spot place, const struct ra_observer *on_b) {
    struct read_watch watch = {.bench = bench, .ignored = place, .inner = on_b};
    struct ra_observer observer = {watch_read, &watch};
    struct ra_trial again = {.in = a->in};
    ra_bench_run(bench, &again, &observer);
    watch.comparing = true;
    again.in = b->in;
    ra_bench_run(bench, &again, &observer);
    ra_vec_free(&watch.digests);
    return watch.culprit;
}
