/* The coalescer and the spiller commute instructions, which may change the opcode or an immediate: a conditional move
 * gets the opposite condition, and a fused multiply-add another order. All the forms that an instruction can reach so
 * mean the same, and the least of them stands for the rest. */
#include "plugin/llvm/translate/translation.h"

#include <string.h>

enum { MOST_FORMS = 36 };

struct orbit {
    struct mir_form forms[MOST_FORMS];
    uint32_t count;
};

static int compare_immediates(const struct mir_form *a, const struct mir_form *b) {
    if (a->opcode != b->opcode)
        return a->opcode < b->opcode ? -1 : 1;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->operands[i].kind == MIR_IMMEDIATE && a->operands[i].immediate != b->operands[i].immediate)
            return a->operands[i].immediate < b->operands[i].immediate ? -1 : 1;
    return 0;
}

/* A bit for each operand that differs between two forms with equal opcodes and immediates. */
static uint32_t moved_operands(const struct mir_form *a, const struct mir_form *b) {
    uint32_t moved = 0;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->operands[i].kind != MIR_IMMEDIATE && a->operands[i].subregister != b->operands[i].subregister)
            moved |= 1U << i;
    return moved;
}

static void add_form(struct orbit *orbit, const struct mir_form *form) {
    for (uint32_t i = 0; i < orbit->count; i++)
        if (compare_immediates(&orbit->forms[i], form) == 0 && !moved_operands(&orbit->forms[i], form))
            return;
    if (orbit->count < MOST_FORMS)
        orbit->forms[orbit->count++] = *form;
}

static bool may_move(const struct mir_operand *operand) {
    return operand->kind == MIR_VIRTUAL && !(operand->flags & MIR_DEF);
}

static void add_neighbours(const struct mir_translation *translation, struct orbit *orbit, struct mir_form form) {
    for (uint32_t a = 0; a < form.count; a++)
        for (uint32_t b = a + 1; b < form.count && may_move(&form.operands[a]); b++) {
            struct mir_form commuted = form;
            if (may_move(&form.operands[b]) &&
                mir_commute(translation->target->machine, translation->source, &commuted, a, b))
                add_form(orbit, &commuted);
        }
}

static struct mir_symmetry explore(const struct mir_translation *translation, const struct mir_form *start) {
    struct orbit orbit;
    orbit.forms[0] = *start;
    orbit.count = 1;
    struct mir_symmetry symmetry = {.form = *start};
    for (uint32_t i = 0; i < orbit.count; i++) {
        add_neighbours(translation, &orbit, orbit.forms[i]);
        int order = compare_immediates(&orbit.forms[i], &symmetry.form);
        symmetry.has_variants |= order != 0;
        symmetry.is_rearranged |= order < 0;
        if (order < 0)
            symmetry.form = orbit.forms[i];
    }
    for (uint32_t i = 0; i < orbit.count; i++)
        if (compare_immediates(&orbit.forms[i], &symmetry.form) == 0)
            symmetry.swappable |= moved_operands(&orbit.forms[i], &symmetry.form);
    return symmetry;
}

/* Keeps only what commuting can depend on. Addresses and symbols become operands of no interest. */
static struct mir_operand outline(const struct mir_view *view, uint32_t index) {
    const struct mir_operand *operand = &view->operands[index];
    const struct mir_field_facts *field = &view->opcode->fields[index].facts;
    struct mir_operand outlined = {.immediate = 0, .flags = operand->flags & MIR_DEF, .subregister = (uint16_t)index};
    if (field->is_address || field->is_optional_def) {
        outlined.kind = mir_has_place(operand) || operand->kind == MIR_NO_REGISTER ? MIR_NO_REGISTER : MIR_SYMBOL;
    } else if (operand->kind == MIR_IMMEDIATE || operand->kind == MIR_NO_REGISTER ||
               (operand->kind == MIR_REGISTER && (field->reg_class == MIR_NO_CLASS || field->is_predicate))) {
        outlined.kind = operand->kind;
        if (operand->kind == MIR_IMMEDIATE)
            outlined.immediate = operand->immediate;
        else
            outlined.number = operand->number;
    } else {
        outlined.kind = mir_has_place(operand) ? MIR_VIRTUAL : MIR_SYMBOL;
    }
    return outlined;
}

