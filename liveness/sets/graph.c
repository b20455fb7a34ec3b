/* Finds where each op may go. A jump whose target is not in the function is a tail call. An indirect jump goes to the
 * entries of the table after it; failing that, to all the code that nothing else reaches; failing that, it is a tail
 * call too. */
#include "liveness/sets/graph.h"

#include "ra/backend.h"

void ra_ask_meaning(struct ra_op_view *view, const struct ra_backend *backend, const void *op) {
    view->meaning = (struct ra_meaning){.effect = &view->effect, .moves = view->moves};
    if (backend->meaning)
        backend->meaning(backend->context, op, &view->meaning);
    view->meaning.identity[RA_MAX_IDENTITY - 1] = '\0';
}

static uint32_t item_of(const struct ra_cfg *graph, uint32_t step) {
    return graph->symbols.ops.at[step];
}

static struct ra_cfg_op make_step(const struct ra_cfg *graph, const struct ra_backend *backend, uint32_t index) {
    const struct ra_code *code = graph->symbols.code;
    uint32_t item = item_of(graph, index), next = item + 1;
    struct ra_flow flow = {};
    if (backend->flow && code->items[item].op)
        backend->flow(backend->context, code->items[item].op, &flow);
    while (next < code->count && code->items[next].kind == RA_ITEM_LABEL)
        next++;
    return (struct ra_cfg_op){.item = &code->items[item],
                              .target = {flow.target ? flow.target : "", flow.target ? flow.target_length : 0},
                              .callee = {"", 0},
                              .label = item && code->items[item - 1].kind == RA_ITEM_LABEL ? item - 1 : RA_NONE,
                              .kind = flow.kind,
                              .conditional = flow.conditional,
                              .is_last = next == code->count || code->items[next].kind != RA_ITEM_OP};
}

static bool add_target(struct ra_cfg *graph, struct ra_cfg_op *step, uint32_t target) {
    if (!step->target_count++)
        step->first_target = graph->targets.count;
    if (target < graph->steps.count)
        graph->steps.at[target].is_target = true;
    return ra_vec_push(&graph->targets, target);
}

static bool is_own_name(const struct ra_cfg *graph, struct ra_view name) {
    const char *own = graph->symbols.code->name;
    return (own && ra_view_equal(name, ra_view_of(own))) || ra_find_label(&graph->symbols, name, 0);
}

/* `1c <f+0x1c>`. Before linking, an op that refers to another function holds no true address: one disassembler then
 * names the callee beside it, and the other shows the op going to itself. */
static uint32_t resolve_address(const struct ra_cfg *graph, struct ra_cfg_op *step) {
    struct ra_view name = ra_item_text(step->item), target = step->target, number = ra_view_take_until(&target, '<');
    ra_view_take_until(&name, '<');
    name = ra_view_take_until(&name, '>');
    uint64_t address = 0;
    if (step->item->symbol)
        name = (struct ra_view){step->item->symbol, step->item->symbol_length};
    bool is_inner = ra_view_find(name, "+") || !name.length;
    if (!is_inner)
        step->callee = name;
    if (step->item->symbol || !ra_parse_number(number, 16, &address) || address == step->item->address ||
        !(is_inner || is_own_name(graph, name)))
        return RA_NONE;
    return ra_op_at_address(&graph->symbols, address);
}

static uint32_t resolve(const struct ra_cfg *graph, uint32_t index) {
    struct ra_cfg_op *step = &graph->steps.at[index];
    if (step->item->has_address)
        return resolve_address(graph, step);
    step->callee = step->target;
    const struct ra_label *label = ra_find_label(&graph->symbols, step->target, item_of(graph, index));
    return label ? label->op : ra_view_is(step->target, ".") ? index : RA_NONE;
}

static bool is_padding(const struct ra_backend *backend, const struct ra_cfg_op *step) {
    struct ra_effect effect;
    effect.count = 0;
    return step->kind == RA_FLOW_NEXT && step->item->op &&
           backend->reg_effect(backend->context, step->item->op, &effect) && !effect.count;
}

