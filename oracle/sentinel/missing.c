/* rewrite_op has no business with a map entry for a register, or a role, that the op does not have. So if such an
 * entry changes its answer, the op has it and the effect is incomplete. Where both tables ignore a field, only a third
 * view can tell: the constructor or the printer. */
#include "oracle/sentinel/missing.h"

#include "oracle/sentinel/words.h"

enum { VIRTUALS_SEARCHED = 1 << 16 };

static struct ra_question moving(const struct ra_exam *exam, ra_reg reg, unsigned sides) {
    ra_reg target = ra_maps_get(&exam->checker->stirred, RA_USES, reg);
    return (struct ra_question){.singles_out = true,
                                .reg = reg,
                                .as_use = sides & RA_USE ? target : reg,
                                .as_def = sides & RA_DEF ? target : reg};
}

static bool is_explicit(const struct ra_exam *exam, unsigned roles, ra_reg reg) {
    for (uint32_t i = 0; i < exam->effect.count; i++) {
        struct ra_field field = exam->effect.fields[i];
        if (field.reg == reg && (field.flags & roles) && !(field.flags & RA_IMPLICIT))
            return true;
    }
    return false;
}

static enum ra_symptom renamed_as(bool used, bool defined) {
    if (used == defined)
        return RA_RENAMED_SOMEHOW;
    return used ? RA_RENAMED_AS_USE : RA_RENAMED_AS_DEF;
}

static bool blame_if_it_matters(struct ra_exam *exam, ra_reg reg, struct ra_observation *seen) {
    struct ra_question both = moving(exam, reg, RA_RMW);
    if (both.as_use == reg || ra_effect_holds(&exam->effect, RA_ROLES, reg))
        return false;
    ra_ask(exam, &both, seen);
    if (ra_undisturbed(seen))
        return false;
    struct ra_question as_use = moving(exam, reg, RA_USE), as_def = moving(exam, reg, RA_DEF);
    ra_ask(exam, &as_use, seen);
    bool used = !ra_undisturbed(seen);
    ra_ask(exam, &as_def, seen);
    bool defined = !ra_undisturbed(seen);
    ra_blame_register(exam, &both, renamed_as(used, defined), reg);
    return true;
}

/* The scan costs a call for each register, but only an op that is known to be at fault gets that far. */
void ra_seek_unlisted(struct ra_exam *exam) {
    struct ra_question all = {.stir = true};
    struct ra_observation seen;
    ra_ask(exam, &all, &seen);
    if (ra_undisturbed(&seen))
        return;
    bool declined = seen.outcome == RA_CALL_DECLINED;
    for (ra_reg reg = 0; reg < exam->checker->backend->register_count; reg++)
        if (blame_if_it_matters(exam, reg, &seen))
            return;
    for (uint32_t number = 0; number < VIRTUALS_SEARCHED; number++)
        if (blame_if_it_matters(exam, RA_VIRTUAL | number, &seen))
            return;
    ra_blame_op(exam, &all, declined ? RA_DECLINED : RA_UNLISTED_MATTERS);
}

bool ra_next_unlisted_role(const struct ra_exam *exam, uint32_t *cursor, struct ra_question *question) {
    static const unsigned roles[] = {RA_USE, RA_WRITES, RA_ROLES};
    while (*cursor < exam->effect.count * RA_COUNT_OF(roles)) {
        ra_reg reg = exam->effect.fields[*cursor / RA_COUNT_OF(roles)].reg;
        unsigned role = roles[(*cursor)++ % RA_COUNT_OF(roles)];
        *question = moving(exam, reg, role);
        if (!is_explicit(exam, role, reg) && (question->as_use != reg || question->as_def != reg))
            return true;
    }
    return false;
}

/* A listed field that follows the wrong map disturbs these calls too, but then the listed registers change. */
void ra_seek_unlisted_role(struct ra_exam *exam) {
    struct ra_question question;
    struct ra_observation seen;
    for (uint32_t cursor = 0; !exam->stopped && ra_next_unlisted_role(exam, &cursor, &question);) {
        ra_ask(exam, &question, &seen);
        if (seen.outcome != RA_CALL_ACCEPTED ||
            (seen.as_expected ? seen.same_op : seen.after.count <= exam->effect.count))
            continue;
        bool used = question.as_use != question.reg, defined = question.as_def != question.reg;
        ra_blame_register(exam, &question, renamed_as(used, defined), question.reg);
    }
}

static bool overlaps_effect(const struct ra_backend *backend, const struct ra_effect *effect, ra_reg reg) {
    for (uint32_t i = 0; i < effect->count; i++)
        if (ra_registers_overlap(backend, effect->fields[i].reg, reg))
            return true;
    return false;
}

