#include "oracle/sentinel/probe.h"

#include <string.h>

static void load_field(struct ra_maps *maps, struct ra_field field, ra_reg to, enum ra_through through) {
    unsigned sides = field.flags;
    if (through != RA_THROUGH_OWN_MAP && to == field.reg)
        return;
    if (through == RA_THROUGH_BOTH_MAPS)
        sides = RA_RMW;
    else if (through == RA_THROUGH_OTHER_MAP && !ra_is_rmw(field.flags))
        sides = field.flags & RA_USE ? RA_DEF : RA_USE;
    ra_maps_set_role(maps, sides, field.reg, to);
}

/* The caller restores the maps. */
static struct ra_maps *load(const struct ra_exam *exam, const struct ra_question *question) {
    struct ra_maps *maps = question->stir ? &exam->checker->stirred : &exam->checker->still;
    const struct ra_field *fields = exam->effect.fields;
    for (uint32_t i = 0; i < exam->effect.count && question->stir; i++)
        if (!question->to || (fields[i].flags & RA_IMPLICIT))
            ra_maps_set_role(maps, RA_RMW, fields[i].reg, fields[i].reg);
    for (uint32_t i = 0; i < exam->effect.count && question->to; i++)
        if (!(fields[i].flags & RA_IMPLICIT))
            load_field(maps, fields[i], question->to[i], question->through);
    if (question->singles_out) {
        ra_maps_set(maps, RA_USES, question->reg, question->as_use);
        ra_maps_set(maps, RA_DEFS, question->reg, question->as_def);
    }
    return maps;
}

/* A zeroed scratch keeps what an earlier op left there out of the comparison of flat ops. */
static void *rewrite(const struct ra_exam *exam, const struct ra_maps *maps, const void *op, enum ra_scratch slot) {
    memset(exam->checker->scratch[slot], 0, exam->checker->backend->op_size);
    return ra_maps_rewrite(maps, exam->checker->backend, op, exam->checker->scratch[slot]);
}

static void release(const struct ra_exam *exam, const void *op, void *result, enum ra_scratch slot) {
    ra_rewritten_release(exam->checker->backend, op, result, exam->checker->scratch[slot]);
}

static bool read_effect(const struct ra_backend *backend, const void *op, struct ra_effect *effect) {
    bool modelled;
    return ra_op_effect(backend, op, effect, &modelled, nullptr) == RA_OK && modelled;
}

static void expect(const struct ra_effect *effect, const struct ra_maps *maps, struct ra_effect *expected) {
    expected->count = effect->count;
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_field field = effect->fields[i];
        if (!(field.flags & RA_IMPLICIT))
            field.reg = ra_maps_get(maps, field.flags & RA_USE ? RA_USES : RA_DEFS, field.reg);
        expected->fields[i] = field;
    }
}

bool ra_effect_holds(const struct ra_effect *effect, unsigned flags, ra_reg reg) {
    for (uint32_t i = 0; i < effect->count; i++)
        if (effect->fields[i].reg == reg && (effect->fields[i].flags & flags))
            return true;
    return false;
}

uint32_t ra_effect_surplus(const struct ra_effect *a, const struct ra_effect *b) {
    static const unsigned roles[] = {RA_USE, RA_DEF, RA_CLOBBER};
    for (uint32_t i = 0; i < a->count; i++)
        for (size_t r = 0; r < RA_COUNT_OF(roles); r++)
            if ((a->fields[i].flags & roles[r]) && !ra_effect_holds(b, roles[r], a->fields[i].reg))
                return i;
    return RA_NONE;
}

