/* The examination asks one thing at a time, from the identity upwards, so that the first call to go wrong shows the
 * cause and not a consequence.
 *
 * No false alarm: a wrong result is a fault whatever the maps were, and so is an accepted disagreement. A decline is
 * held against rewrite_op only if the op and the assignment keep every declared constraint, leave the implicit
 * registers alone, and are not refused by the op's own constructor.
 * No vacuous pass: the op passes only if each field that can move was seen to, with one habit left (see habits.h). */
#include "oracle/sentinel/examine.h"

#include "oracle/sentinel/missing.h"

#include <string.h>

static bool is_absent(const struct ra_exam *exam, const struct ra_observation *seen, uint32_t field) {
    if (seen->as_built != RA_UNKNOWN)
        return seen->as_built == RA_YES;
    if (!exam->of)
        return ra_text_lacks_field(exam, field);
    for (uint32_t r = 0; r < exam->of->register_count; r++)
        if (exam->of->registers[r] == exam->effect.fields[field].reg)
            return false;
    return true;
}

/* A field that did not follow its own map may follow the other, or none. */
static void diagnose_field(struct ra_exam *exam, const struct ra_question *question, const struct ra_observation *seen,
                           uint32_t field) {
    unsigned habits = seen->fitting[field] & exam->habits[field];
    struct ra_question other = *question, shown = *question;
    struct ra_observation more;
    for (other.through = RA_THROUGH_OTHER_MAP; other.to && other.through <= RA_THROUGH_BOTH_MAPS; other.through++) {
        ra_ask(exam, &other, &more);
        if (more.outcome != RA_CALL_ACCEPTED || !(habits & more.fitting[field]))
            continue;
        if ((habits & ~(unsigned)more.fitting[field] & RA_STAYS) && other.through == RA_THROUGH_OTHER_MAP)
            shown = other;
        habits &= more.fitting[field];
    }
    bool absent = question->to && is_absent(exam, seen, field);
    ra_blame_field(exam, &shown, ra_symptom_of(exam->effect.fields[field].flags, habits, absent), field);
}

static void diagnose_shape(struct ra_exam *exam, const struct ra_question *question,
                           const struct ra_observation *seen) {
    uint32_t lost = ra_effect_surplus(&seen->expected, &seen->after);
    uint32_t gained = ra_effect_surplus(&seen->after, &seen->expected);
    if (!question->to || (lost == RA_NONE && gained == RA_NONE) || seen->as_built == RA_NO)
        ra_blame_op(exam, question, RA_ALTERED);
    else if (lost == RA_NONE)
        ra_blame_register(exam, question, RA_ADDED_LATER, seen->after.fields[gained].reg);
    else
        ra_blame_field(exam, question, gained == RA_NONE ? RA_DROPPED_LATER : RA_ROLE_CHANGED_LATER, lost);
}

/* Judges a call that was not declined. True if the fields came out right. */
static bool judge_result(struct ra_exam *exam, const struct ra_question *question, const struct ra_observation *seen) {
    if (seen->outcome == RA_CALL_UNREADABLE || (seen->reshaped && !seen->as_expected)) {
        if (!exam->faulty && seen->outcome == RA_CALL_UNREADABLE)
            ra_blame_op(exam, question, RA_UNREADABLE);
        else if (!exam->faulty)
            diagnose_shape(exam, question, seen);
        return false;
    }
    for (uint32_t i = 0; i < exam->effect.count && !exam->stopped; i++) {
        if (seen->fitting[i] & ra_habit_of(exam->effect.fields[i].flags))
            exam->habits[i] &= seen->fitting[i];
        else if (!exam->blamed[i] && (seen->fitting[i] || !exam->faulty))
            diagnose_field(exam, question, seen, i);
    }
    return seen->as_expected && !exam->stopped;
}

