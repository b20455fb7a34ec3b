/* A unit is a register that holds no smaller one, or a virtual register. A unit is live after an op if some path from
 * there reads a register that overlaps it before one that covers it is written. A read-modify-write reads, and a
 * conditional op may not write, so neither ends a range. An op that is not modelled is taken to do nothing, and marked.
 *
 * Each unit is followed backwards from the ops that read it, so the work is as large as the answer. */
#include "liveness/sets/live.h"

#include "liveness/sets/graph.h"
#include "liveness/sets/lists.h"
#include "ra/backend.h"

struct liveness {
    const struct ra_backend *backend;
    struct ra_cfg graph;
    struct ra_effect effect;
    struct ra_convention convention;              /* no arguments, and no registers, if the backend gives none */
    ra_ids restored;                              /* the callee-saved registers that the function writes */
    ra_ids virtuals;                              /* sorted; unit register_count + i is virtuals.at[i] */
    struct ra_lists parts;                        /* machine register -> its units */
    struct ra_lists readers, writers;             /* unit -> steps */
    struct ra_lists predecessors, live;           /* step -> steps, and units */
    ra_ids is_modelled, live_in, live_out, stack; /* the two marks hold the latest unit that was followed there */
};

static int compare_ids(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

/* The effect has been validated. */
static void load_effect(struct liveness *liveness, uint32_t step) {
    liveness->effect.count = 0;
    if (liveness->is_modelled.at[step])
        liveness->backend->reg_effect(liveness->backend->context, liveness->graph.steps.at[step].item->op,
                                      &liveness->effect);
}

static bool note_restored(struct liveness *liveness, struct ra_field field) {
    bool is_new = !ra_is_virtual(field.reg) && (field.flags & RA_DEF) &&
                  (ra_register_flags(liveness->backend, field.reg) & RA_REGISTER_CALLEE_SAVED);
    for (uint32_t i = 0; is_new && i < liveness->restored.count; i++)
        is_new = liveness->restored.at[i] != field.reg;
    return !is_new || ra_vec_push(&liveness->restored, field.reg);
}

static void learn_convention(struct liveness *liveness, const void *op) {
    struct ra_op_view view;
    view.effect = liveness->effect;
    ra_ask_meaning(&view, liveness->backend, op);
    if (view.meaning.convention)
        liveness->convention = *view.meaning.convention;
}

static enum ra_status collect_registers(struct liveness *liveness, struct ra_error *error) {
    ra_ids *virtuals = &liveness->virtuals;
    for (uint32_t step = 0; step < liveness->graph.steps.count; step++) {
        const void *op = liveness->graph.steps.at[step].item->op;
        bool modelled = false;
        enum ra_status status = op ? ra_op_effect(liveness->backend, op, &liveness->effect, &modelled, error) : RA_OK;
        if (status != RA_OK)
            return status;
        liveness->is_modelled.at[step] = modelled;
        if (modelled && (!step || liveness->graph.steps.at[step].is_tail_call))
            learn_convention(liveness, op);
        for (uint32_t i = 0; modelled && i < liveness->effect.count; i++) {
            struct ra_field field = liveness->effect.fields[i];
            if (!note_restored(liveness, field) || (ra_is_virtual(field.reg) && !ra_vec_push(virtuals, field.reg)))
                return ra_fail_memory(error);
        }
    }
    if (virtuals->count)
        qsort(virtuals->at, virtuals->count, sizeof *virtuals->at, compare_ids);
    return RA_OK;
}

/* A register that others cover only in part is a unit too, standing for the rest of it. */
static bool is_unit(const struct ra_backend *backend, ra_reg reg) {
    uint64_t covered = 0;
    for (ra_reg other = 0; backend->registers && other < backend->register_count; other++) {
        const struct ra_register *whole = &backend->registers[reg], *part = &backend->registers[other];
        if (part->size < whole->size && ra_registers_overlap(backend, reg, other))
            covered |= (part->offset == whole->offset ? 1U : 0U) |
                       (part->offset + part->size == whole->offset + whole->size ? 2U : 0U);
    }
    return covered != 3;
}

static bool find_parts(struct liveness *liveness, ra_reg reg) {
    const struct ra_backend *backend = liveness->backend;
    if (liveness->parts.heads.at[reg] != RA_NONE)
        return true;
    for (ra_reg unit = 0; unit < backend->register_count; unit++) {
        bool is_part = unit == reg || (ra_registers_overlap(backend, reg, unit) &&
                                       backend->registers[unit].size <= backend->registers[reg].size);
        if (is_part && is_unit(backend, unit) && !ra_lists_add(&liveness->parts, reg, unit))
            return false;
    }
    return true;
}

static bool note_field(struct liveness *liveness, uint32_t step, struct ra_field field) {
    if (field.reg == liveness->convention.program_counter ||
        (field.reg >= liveness->backend->register_count && !ra_is_virtual(field.reg)))
        return true;
    bool reads = field.flags & RA_USE;
    if (!reads && liveness->graph.steps.at[step].conditional)
        return true;
    struct ra_lists *lists = reads ? &liveness->readers : &liveness->writers;
    if (ra_is_virtual(field.reg)) {
        const ra_ids *virtuals = &liveness->virtuals;
        /* Equal entries are one unit, since the search always ends on the same one. */
        const uint32_t *found = bsearch(&field.reg, virtuals->at, virtuals->count, sizeof field.reg, compare_ids);
        return !found ||
               ra_lists_add(lists, liveness->backend->register_count + (uint32_t)(found - virtuals->at), step);
    }
    if (!find_parts(liveness, field.reg))
        return false;
    for (struct ra_list_walk part = ra_list_walk(&liveness->parts, field.reg); ra_list_next(&part);)
        if (!ra_lists_add(lists, part.value, step))
            return false;
    return true;
}

static bool note_read(struct liveness *liveness, uint32_t step, ra_reg reg) {
    return note_field(liveness, step, (struct ra_field){.reg = reg, .flags = RA_USE});
}

/* What the caller, or the callee of a tail call, goes on to read. A jump cannot list that: it may as well be local. */
static bool note_exit(struct liveness *liveness, uint32_t index) {
    const struct ra_convention *convention = &liveness->convention;
    bool calls = liveness->graph.steps.at[index].is_tail_call;
    bool ok = !calls || (note_read(liveness, index, convention->link_register) &&
                         note_read(liveness, index, convention->stack_pointer));
    for (uint32_t i = 0; ok && calls && i < convention->argument_count; i++)
        ok = note_read(liveness, index, convention->arguments[i].reg);
    for (uint32_t i = 0; ok && i < liveness->restored.count; i++) {
        bool is_restored_here = false;
        for (uint32_t f = 0; f < liveness->effect.count; f++)
            is_restored_here |= liveness->effect.fields[f].reg == liveness->restored.at[i];
        ok = is_restored_here || note_read(liveness, index, liveness->restored.at[i]);
    }
    return ok;
}

static bool note_step(struct liveness *liveness, uint32_t index) {
    const struct ra_cfg_op *step = &liveness->graph.steps.at[index];
    bool ok = !ra_cfg_goes_on(step) || step->is_last || ra_lists_add(&liveness->predecessors, index + 1, index);
    for (uint32_t i = 0; ok && i < step->target_count; i++)
        ok = ra_lists_add(&liveness->predecessors, liveness->graph.targets.at[step->first_target + i], index);
    load_effect(liveness, index);
    for (uint32_t i = 0; ok && i < liveness->effect.count; i++)
        ok = note_field(liveness, index, liveness->effect.fields[i]);
    return ok && (!(step->is_tail_call || step->kind == RA_FLOW_RETURN) || note_exit(liveness, index));
}

static bool follow(struct liveness *liveness, uint32_t unit) {
    /* A writer is marked as if it had been visited, which stops the walk there. */
    for (struct ra_list_walk writer = ra_list_walk(&liveness->writers, unit); ra_list_next(&writer);)
        liveness->live_in.at[writer.value] = unit;
    for (struct ra_list_walk reader = ra_list_walk(&liveness->readers, unit); ra_list_next(&reader);) {
        liveness->live_in.at[reader.value] = unit;
        if (!ra_vec_push(&liveness->stack, reader.value))
            return false;
    }
    while (liveness->stack.count) {
        uint32_t step = liveness->stack.at[--liveness->stack.count];
        for (struct ra_list_walk edge = ra_list_walk(&liveness->predecessors, step); ra_list_next(&edge);) {
            uint32_t from = edge.value;
            if ((liveness->live_out.at[from] != unit && !ra_lists_add(&liveness->live, from, unit)) ||
                (liveness->live_in.at[from] != unit && !ra_vec_push(&liveness->stack, from)))
                return false;
            liveness->live_out.at[from] = liveness->live_in.at[from] = unit;
        }
    }
    return true;
}

static bool solve(struct liveness *liveness) {
    uint32_t steps = liveness->graph.steps.count, registers = liveness->backend->register_count;
    uint32_t units = registers + liveness->virtuals.count;
    bool ok = ra_lists_reset(&liveness->parts, registers) && ra_lists_reset(&liveness->readers, units) &&
              ra_lists_reset(&liveness->writers, units) && ra_lists_reset(&liveness->predecessors, steps + 1) &&
              ra_lists_reset(&liveness->live, steps) && ra_ids_fill(&liveness->live_in, steps, RA_NONE) &&
              ra_ids_fill(&liveness->live_out, steps, RA_NONE);
    for (uint32_t step = 0; ok && step < steps; step++)
        ok = note_step(liveness, step);
    for (uint32_t unit = units; ok && unit--;)
        ok = follow(liveness, unit);
    return ok;
}

static void print_step(const struct liveness *liveness, uint32_t step, struct ra_text *text) {
    enum { OP_COLUMNS = 40 };
    const struct ra_backend *backend = liveness->backend;
    const struct ra_item *item = liveness->graph.steps.at[step].item;
    uint32_t start = text->length;
    ra_text_put(text, "    ");
    if (item->text)
        ra_text_append(text, item->text, item->length);
    else if (item->op)
        ra_op_print(backend, item->op, text);
    for (uint32_t i = start; i < text->length; i++)
        if ((unsigned char)text->at[i] < ' ' || text->at[i] == '\x7f')
            text->at[i] = ' ';
    ra_text_printf(text, "%*s // %slive:", (int)(OP_COLUMNS - ra_min(text->length - start, OP_COLUMNS)), "",
                   liveness->is_modelled.at[step] ? "" : "not modelled; ");
    for (struct ra_list_walk entry = ra_list_walk(&liveness->live, step); ra_list_next(&entry);) {
        uint32_t unit = entry.value;
        ra_reg reg = unit < backend->register_count ? unit : liveness->virtuals.at[unit - backend->register_count];
        struct ra_spelling spare;
        ra_text_put(text, " ");
        ra_text_put(text, ra_register_name(backend, reg, &spare));
    }
    ra_text_put(text, "\n");
}

static enum ra_status print(struct liveness *liveness, const struct ra_code *code, struct ra_text *text,
                            struct ra_error *error) {
    if (!ra_cfg_build(&liveness->graph, liveness->backend, code) ||
        !ra_ids_fill(&liveness->is_modelled, liveness->graph.steps.count, 0))
        return ra_fail_memory(error);
    enum ra_status status = collect_registers(liveness, error);
    if (status != RA_OK)
        return status;
    if (!solve(liveness))
        return ra_fail_memory(error);
    uint32_t step = 0;
    for (const struct ra_item *item = code->items; item < code->items + code->count; item++) {
        if (item->kind == RA_ITEM_OP)
            print_step(liveness, step++, text);
        else if (item->kind == RA_ITEM_LABEL)
            ra_text_printf(text, "%.*s:\n", (int)ra_item_text(item).length, ra_item_text(item).at);
    }
    return text->failed ? ra_fail_memory(error) : RA_OK;
}

enum ra_status ra_print_liveness(struct ra_text *text, const struct ra_backend *backend, const struct ra_code *code,
                                 struct ra_error *error) {
    struct liveness liveness = {.backend = backend, .convention = RA_NO_CONVENTION};
    enum ra_status status = print(&liveness, code, text, error);
    struct ra_lists *lists[] = {&liveness.parts, &liveness.readers, &liveness.writers, &liveness.predecessors,
                                &liveness.live};
    ra_ids *vectors[] = {&liveness.virtuals, &liveness.restored, &liveness.is_modelled,
                         &liveness.live_in,  &liveness.live_out, &liveness.stack};
    for (size_t i = 0; i < RA_COUNT_OF(lists); i++)
        ra_lists_free(lists[i]);
    for (size_t i = 0; i < RA_COUNT_OF(vectors); i++)
        ra_vec_free(vectors[i]);
    ra_cfg_free(&liveness.graph);
    return status;
}