/* The first datum after an item, or their count. */
static uint32_t first_datum_after(const struct ra_symbols *symbols, uint32_t item) {
    uint32_t low = 0, high = symbols->data.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (symbols->data.at[middle].item < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool add_named_entries(struct ra_cfg *graph, struct ra_cfg_op *step, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const struct ra_datum *datum = &graph->symbols.data.at[i];
        struct ra_view expression = datum->text;
        const struct ra_label *label = ra_find_label(&graph->symbols, ra_take_symbol(&expression), datum->item);
        if (label && label->op != RA_NONE && !add_target(graph, step, label->op))
            return false;
    }
    return true;
}

static bool add_numbered_entries(struct ra_cfg *graph, struct ra_cfg_op *step, const struct ra_meaning *meaning,
                                 uint32_t first, uint32_t end) {
    const struct ra_symbols *symbols = &graph->symbols;
    uint64_t start = symbols->data.at[first].position, entry = 0;
    uint64_t stop = symbols->data.at[end - 1].position + symbols->data.at[end - 1].size;
    for (uint64_t at = start; at < stop && ra_read_data(symbols, at, meaning->table_entry_size, &entry);
         at += meaning->table_entry_size) {
        /* No op lies at an odd address where one is stored: that bit chooses an instruction set. */
        uint64_t address = meaning->table_scale ? start + entry * meaning->table_scale : entry & ~(uint64_t)1;
        uint32_t target = ra_op_at_address(symbols, address);
        if (target != RA_NONE && !add_target(graph, step, target))
            return false;
    }
    return true;
}

static bool add_table(struct ra_cfg *graph, const struct ra_backend *backend, uint32_t index) {
    const struct ra_symbols *symbols = &graph->symbols;
    struct ra_cfg_op *step = &graph->steps.at[index];
    uint32_t last = index;
    while (!graph->steps.at[last].is_last && is_padding(backend, &graph->steps.at[last + 1]))
        last++;
    uint32_t first = first_datum_after(symbols, item_of(graph, last));
    uint32_t end =
        last + 1 < graph->steps.count ? first_datum_after(symbols, item_of(graph, last + 1)) : symbols->data.count;
    if (first == end)
        return true;
    if (!step->item->has_address)
        return add_named_entries(graph, step, first, end);
    struct ra_op_view view;
    view.effect.count = 0;
    ra_ask_meaning(&view, backend, step->item->op);
    return !view.meaning.table_entry_size || add_numbered_entries(graph, step, &view.meaning, first, end);
}

/* Code that nothing is known to reach, and labels whose address the function's data holds. */
static bool add_orphans(struct ra_cfg *graph, const struct ra_backend *backend, struct ra_cfg_op *into) {
    bool reached = true;
    for (uint32_t i = 0; i < graph->steps.count; i++) {
        const struct ra_cfg_op *step = &graph->steps.at[i];
        reached |= step->is_target;
        if (!reached && is_padding(backend, step))
            continue;
        if (!reached && !add_target(graph, into, i))
            return false;
        reached = ra_cfg_goes_on(step) && !step->is_last;
    }
    return !into->target_count || add_named_entries(graph, into, 0, graph->symbols.data.count);
}

static bool resolve_blind_jumps(struct ra_cfg *graph, const struct ra_backend *backend) {
    const struct ra_cfg_op *first = nullptr;
    for (uint32_t i = 0; i < graph->steps.count; i++) {
        struct ra_cfg_op *step = &graph->steps.at[i];
        if (step->kind != RA_FLOW_INDIRECT || step->target_count)
            continue;
        if (!first && !add_orphans(graph, backend, step))
            return false;
        first = first ? first : step;
        step->first_target = first->first_target;
        step->target_count = first->target_count;
        step->is_tail_call = !step->target_count;
    }
    return true;
}

static bool link_step(struct ra_cfg *graph, const struct ra_backend *backend, uint32_t index) {
    struct ra_cfg_op *step = &graph->steps.at[index];
    if (step->kind == RA_FLOW_INDIRECT)
        return add_table(graph, backend, index);
    if (step->kind != RA_FLOW_JUMP && step->kind != RA_FLOW_CALL)
        return true;
    uint32_t target = resolve(graph, index);
    step->is_tail_call = step->kind == RA_FLOW_JUMP && target == RA_NONE;
    step->calls_inward = step->kind == RA_FLOW_CALL && target && target < graph->steps.count && target != index;
    return step->kind == RA_FLOW_CALL || step->is_tail_call || add_target(graph, step, target);
}

bool ra_cfg_build(struct ra_cfg *graph, const struct ra_backend *backend, const struct ra_code *code) {
    graph->targets.count = 0;
    if (!ra_symbols_collect(&graph->symbols, code) || !ra_vec_resize(&graph->steps, graph->symbols.ops.count))
        return false;
    for (uint32_t i = 0; i < graph->steps.count; i++)
        graph->steps.at[i] = make_step(graph, backend, i);
    for (uint32_t i = 0; i < graph->steps.count; i++)
        if (!link_step(graph, backend, i))
            return false;
    return resolve_blind_jumps(graph, backend);
}

void ra_cfg_free(struct ra_cfg *graph) {
    ra_symbols_free(&graph->symbols);
    ra_vec_free(&graph->steps);
    ra_vec_free(&graph->targets);
}