/* Judges a call that must give back the op as it was. */
static void judge_stillness(struct ra_exam *exam, const struct ra_question *question, bool may_decline) {
    struct ra_observation seen;
    ra_ask(exam, question, &seen);
    if (seen.outcome == RA_CALL_DECLINED) {
        if (exam->legal && !may_decline)
            ra_blame_op(exam, question, RA_DECLINED);
    } else if (judge_result(exam, question, &seen) && !seen.same_op) {
        ra_blame_op(exam, question, RA_ALTERED);
    }
}

static bool touches_implicit(const struct ra_exam *exam, const ra_reg *to) {
    const struct ra_field *fields = exam->effect.fields;
    for (uint32_t i = 0; i < exam->effect.count; i++)
        for (uint32_t j = 0; j < exam->effect.count && to[i] != fields[i].reg; j++)
            if ((fields[j].flags & RA_IMPLICIT) &&
                (fields[j].reg == fields[i].reg || ra_registers_overlap(exam->checker->backend, fields[j].reg, to[i])))
                return true;
    return false;
}

static bool decline_is_excused(const struct ra_exam *exam, const ra_reg *to) {
    if (!exam->legal || touches_implicit(exam, to))
        return true;
    void *scratch = exam->checker->scratch[RA_FOR_BUILT];
    bool expressible;
    void *built = ra_exam_build(exam, to, scratch, &expressible);
    bool refused = expressible && !built;
    ra_op_release(exam->checker->backend, built, scratch);
    return refused;
}

static bool is_accepted(const struct ra_exam *exam, struct ra_question question) {
    struct ra_observation seen;
    ra_ask(exam, &question, &seen);
    return seen.outcome == RA_CALL_ACCEPTED;
}

/* The moved field on which the maps must agree for the call to be accepted, or RA_NONE. */
static uint32_t wants_agreement(const struct ra_exam *exam, const struct ra_question *question, uint32_t field) {
    struct ra_question one = *question, all = *question;
    one.singles_out = true;
    for (uint32_t i = 0; i < exam->effect.count; i++) {
        one.reg = exam->effect.fields[i].reg;
        one.as_use = one.as_def = question->to[i];
        if (one.as_use != one.reg && is_accepted(exam, one))
            return i;
    }
    all.through = RA_THROUGH_BOTH_MAPS;
    return is_accepted(exam, all) ? field : RA_NONE;
}

static void judge_decline(struct ra_exam *exam, const struct ra_question *question, uint32_t field) {
    for (uint32_t i = 0; i < exam->effect.count; i++)
        if (exam->blamed[i] && question->to[i] != exam->effect.fields[i].reg)
            return;
    if (decline_is_excused(exam, question->to))
        return;
    uint32_t culprit = field == RA_NONE ? RA_NONE : wants_agreement(exam, question, field);
    if (culprit != RA_NONE)
        ra_blame_field(exam, question, RA_DECLINED_AS_RMW, culprit);
    else if (field != RA_NONE && !exam->faulty)
        ra_blame_field(exam, question, RA_DECLINED, field);
    else if (!exam->faulty)
        ra_blame_op(exam, question, RA_DECLINED);
}

/* A rewrite_op that follows one map alone accepts whichever of the first two calls has the legal assignment there. */
static void try_disagreement(struct ra_exam *exam, const ra_reg *to, uint32_t field) {
    ra_reg reg = exam->effect.fields[field].reg;
    const ra_reg pairs[][2] = {
        {to[field], reg}, {reg, to[field]}, {to[field], ra_maps_get(&exam->checker->stirred, RA_DEFS, reg)}};
    struct ra_observation seen;
    for (size_t i = 0; i < RA_COUNT_OF(pairs); i++) {
        struct ra_question question = {
            .to = to, .singles_out = true, .reg = reg, .as_use = pairs[i][0], .as_def = pairs[i][1]};
        if (question.as_use == question.as_def)
            continue;
        ra_ask(exam, &question, &seen);
        if (seen.outcome != RA_CALL_DECLINED) {
            ra_blame_field(exam, &question, RA_ACCEPTED, field);
            return;
        }
    }
    exam->habits[field] &= RA_FOLLOWS_BOTH;
}