/* A register like `reg` that the op has nothing to do with, or `reg` itself if there is none. */
static ra_reg stranger_like(const struct ra_exam *exam, ra_reg reg) {
    struct ra_registers bank = ra_pool_of(ra_assigner_pools(exam->checker->assigner), (struct ra_field){.reg = reg});
    for (uint32_t i = 0; i < bank.count; i++)
        if (bank.at[i] != reg && !overlaps_effect(exam->checker->backend, &exam->effect, bank.at[i]))
            return bank.at[i];
    return reg;
}

/* A case may carry a register that its shape has no use for, and an entry that overlaps a register may or may not
 * stand for it. Building the op on another register settles both. */
static bool case_register_is_missed(const struct ra_exam *exam, uint32_t index) {
    const struct ra_backend *backend = exam->checker->backend;
    ra_reg reg = exam->of->registers[index];
    if (!ra_register_allocatable(backend, reg) || is_explicit(exam, RA_ROLES, reg))
        return false;
    void *scratch = exam->checker->scratch[RA_FOR_BUILT];
    struct ra_case changed = *exam->of;
    ra_reg stranger = changed.registers[index] = stranger_like(exam, reg);
    void *built = stranger != reg && ra_can_compare(backend) ? ra_case_build(backend, &changed, scratch) : nullptr;
    if (!built)
        return !overlaps_effect(backend, &exam->effect, reg);
    struct ra_effect effect;
    bool modelled;
    bool missed = !ra_ops_alike(exam->checker, built, exam->op) &&
                  (!overlaps_effect(backend, &exam->effect, reg) ||
                   (ra_op_effect(backend, built, &effect, &modelled, nullptr) == RA_OK && modelled &&
                    !overlaps_effect(backend, &effect, stranger)));
    ra_op_release(backend, built, scratch);
    return missed;
}

static void blame_ignored(struct ra_exam *exam, ra_reg reg) {
    struct ra_question question = moving(exam, reg, RA_RMW);
    ra_blame_register(exam, &question, RA_IGNORED_BY_BOTH, reg);
}

void ra_seek_in_case(struct ra_exam *exam) {
    for (uint32_t r = 0; exam->of && r < exam->of->register_count && !exam->stopped; r++)
        if (case_register_is_missed(exam, r))
            blame_ignored(exam, exam->of->registers[r]);
}

/* The op's text, if it spells each field but `except` as the register table does. Else it proves nothing. */
static const char *faithful_text(const struct ra_exam *exam, uint32_t except) {
    const struct ra_backend *backend = exam->checker->backend;
    struct ra_text *text = &exam->checker->texts[RA_FIRST_TEXT];
    ra_text_clear(text);
    if (!ra_op_print(backend, exam->op, text))
        return nullptr;
    struct ra_spelling spare;
    for (uint32_t i = 0; i < exam->effect.count; i++) {
        struct ra_field field = exam->effect.fields[i];
        if (i != except && !(field.flags & (RA_IMPLICIT | RA_IN_LIST | RA_CONSECUTIVE)) &&
            !ra_text_names(ra_text_string(text), ra_register_name(backend, field.reg, &spare)))
            return nullptr;
    }
    return ra_text_string(text);
}

bool ra_text_lacks_field(const struct ra_exam *exam, uint32_t field) {
    struct ra_field of = exam->effect.fields[field];
    const char *text = of.flags & (RA_IN_LIST | RA_CONSECUTIVE) ? nullptr : faithful_text(exam, field);
    struct ra_spelling spare;
    return text && !ra_text_names(text, ra_register_name(exam->checker->backend, of.reg, &spare));
}

static ra_reg register_spelt(const struct ra_backend *backend, struct ra_word word) {
    if (word.text[0] == '%' && word.length > 1 && word.text[1] >= '0' && word.text[1] <= '9')
        return RA_VIRTUAL | (ra_reg)strtoul(word.text + 1, nullptr, 10);
    struct ra_spelling spare;
    for (ra_reg reg = 0; reg < backend->register_count; reg++)
        if (ra_word_is(word, ra_register_name(backend, reg, &spare)))
            return reg;
    return RA_NONE;
}

void ra_seek_in_text(struct ra_exam *exam) {
    const struct ra_backend *backend = exam->checker->backend;
    const char *text = exam->text_is_plain ? faithful_text(exam, RA_NONE) : nullptr;
    for (struct ra_word word = {}; text && ra_word_next(text, &word);) {
        ra_reg reg = register_spelt(backend, word);
        if (reg != RA_NONE && ra_register_allocatable(backend, reg) && !overlaps_effect(backend, &exam->effect, reg)) {
            blame_ignored(exam, reg);
            return;
        }
    }
}