static bool same_shape(const struct ra_effect *a, const struct ra_effect *b) {
    if (a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if ((a->fields[i].flags ^ b->fields[i].flags) & (RA_ROLES | RA_IMPLICIT))
            return false;
    return true;
}

/* A list that is stored as a bit mask comes back sorted, and two members on one register come back as one. Neither
 * is a fault. A swap of two fields that happens to sort them shows in the calls that move nothing. */
static bool agrees(const struct ra_observation *seen, bool fields_moved) {
    bool exact = !seen->reshaped, sorted = true;
    const struct ra_field *displaced = nullptr;
    for (uint32_t i = 0; i < seen->after.count && !seen->reshaped; i++) {
        if (seen->after.fields[i].reg == seen->expected.fields[i].reg)
            continue;
        exact = false;
        sorted &= !displaced || displaced->reg < seen->after.fields[i].reg;
        displaced = &seen->after.fields[i];
    }
    return exact || (fields_moved && sorted && ra_effect_surplus(&seen->expected, &seen->after) == RA_NONE &&
                     ra_effect_surplus(&seen->after, &seen->expected) == RA_NONE);
}

static void fit_habits(const struct ra_effect *effect, const struct ra_maps *maps, struct ra_observation *seen) {
    const struct ra_effect *result = seen->as_expected ? &seen->expected : &seen->after;
    for (uint32_t i = 0; i < effect->count; i++) {
        ra_reg held = effect->fields[i].reg;
        seen->fitting[i] = RA_ANY_HABIT;
        if (seen->as_expected || !seen->reshaped)
            seen->fitting[i] = (uint8_t)ra_habits_fitting(held, ra_maps_get(maps, RA_USES, held),
                                                          ra_maps_get(maps, RA_DEFS, held), result->fields[i].reg);
    }
}

static bool both_explicit(struct ra_field a, struct ra_field b) {
    return !((a.flags | b.flags) & RA_IMPLICIT);
}

void *ra_exam_build(const struct ra_exam *exam, const ra_reg *to, void *scratch, bool *expressible) {
    const struct ra_field *fields = exam->effect.fields;
    *expressible = exam->of != nullptr;
    for (uint32_t i = 0; i < exam->effect.count && *expressible; i++)
        for (uint32_t j = 0; j < i; j++)
            *expressible &= !both_explicit(fields[i], fields[j]) || fields[i].reg != fields[j].reg || to[i] == to[j];
    if (!*expressible)
        return nullptr;
    struct ra_case assigned = ra_case_assigned(exam->of, &exam->effect, to);
    return ra_case_build(exam->checker->backend, &assigned, scratch);
}

static enum ra_answer compare_with_built(const struct ra_exam *exam, const ra_reg *to, const void *result) {
    void *scratch = exam->checker->scratch[RA_FOR_BUILT];
    bool expressible;
    void *built = ra_can_compare(exam->checker->backend) ? ra_exam_build(exam, to, scratch, &expressible) : nullptr;
    if (!built)
        return RA_UNKNOWN;
    bool alike = ra_ops_alike(exam->checker, result, built);
    ra_op_release(exam->checker->backend, built, scratch);
    return alike ? RA_YES : RA_NO;
}

/* Fields that were brought together cannot be parted again. */
static bool reversible(const struct ra_effect *effect, const ra_reg *to) {
    for (uint32_t i = 0; i < effect->count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (to[i] == to[j] && effect->fields[i].reg != effect->fields[j].reg)
                return false;
    return true;
}

static enum ra_outcome go_back(const struct ra_exam *exam, const ra_reg *to, const void *result) {
    struct ra_maps *maps = &exam->checker->still;
    if (!reversible(&exam->effect, to))
        return RA_CALL_ACCEPTED;
    for (uint32_t i = 0; i < exam->effect.count; i++)
        if (!(exam->effect.fields[i].flags & RA_IMPLICIT))
            ra_maps_set_role(maps, exam->effect.fields[i].flags, to[i], exam->effect.fields[i].reg);
    void *back = rewrite(exam, maps, result, RA_FOR_SECOND_RESULT);
    ra_maps_restore(maps);
    if (!back)
        return RA_CALL_DECLINED;
    bool alike = ra_ops_alike(exam->checker, back, exam->op);
    release(exam, result, back, RA_FOR_SECOND_RESULT);
    return alike ? RA_CALL_ACCEPTED : RA_CALL_UNREADABLE;
}

void ra_ask(const struct ra_exam *exam, const struct ra_question *question, struct ra_observation *seen) {
    struct ra_maps *maps = load(exam, question);
    void *result = rewrite(exam, maps, exam->op, RA_FOR_RESULT);
    seen->outcome = result ? RA_CALL_UNREADABLE : RA_CALL_DECLINED;
    seen->reshaped = seen->as_expected = seen->same_op = false;
    seen->as_built = RA_UNKNOWN;
    seen->way_back = RA_CALL_ACCEPTED;
    if (result && read_effect(exam->checker->backend, result, &seen->after)) {
        seen->outcome = RA_CALL_ACCEPTED;
        expect(&exam->effect, maps, &seen->expected);
        seen->reshaped = !same_shape(&exam->effect, &seen->after);
        seen->as_expected = agrees(seen, question->to != nullptr);
        seen->same_op = !question->to && ra_ops_alike(exam->checker, result, exam->op);
        fit_habits(&exam->effect, maps, seen);
    }
    ra_maps_restore(maps);
    if (seen->outcome == RA_CALL_ACCEPTED && question->to && question->through == RA_THROUGH_OWN_MAP &&
        !question->singles_out) {
        seen->as_built = compare_with_built(exam, question->to, result);
        seen->way_back = go_back(exam, question->to, result);
    }
    release(exam, exam->op, result, RA_FOR_RESULT);
}

/* As "add r0, r1, r2 (defs=r0 uses=r1,r2)". */
static void describe_op(const struct ra_backend *backend, const void *op, struct ra_text *text) {
    struct ra_effect effect;
    bool printed = ra_op_print(backend, op, text);
    ra_text_put(text, printed ? " (" : "");
    if (read_effect(backend, op, &effect))
        ra_effect_print(backend, &effect, text);
    else
        ra_text_put(text, "not modelled, or nonsense");
    ra_text_put(text, printed ? ")" : "");
}

static void describe_rename(const struct ra_backend *backend, const struct ra_maps *maps, enum ra_side side, ra_reg reg,
                            struct ra_text *text) {
    struct ra_spelling from, to;
    ra_text_printf(text, "%s%s:%s", text->length && text->at[text->length - 1] == '=' ? "" : ",",
                   ra_register_name(backend, reg, &from), ra_register_name(backend, ra_maps_get(maps, side, reg), &to));
}

/* What both maps do with each register of the op, as a .rewrite record would put it. */
static void describe_maps(const struct ra_exam *exam, const struct ra_question *question, const struct ra_maps *maps,
                          struct ra_text *text) {
    const struct ra_backend *backend = exam->checker->backend;
    const struct ra_effect *effect = &exam->effect;
    static const enum ra_side sides[] = {RA_DEFS, RA_USES};
    for (size_t s = 0; s < RA_COUNT_OF(sides); s++) {
        ra_text_put(text, sides[s] == RA_DEFS ? "defs=" : " uses=");
        for (uint32_t i = 0; i < effect->count; i++) {
            uint32_t first = 0;
            while (effect->fields[first].reg != effect->fields[i].reg)
                first++;
            if (first == i && ra_register_allocatable(backend, effect->fields[i].reg))
                describe_rename(backend, maps, sides[s], effect->fields[i].reg, text);
        }
        if (question->singles_out && !ra_effect_holds(effect, RA_ROLES, question->reg))
            describe_rename(backend, maps, sides[s], question->reg, text);
    }
    if (question->stir)
        ra_text_put(text, " (all other registers move too)");
}

struct descriptions {
    struct ra_text effect, maps, result, expected;
};

static void describe_expected(const struct ra_exam *exam, const struct ra_question *question,
                              const struct ra_maps *maps, struct ra_text *text) {
    const struct ra_backend *backend = exam->checker->backend;
    void *scratch = exam->checker->scratch[RA_FOR_BUILT];
    bool expressible;
    bool assigns = question->to && question->through == RA_THROUGH_OWN_MAP;
    void *built = assigns ? ra_exam_build(exam, question->to, scratch, &expressible) : nullptr;
    const void *model = question->to ? built : exam->op;
    bool printed = model && ra_op_print(backend, model, text);
    struct ra_effect expected;
    expect(&exam->effect, maps, &expected);
    ra_text_put(text, printed ? " (" : "");
    ra_effect_print(backend, &expected, text);
    ra_text_put(text, printed ? ")" : "");
    ra_op_release(backend, built, scratch);
}

/* Makes the call again, so that no observation has to keep an op alive for the sake of a finding. */
static void describe_call(const struct ra_exam *exam, const struct ra_question *question, enum ra_symptom symptom,
                          struct descriptions *texts) {
    struct ra_maps *maps = load(exam, question);
    describe_maps(exam, question, maps, &texts->maps);
    if (symptom == RA_ACCEPTED)
        ra_text_put(&texts->expected, "declined");
    else
        describe_expected(exam, question, maps, &texts->expected);
    void *result = rewrite(exam, maps, exam->op, RA_FOR_RESULT);
    ra_maps_restore(maps);
    if (result)
        describe_op(exam->checker->backend, result, &texts->result);
    release(exam, exam->op, result, RA_FOR_RESULT);
}

static void blame(struct ra_exam *exam, const struct ra_question *question, struct ra_fault fault) {
    struct descriptions texts = {};
    describe_op(exam->checker->backend, exam->op, &texts.effect);
    if (question)
        describe_call(exam, question, fault.symptom, &texts);
    fault.effect = ra_text_string(&texts.effect);
    fault.maps = texts.maps.at;
    fault.result = texts.result.at;
    fault.expected = texts.expected.at;
    struct ra_site site = ra_site_with_text(exam->checker, exam->op, exam->site);
    ra_report_fault(exam->report, &site, &fault);
    struct ra_text *all[] = {&texts.effect, &texts.maps, &texts.result, &texts.expected};
    for (size_t i = 0; i < RA_COUNT_OF(all); i++) {
        exam->report->failed |= all[i]->failed;
        ra_text_free(all[i]);
    }
    exam->faulty = true;
}

void ra_blame_field(struct ra_exam *exam, const struct ra_question *question, enum ra_symptom symptom, uint32_t field) {
    const struct ra_field *fields = exam->effect.fields;
    struct ra_spelling spare;
    blame(exam, question,
          (struct ra_fault){.symptom = symptom,
                            .reg = ra_register_name(exam->checker->backend, fields[field].reg, &spare),
                            .field = field + 1,
                            .flags = fields[field].flags});
    /* One cause: a list or a pair is one field, and fields on one register are renamed by the same entries. */
    struct ra_run run = ra_run_around(&exam->effect, field, RA_IN_LIST | RA_CONSECUTIVE);
    for (uint32_t i = 0; i < exam->effect.count; i++)
        exam->blamed[i] |= fields[i].reg == fields[field].reg || (i >= run.first && i <= run.last);
    exam->stopped |= !ra_symptom_is_local(symptom);
}

void ra_blame_register(struct ra_exam *exam, const struct ra_question *question, enum ra_symptom symptom, ra_reg reg) {
    struct ra_spelling spare;
    blame(exam, question,
          (struct ra_fault){.symptom = symptom, .reg = ra_register_name(exam->checker->backend, reg, &spare)});
    exam->stopped = true;
}

void ra_blame_op(struct ra_exam *exam, const struct ra_question *question, enum ra_symptom symptom) {
    blame(exam, question, (struct ra_fault){.symptom = symptom});
    exam->stopped = true;
}