static void try_question(struct ra_exam *exam, const struct ra_question *question, uint32_t field) {
    struct ra_observation seen;
    ra_ask(exam, question, &seen);
    if (seen.outcome == RA_CALL_DECLINED) {
        judge_decline(exam, question, field);
        return;
    }
    if (!judge_result(exam, question, &seen))
        return;
    for (uint32_t i = 0; i < exam->effect.count; i++)
        if (ra_is_rmw(exam->effect.fields[i].flags) && question->to[i] != exam->effect.fields[i].reg &&
            !exam->blamed[i])
            try_disagreement(exam, question->to, i);
    if (exam->faulty)
        return;
    if (seen.as_built == RA_NO || seen.way_back == RA_CALL_UNREADABLE)
        ra_blame_op(exam, question, RA_ALTERED);
    else if (seen.way_back == RA_CALL_DECLINED && !decline_is_excused(exam, question->to))
        ra_blame_op(exam, question, RA_DECLINED_BACK);
}

void ra_exam_try(struct ra_exam *exam, const ra_reg *to, uint32_t field) {
    try_question(exam, &(struct ra_question){.to = to}, field);
}

static bool shares_rmw_register(const struct ra_effect *effect, uint32_t field) {
    for (uint32_t i = 0; i < effect->count; i++)
        if (effect->fields[i].reg == effect->fields[field].reg &&
            ra_habit_of(effect->fields[i].flags) == RA_FOLLOWS_BOTH)
            return true;
    return false;
}

static bool is_proved(const struct ra_exam *exam, uint32_t field) {
    return ra_habits_prove(exam->effect.fields[field].flags, exam->habits[field],
                           shares_rmw_register(&exam->effect, field));
}

static void move_each_field(struct ra_exam *exam) {
    static const unsigned attempts[] = {0, RA_ASSIGN_HIGH, RA_ASSIGN_CROWDED, RA_ASSIGN_CROWDED | RA_ASSIGN_HIGH};
    struct ra_op_checker *checker = exam->checker;
    ra_reg to[RA_MAX_FIELDS];
    for (uint32_t i = 0; i < exam->effect.count; i++) {
        if (ra_field_fixed(checker->assigner, exam->effect.fields[i]))
            continue;
        for (size_t a = 0; a < RA_COUNT_OF(attempts) && !exam->stopped && !exam->blamed[i] && !is_proved(exam, i);
             a++) {
            ra_wishes_fill(checker->wishes, &exam->effect, RA_WISH_ANY);
            checker->wishes[i].kind = RA_WISH_MOVE;
            if (ra_assign(checker->assigner, &exam->effect, checker->wishes, attempts[a], to) &&
                to[i] != exam->effect.fields[i].reg)
                ra_exam_try(exam, to, i);
        }
    }
}

static void move_unlisted_roles(struct ra_exam *exam) {
    struct ra_question question;
    for (uint32_t cursor = 0; !exam->faulty && ra_next_unlisted_role(exam, &cursor, &question);)
        judge_stillness(exam, &question, ra_effect_holds(&exam->effect, RA_IMPLICIT, question.reg));
}

/* With every register moving, a rewrite_op that applies one renaming after another goes wrong. */
static void move_everything(struct ra_exam *exam) {
    ra_reg to[RA_MAX_FIELDS];
    if (!exam->faulty && ra_screen_plan(exam->checker, &exam->effect, to))
        try_question(exam, &(struct ra_question){.to = to, .stir = true}, RA_NONE);
}

static void move_nothing(struct ra_exam *exam) {
    judge_stillness(exam, &(struct ra_question){}, false);
}