static const struct mir_symmetry *find_symmetry(struct mir_translation *translation, const struct mir_view *view) {
    struct mir_target *target = translation->target;
    struct mir_opcode *opcode = view->opcode;
    if (opcode->symmetry)
        return &target->symmetries.at[opcode->symmetry - 1];
    struct {
        uint64_t optimises_size;
        struct mir_form form;
    } key;
    key.optimises_size = translation->source->optimises_size;
    key.form.opcode = opcode->number;
    key.form.count = opcode->facts.operand_count;
    bool serves_all = true;
    for (uint32_t i = 0; i < key.form.count; i++) {
        key.form.operands[i] = outline(view, i);
        serves_all &= key.form.operands[i].kind == MIR_VIRTUAL || opcode->fields[i].facts.is_address ||
                      (opcode->fields[i].facts.is_predicate && key.form.operands[i].kind != MIR_REGISTER) ||
                      opcode->fields[i].facts.is_optional_def;
    }
    uint32_t id = ra_names_intern(&target->symmetry_keys, &key,
                                  sizeof key - (MIR_MAX_COMMUTED - key.form.count) * sizeof key.form.operands[0]);
    if (!mir_allocated(translation,
                       id != RA_NONE && (id < target->symmetries.count ||
                                         ra_vec_push(&target->symmetries, explore(translation, &key.form)))))
        return nullptr;
    if (serves_all && !target->symmetries.at[id].has_variants)
        opcode->symmetry = id + 1;
    return &target->symmetries.at[id];
}

static uint16_t moved_tie(const struct mir_form *form, uint32_t old_count, uint16_t tie) {
    for (uint32_t i = 0; i < form->count; i++)
        if (form->operands[i].kind != MIR_IMMEDIATE && form->operands[i].subregister + 1U == tie)
            return (uint16_t)(i + 1);
    return (uint16_t)(tie + form->count - old_count);
}

static bool rearrange(struct mir_translation *translation, struct mir_view *view, const struct mir_form *form) {
    uint32_t old_count = view->opcode->facts.operand_count;
    struct mir_operand old[MIR_MAX_COMMUTED];
    memcpy(old, view->operands, old_count * sizeof *old);
    struct mir_opcode *opcode = mir_opcode(translation->target, form->opcode);
    struct mir_operand *operands = mir_edit(translation, view, MIR_MAX_COMMUTED);
    if (!opcode || !operands)
        return false;
    memmove(&operands[form->count], &operands[old_count], (view->count - old_count) * sizeof *operands);
    for (uint32_t i = 0; i < form->count; i++) {
        const struct mir_operand *wanted = &form->operands[i];
        operands[i] = wanted->kind == MIR_IMMEDIATE
                          ? (struct mir_operand){.kind = MIR_IMMEDIATE, .immediate = wanted->immediate}
                          : old[wanted->subregister];
        if ((operands[i].flags & MIR_DEF) && operands[i].tie)
            operands[i].tie = moved_tie(form, old_count, operands[i].tie);
    }
    view->opcode = opcode;
    view->count += form->count - old_count;
    return true;
}

const struct mir_symmetry *mir_canonicalise(struct mir_translation *translation, struct mir_view *view) {
    uint32_t count = view->opcode->facts.operand_count;
    if (count >= MIR_MAX_COMMUTED || count > view->count || (count && (view->operands[count - 1].flags & MIR_IMPLICIT)))
        return nullptr;
    const struct mir_symmetry *symmetry = find_symmetry(translation, view);
    return symmetry && (!symmetry->is_rearranged || rearrange(translation, view, &symmetry->form)) ? symmetry : nullptr;
}
