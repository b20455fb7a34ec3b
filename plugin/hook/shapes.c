#include "plugin/hook/shapes.h"

#include "oracle/lowering/identity.h"
#include "ra/backend.h"

/* Names of callees make shapes without end, and a JIT runs for long. */
enum { MOST_SHAPES = 1 << 16 };

void ra_shapes_free(struct ra_shapes *shapes) {
    ra_op_checker_free(shapes->checker);
    free(shapes->scratch);
    ra_names_free(&shapes->keys);
    ra_vec_free(&shapes->last_function);
    ra_text_free(&shapes->printed);
    ra_text_free(&shapes->shape);
    ra_text_free(&shapes->key);
    shapes->checker = nullptr;
    shapes->scratch = nullptr;
    shapes->keys = (struct ra_names){};
    shapes->function = 0;
}

void ra_shapes_begin_function(struct ra_shapes *shapes) {
    if (shapes->keys.entries.count > MOST_SHAPES || shapes->function == UINT32_MAX)
        ra_shapes_free(shapes);
    shapes->function++;
}

static uint32_t first_holder(const struct ra_effect *effect, ra_reg reg) {
    uint32_t first = 0;
    while (effect->fields[first].reg != reg)
        first++;
    return first;
}

/* False if nothing tells this op from others. */
static bool spell_shape(struct ra_shapes *shapes, const struct ra_item *item) {
    const struct ra_backend *backend = shapes->backend;
    struct ra_flow flow = {};
    ra_text_clear(&shapes->printed);
    ra_text_clear(&shapes->shape);
    ra_text_clear(&shapes->key);
    if (backend->flow)
        backend->flow(backend->context, item->op, &flow);
    struct ra_view text = ra_op_print(backend, item->op, &shapes->printed)
                              ? ra_view_of(ra_text_string(&shapes->printed))
                              : ra_item_text(item);
    ra_append_blanked(&shapes->shape, backend, &shapes->effect, text, (struct ra_view){flow.target, flow.target_length},
                      true);
    ra_text_put(&shapes->key, ra_text_string(&shapes->shape));
    for (uint32_t i = 0; i < shapes->effect.count; i++) {
        struct ra_field field = shapes->effect.fields[i];
        uint16_t parts[] = {field.flags, field.reg_class, (uint16_t)first_holder(&shapes->effect, field.reg)};
        ra_text_append(&shapes->key, (const char *)parts, sizeof parts);
    }
    return text.length;
}

/* Virtual registers are numbered by field, so that a finding reads the same whichever op showed it first. */
static enum ra_status check_new_shape(struct ra_shapes *shapes, const void *op, const struct ra_site *site,
                                      struct ra_report *report, struct ra_error *error) {
    const struct ra_backend *backend = shapes->backend;
    struct ra_rename renames[RA_MAX_FIELDS];
    struct ra_map map = {.virtuals = renames};
    for (uint32_t i = 0; i < shapes->effect.count; i++)
        if (ra_is_virtual(shapes->effect.fields[i].reg))
            renames[map.virtual_count++] = (struct ra_rename){shapes->effect.fields[i].reg, RA_VIRTUAL | i};
    void *renamed =
        map.virtual_count ? backend->rewrite_op(backend->context, op, &map, &map, shapes->scratch) : nullptr;
    enum ra_status status =
        ra_check_op(shapes->checker, renamed ? renamed : op, shapes->key.at, shapes->key.length, site, report, error);
    ra_op_release(backend, renamed, shapes->scratch);
    return status;
}

static enum ra_status check_op(struct ra_shapes *shapes, const struct ra_code *code, uint32_t index,
                               struct ra_report *report, struct ra_error *error) {
    const struct ra_item *item = &code->items[index];
    struct ra_site site = {code->file, ra_item_line(code, index), code->name, nullptr};
    bool modelled = false;
    enum ra_status status = ra_op_effect(shapes->backend, item->op, &shapes->effect, &modelled, error);
    if (status != RA_OK)
        return status;
    if (!spell_shape(shapes, item) && !shapes->printed.failed)
        return ra_check_op(shapes->checker, item->op, nullptr, 0, &site, report, error);
    uint32_t key = ra_names_intern(&shapes->keys, ra_text_string(&shapes->key), shapes->key.length);
    if (shapes->printed.failed || shapes->shape.failed || shapes->key.failed || key == RA_NONE ||
        !ra_ids_reach(&shapes->last_function, key, 0))
        return ra_fail_memory(error);
    uint32_t last = shapes->last_function.at[key];
    shapes->last_function.at[key] = shapes->function;
    site.op = ra_text_string(&shapes->shape);
    if (!last)
        return check_new_shape(shapes, item->op, &site, report, error);
    return last == shapes->function
               ? RA_OK
               : ra_check_op(shapes->checker, item->op, shapes->key.at, shapes->key.length, &site, report, error);
}

enum ra_status ra_shapes_check(struct ra_shapes *shapes, const struct ra_code *code, struct ra_report *report,
                               struct ra_error *error) {
    enum ra_status status = shapes->checker ? RA_OK : ra_op_checker_new(shapes->backend, &shapes->checker, error);
    if (!shapes->scratch)
        shapes->scratch = ra_op_scratch_new(shapes->backend);
    if (!shapes->scratch)
        return ra_fail_memory(error);
    for (uint32_t i = 0; status == RA_OK && i < code->count; i++)
        if (code->items[i].kind == RA_ITEM_OP && code->items[i].op)
            status = check_op(shapes, code, i, report, error);
    return status;
}