/* An op that breaks its own constraints may be declined whatever the maps. */
static void seek_unlisted_if_legal(struct ra_exam *exam) {
    if (exam->legal || is_accepted(exam, (struct ra_question){}))
        ra_seek_unlisted(exam);
}

static enum ra_status read_steady_effect(struct ra_exam *exam, struct ra_error *error) {
    const struct ra_backend *backend = exam->checker->backend;
    struct ra_effect again;
    bool modelled_again = false;
    enum ra_status status = ra_op_effect(backend, exam->op, &exam->effect, &exam->modelled, error);
    if (status == RA_OK)
        status = ra_op_effect(backend, exam->op, &again, &modelled_again, error);
    if (status != RA_OK)
        return status;
    bool steady = exam->modelled == modelled_again && exam->effect.count == again.count;
    for (uint32_t i = 0; i < again.count && steady; i++)
        steady =
            again.fields[i].reg == exam->effect.fields[i].reg && again.fields[i].flags == exam->effect.fields[i].flags;
    return steady ? RA_OK : ra_fail(error, RA_BAD_BACKEND, 0, "reg_effect gave two different answers");
}

enum ra_status ra_examine(struct ra_exam *exam, struct ra_error *error) {
    static void (*const steps[])(struct ra_exam *) = {
        move_nothing,    seek_unlisted_if_legal, ra_seek_unlisted_role, ra_seek_in_case,
        ra_seek_in_text, move_each_field,        move_unlisted_roles,   move_everything};
    struct ra_error cause;
    if (read_steady_effect(exam, &cause) != RA_OK) {
        struct ra_site site = ra_site_with_text(exam->checker, exam->op, exam->site);
        return ra_fail(error, RA_BAD_BACKEND, site.line, "%s, for `%s`", cause.message, site.op);
    }
    memset(exam->habits, RA_ANY_HABIT, exam->effect.count);
    exam->legal = ra_effect_legal(exam->checker->assigner, &exam->effect);
    for (size_t i = 0; i < RA_COUNT_OF(steps) && exam->modelled && !exam->stopped; i++)
        steps[i](exam);
    return RA_OK;
}

/* A list is one field: one member that moved speaks for all. One that holds every register has nowhere to go. */
static bool list_is_settled(const struct ra_exam *exam, uint32_t field) {
    const struct ra_assigner *assigner = exam->checker->assigner;
    struct ra_run list = ra_run_around(&exam->effect, field, RA_IN_LIST);
    uint32_t members = 0;
    for (uint32_t i = list.first; i <= list.last; i++) {
        if (ra_field_fixed(assigner, exam->effect.fields[i]))
            continue;
        if (is_proved(exam, i))
            return true;
        members++;
    }
    return members > 1 && members == ra_field_choices(assigner, exam->effect.fields[field]).count;
}

bool ra_exam_conclude(const struct ra_exam *exam) {
    const struct ra_effect *effect = &exam->effect;
    uint32_t open = 0;
    while (open < effect->count &&
           (ra_field_fixed(exam->checker->assigner, effect->fields[open]) || list_is_settled(exam, open)))
        open++;
    if (exam->faulty || (exam->modelled && open == effect->count))
        return true;
    struct ra_site site = ra_site_with_text(exam->checker, exam->op, exam->site);
    struct ra_spelling spare;
    if (!exam->modelled)
        ra_report_add_unchecked(exam->report, RA_ORACLE_SENTINEL, &site, "reg_effect does not model it");
    else if (!exam->legal)
        ra_report_add_unchecked(exam->report, RA_ORACLE_SENTINEL, &site,
                                "it breaks a constraint that reg_effect declares, so rewrite_op may decline it");
    else
        ra_report_add_unchecked(exam->report, RA_ORACLE_SENTINEL, &site,
                                "no renaming that the op must accept moves %s (field %u)",
                                ra_register_name(exam->checker->backend, effect->fields[open].reg, &spare), open + 1);
    return false;
}
