#include "oracle/sentinel/catalogue.h"

#include <string.h>

struct walk {
    const struct ra_backend *backend;
    const struct ra_watch *watch;
    uint32_t total;
    void *scratch;
    struct ra_text label, text;
};

void ra_opcode_print(const struct ra_backend *backend, uint32_t opcode, struct ra_text *text) {
    bool named = backend->opcode_name && opcode < backend->opcode_count;
    const char *name = named ? backend->opcode_name(backend->context, opcode) : nullptr;
    if (name)
        ra_text_put(text, name);
    else
        ra_text_printf(text, "opcode %u", opcode);
}

struct ra_case ra_case_assigned(const struct ra_case *of, const struct ra_effect *effect, const ra_reg *to) {
    struct ra_case assigned = *of;
    for (uint32_t r = 0; r < of->register_count; r++)
        for (uint32_t i = 0; i < effect->count; i++)
            if (effect->fields[i].reg == of->registers[r] && !(effect->fields[i].flags & RA_IMPLICIT))
                assigned.registers[r] = to[i];
    return assigned;
}

void *ra_case_build(const struct ra_backend *backend, const struct ra_case *of, void *scratch) {
    memset(scratch, 0, backend->op_size);
    return backend->build(backend->context, of, scratch);
}

static bool fetch(const struct ra_backend *backend, uint32_t index, struct ra_case *out) {
    memset(out, 0, sizeof *out);
    return backend->catalogue(backend->context, index, out);
}

static void announce(const struct walk *walk, uint32_t index, const char *what) {
    if (walk->watch && walk->watch->now)
        walk->watch->now(walk->watch->context, index, walk->total, what);
}

/* Counting first refuses a catalogue without end before any time is spent on it. */
static enum ra_status count_cases(struct walk *walk, struct ra_error *error) {
    struct ra_case of;
    announce(walk, 0, "the catalogue");
    while (fetch(walk->backend, walk->total, &of))
        if (++walk->total > RA_MAX_CASES)
            return ra_fail(error, RA_BAD_BACKEND, 0, "the catalogue has not ended after %d cases", RA_MAX_CASES);
    return RA_OK;
}

static enum ra_status fetch_valid(const struct ra_backend *backend, uint32_t index, struct ra_case *of,
                                  struct ra_error *error) {
    if (!fetch(backend, index, of))
        return ra_fail(error, RA_BAD_BACKEND, 0, "the catalogue had a case %u, and now has none", index);
    if (backend->opcode_count && of->opcode >= backend->opcode_count)
        return ra_fail(error, RA_BAD_BACKEND, 0, "case %u has opcode %u, but opcode_count is %u", index, of->opcode,
                       backend->opcode_count);
    if (of->register_count > RA_MAX_CASE_REGISTERS)
        return ra_fail(error, RA_BAD_BACKEND, 0, "case %u has %u registers; the limit is %u", index, of->register_count,
                       RA_MAX_CASE_REGISTERS);
    for (uint32_t r = 0; r < of->register_count; r++)
        if (!ra_is_virtual(of->registers[r]) && of->registers[r] >= backend->register_count)
            return ra_fail(error, RA_BAD_BACKEND, 0, "case %u has register %u, but register_count is %u", index,
                           of->registers[r], backend->register_count);
    return RA_OK;
}

static enum ra_status visit_case(struct walk *walk, uint32_t index, ra_visit_case *visit, void *context,
                                 struct ra_error *error) {
    const struct ra_backend *backend = walk->backend;
    struct ra_case of;
    announce(walk, index, "the catalogue");
    enum ra_status status = fetch_valid(backend, index, &of, error);
    if (status != RA_OK)
        return status;
    ra_text_clear(&walk->label);
    ra_text_printf(&walk->label, "case %u (", index);
    ra_opcode_print(backend, of.opcode, &walk->label);
    ra_text_put(&walk->label, ")");
    const char *text = ra_text_string(&walk->label);
    announce(walk, index, text);

    void *op = ra_case_build(backend, &of, walk->scratch);
    if (!op)
        return ra_fail(error, RA_BAD_BACKEND, 0, "build refused %s with the catalogue's own registers", text);
    ra_text_clear(&walk->text);
    if (ra_op_print(backend, op, &walk->text) && walk->text.length)
        text = ra_text_string(&walk->text);
    announce(walk, index, text);
    if (walk->label.failed || walk->text.failed)
        status = ra_fail_memory(error);
    else
        status = visit(context, &(struct ra_visit){index, &of, op, text}, error);
    ra_op_release(backend, op, walk->scratch);
    return status;
}

enum ra_status ra_catalogue_walk(const struct ra_backend *backend, const struct ra_watch *watch, ra_visit_case *visit,
                                 void *context, struct ra_error *error) {
    if (!backend->catalogue || !backend->build)
        return ra_fail(error, RA_BAD_BACKEND, 0, "%s has no %s callback, so its ops can only be checked one by one",
                       ra_backend_name(backend), backend->catalogue ? "build" : "catalogue");
    struct walk walk = {.backend = backend, .watch = watch, .scratch = ra_op_scratch_new(backend)};
    enum ra_status status = walk.scratch ? count_cases(&walk, error) : ra_fail_memory(error);
    for (uint32_t index = 0; index < walk.total && status == RA_OK; index++)
        status = visit_case(&walk, index, visit, context, error);
    announce(&walk, walk.total, "the catalogue");
    free(walk.scratch);
    ra_text_free(&walk.label);
    ra_text_free(&walk.text);
    return status;
}
