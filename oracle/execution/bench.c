#include "oracle/execution/bench.h"

struct ra_bench *ra_bench_new(const struct ra_machine_type *type) {
    struct ra_bench *bench = calloc(1, sizeof *bench);
    if (!bench || !(bench->machine = type->open(type))) {
        free(bench);
        return nullptr;
    }
    bench->type = type;
    for (uint32_t i = 0; i < type->bank_count; i++)
        if (type->banks[i].kind == RA_BANK_STACK)
            bench->stack_pointer = ra_register_at(type, type->banks[i].offset);
    return bench;
}

void ra_bench_load(struct ra_bench *bench, uint32_t form, bool moved) {
    const struct ra_form *loaded = &bench->experiment->forms[form];
    bench->form = form;
    bench->type->load(bench->machine, loaded->code, loaded->length, moved);
}

static uint64_t on_load(void *context, uint64_t address, unsigned size) {
    return ra_memory_load(&((struct ra_bench *)context)->memory, address, size);
}

static void on_store(void *context, uint64_t address, unsigned size, uint64_t value) {
    ra_memory_store(&((struct ra_bench *)context)->memory, address, size, value);
}

static void on_step(void *context, uint32_t offset, uint8_t *state) {
    const struct ra_observer *observer = ((struct ra_bench *)context)->observer;
    observer->step(observer->context, offset, state);
}

static uint64_t stack_pointer(const struct ra_bench *bench, const uint8_t *state) {
    return ra_bytes_get(state + bench->stack_pointer.offset, bench->stack_pointer.size);
}

void ra_bench_run(struct ra_bench *bench, struct ra_trial *trial, const struct ra_observer *observer) {
    struct ra_memory *memory = &bench->memory;
    /* Runs that are compared have the same memory, so they agree on this. */
    bool is_contended = ra_scramble(trial->in.memory.seed) % 3 == 1;
    struct ra_bus bus = {bench, on_load, on_store, observer ? on_step : nullptr, RA_STEP_LIMIT, is_contended};
    bench->observer = observer;
    do {
        ra_memory_reset(memory, &trial->in.memory, stack_pointer(bench, trial->in.state));
        memcpy(trial->out, trial->in.state, bench->type->state_size);
        bench->type->run(bench->machine, &bus, trial->out, &trial->run);
    } while (trial->run.ending == RA_RESTARTED);
    if (memory->overflowed)
        trial->run.ending = RA_TOO_LONG;
    trial->loads = memory->loads;
    trial->stores = ra_memory_stores(memory, stack_pointer(bench, trial->out));
    trial->revisits = memory->revisits;
    bench->steps += trial->run.steps;
}

void ra_bench_mask(const struct ra_bench *bench, unsigned roles, struct ra_mask *mask) {
    const struct ra_claimed *operands = ra_form_operands(bench, bench->form);
    for (uint32_t i = 0; i < bench->experiment->operand_count; i++)
        if (operands[i].flags & roles)
            ra_mask_add(mask, roles & RA_USE ? operands[i].place : ra_spot_widened(operands[i].place));
}

static uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

void ra_state_blend(const struct ra_bench *bench, uint8_t *to, const uint8_t *from, const struct ra_mask *mask) {
    for (uint32_t at = 0, size = bench->type->state_size; at < size; at += 8) {
        uint64_t taken = word_at(mask->at + at), word = (word_at(to + at) & ~taken) | (word_at(from + at) & taken);
        memcpy(to + at, &word, sizeof word);
    }
}

uint32_t ra_state_difference(const struct ra_bench *bench, const uint8_t *a, const uint8_t *b,
                             const struct ra_mask *mask, bool in_mask) {
    uint64_t inversion = in_mask ? 0 : UINT64_MAX;
    for (uint32_t at = 0, size = bench->type->state_size; at < size; at += 8) {
        if (!((word_at(a + at) ^ word_at(b + at)) & (word_at(mask->at + at) ^ inversion)))
            continue;
        while (a[at] == b[at] || (mask->at[at] != 0) != in_mask)
            at++;
        return at;
    }
    return RA_NONE;
}

const char *ra_effects_differ(const struct ra_trial *a, const struct ra_trial *b) {
    if (a->run.ending > RA_TRAPPED || b->run.ending > RA_TRAPPED)
        return nullptr;
    if (a->run.ending == RA_TRAPPED || b->run.ending == RA_TRAPPED)
        return a->run.ending == b->run.ending ? nullptr : "whether it traps";
    if (a->run.ending != b->run.ending || a->run.told != b->run.told)
        return "where it goes or what it passes on";
    if (a->stores != b->stores)
        return "what it stores";
    return a->loads != b->loads ? "where it loads from" : nullptr;
}

bool ra_trial_has_results(const struct ra_bench *bench, const struct ra_trial *trial) {
    return trial->run.ending == (bench->survey.falls_through ? RA_ENDED : RA_LEFT);
}

static void choose_exempt(struct ra_bench *bench) {
    const struct ra_experiment *experiment = bench->experiment;
    struct ra_mask *exempt = &bench->exempt;
    *exempt = (struct ra_mask){};
    ra_mask_add_kind(exempt, bench->type, RA_BANK_MINOR_FLAGS);
    for (uint32_t i = 0; i < experiment->naming_count; i++)
        memset(exempt->at + experiment->naming[i].place.offset, 0, experiment->naming[i].place.size);
    ra_mask_add_kind(exempt, bench->type, RA_BANK_STATUS);
    ra_state_blend(bench, exempt->at, experiment->untracked->at, experiment->untracked);
}

void ra_experiment_run(struct ra_bench *bench, const struct ra_experiment *experiment, struct ra_text *faults) {
    bench->experiment = experiment;
    bench->faults = faults;
    bench->steps = 0;
    bench->survey = (struct ra_survey){};
    choose_exempt(bench);
    ra_inputs_start(&bench->inputs, bench->type);
    ra_bench_load(bench, 0, false);

    ra_check_roles(bench);
    if (experiment->is_claim)
        ra_check_early_writes(bench);
    else
        ra_check_assignments(bench);
    faults->failed |= bench->scratch.failed;
}
