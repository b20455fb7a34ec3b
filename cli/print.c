/* `--print`: each phase's view of a listing. All but liveness are written as op dumps. */
#include "ra/dump/print.h"
#include "cli/commands.h"
#include "cli/crash.h"
#include "liveness/sets/live.h"
#include "oracle/sentinel/assign.h"
#include "ra/format/escape.h"

struct printer {
    struct run *run;
    const struct listing *listing;
    struct ra_text text; /* not yet escaped */
    struct ra_effect effect, result;
    struct ra_assigner *assigner;
    struct ra_maps maps;
    void *scratch;
};

static void put_op(struct printer *printer, const void *op, const char *as_written) {
    if (!ra_op_print(printer->listing->backend, op, &printer->text))
        ra_text_put(&printer->text, as_written);
}

static void put_effect(struct printer *printer, const struct ra_effect *effect) {
    const struct ra_backend *backend = printer->listing->backend;
    if (effect->count)
        ra_effect_print(backend, effect, &printer->text);
    else
        ra_text_put(&printer->text, "defs= uses=");
    const char *gap = " implicit=";
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_spelling spare;
        if (effect->fields[i].flags & RA_IMPLICIT) {
            ra_text_printf(&printer->text, "%s%s", gap, ra_register_name(backend, effect->fields[i].reg, &spare));
            gap = ",";
        }
    }
}

static void put_map(struct printer *printer, const char *key, enum ra_side side) {
    const struct ra_backend *backend = printer->listing->backend;
    const struct ra_field *fields = printer->effect.fields;
    const char *gap = "";
    ra_text_printf(&printer->text, " %s=", key);
    for (uint32_t i = 0; i < printer->effect.count; i++) {
        ra_reg from = fields[i].reg, to = ra_maps_get(&printer->maps, side, from);
        uint32_t first = 0;
        while (fields[first].reg != from)
            first++;
        if (to == from || first != i)
            continue;
        struct ra_spelling spare[2];
        ra_text_printf(&printer->text, "%s%s:%s", gap, ra_register_name(backend, from, &spare[0]),
                       ra_register_name(backend, to, &spare[1]));
        gap = ",";
    }
}

static enum ra_status put_call(struct printer *printer, const void *op) {
    const struct ra_backend *backend = printer->listing->backend;
    ra_text_put(&printer->text, "  .rewrite");
    put_map(printer, "defs", RA_DEFS);
    put_map(printer, "uses", RA_USES);
    ra_text_put(&printer->text, " -> ");
    void *made = ra_maps_rewrite(&printer->maps, backend, op, printer->scratch);
    if (!made) {
        ra_text_put(&printer->text, "declined\n");
        return RA_OK;
    }
    bool modelled;
    enum ra_status status = ra_op_effect(backend, made, &printer->result, &modelled, &printer->run->error);
    if (status == RA_OK) {
        put_effect(printer, &printer->result);
        ra_text_put(&printer->text, " // ");
        put_op(printer, made, "the backend has no printer");
        ra_text_put(&printer->text, "\n");
    }
    ra_rewritten_release(backend, op, made, printer->scratch);
    return status;
}

/* One call that moves every field that can move, then one for each read-modify-write field that moves only its use. */
static enum ra_status put_rewrites(struct printer *printer, const void *op) {
    const struct ra_effect *effect = &printer->effect;
    struct ra_wish wishes[RA_MAX_FIELDS];
    ra_reg to[RA_MAX_FIELDS];
    ra_wishes_fill(wishes, effect, RA_WISH_MOVE);
    if (!ra_assign(printer->assigner, effect, wishes, RA_ASSIGN_HIGH, to))
        for (uint32_t i = 0; i < effect->count; i++)
            to[i] = effect->fields[i].reg;
    ra_maps_assign(&printer->maps, effect, to);
    enum ra_status status = put_call(printer, op);
    for (uint32_t i = 0; i < effect->count && status == RA_OK; i++) {
        ra_reg reg = effect->fields[i].reg;
        if ((effect->fields[i].flags & RA_RMW) != RA_RMW || to[i] == reg)
            continue;
        ra_maps_set(&printer->maps, RA_DEFS, reg, reg);
        status = put_call(printer, op);
        ra_maps_set(&printer->maps, RA_DEFS, reg, to[i]);
    }
    ra_maps_restore(&printer->maps);
    return status;
}

static void leave_unchecked(struct printer *printer, const struct ra_site *site, const char *reason) {
    ra_report_add_unchecked(printer->run->report, RA_ORACLE_SENTINEL, site, "%s", reason);
}

/* Its tables are those of whoever wrote the claims. */
static void print_claimed_op(struct printer *printer, const struct ra_dump_op *op) {
    const struct ra_dump *dump = &printer->listing->dump;
    enum phase phase = printer->run->options->phase;
    ra_text_printf(&printer->text, "  %s", ra_dump_text(dump, op).at);
    if (phase != PHASE_OPS)
        ra_dump_print_claims(&printer->text, dump, op);
    ra_text_put(&printer->text, "\n");
    if (phase == PHASE_REWRITE)
        ra_dump_print_rewrites(&printer->text, dump, op);
}

static enum ra_status print_op(struct printer *printer, uint32_t index) {
    if (printer->listing->dump.ops.at[index].claims != RA_NONE) {
        print_claimed_op(printer, &printer->listing->dump.ops.at[index]);
        return RA_OK;
    }
    enum phase phase = printer->run->options->phase;
    struct ra_site site = listing_site(printer->listing, index);
    const char *why_not = "reg_effect does not model it";
    const void *op = listing_op(printer->listing, index, &why_not);
    bool modelled = op != nullptr;
    crash_watch(site);
    if (op && phase != PHASE_OPS) {
        enum ra_status status =
            ra_op_effect(printer->listing->backend, op, &printer->effect, &modelled, &printer->run->error);
        if (status != RA_OK)
            return status;
    }
    ra_text_put(&printer->text, "  ");
    if (!modelled) {
        leave_unchecked(printer, &site, why_not);
        ra_text_printf(&printer->text, "%s // unchecked\n", site.op);
        return RA_OK;
    }
    put_op(printer, op, site.op);
    if (phase != PHASE_OPS) {
        ra_text_put(&printer->text, " // ra: ");
        put_effect(printer, &printer->effect);
    }
    ra_text_put(&printer->text, "\n");
    return phase == PHASE_REWRITE ? put_rewrites(printer, op) : RA_OK;
}

static enum ra_status print_items(struct printer *printer, const struct ra_code *code, uint32_t op) {
    for (const struct ra_item *item = code->items; item < code->items + code->count; item++) {
        enum ra_status status = item->kind == RA_ITEM_OP ? print_op(printer, op++) : RA_OK;
        if (status != RA_OK) {
            printer->run->error.line = item->line;
            return status;
        }
        if (item->kind != RA_ITEM_OP)
            ra_text_printf(&printer->text, item->kind == RA_ITEM_LABEL ? "%.*s:\n" : "  %.*s\n", (int)item->length,
                           item->text);
    }
    return RA_OK;
}

static enum ra_status print_liveness(struct printer *printer, const struct ra_code *code, struct ra_range ops) {
    for (uint32_t i = ops.first; i < ops.first + ops.count; i++) {
        const char *why_not;
        struct ra_site site = listing_site(printer->listing, i);
        if (!listing_op(printer->listing, i, &why_not))
            leave_unchecked(printer, &site, why_not);
    }
    crash_watch((struct ra_site){.file = code->file, .line = code->line, .function = code->name});
    return ra_print_liveness(&printer->text, printer->listing->backend, code, &printer->run->error);
}

static void flush_escaped(struct printer *printer) {
    struct ra_text *out = &printer->run->out;
    for (char *rest = printer->text.at; rest && *rest;) {
        ra_text_put_printable(out, strsep(&rest, "\n"));
        ra_text_put(out, "\n");
    }
    out->failed |= printer->text.failed;
    ra_text_clear(&printer->text);
}

static enum ra_status print_functions(struct printer *printer) {
    const struct ra_dump *dump = &printer->listing->dump;
    struct code_buffer buffer = {};
    enum ra_status status = RA_OK;
    for (uint32_t i = 0; i < dump->functions.count && status == RA_OK; i++) {
        const struct ra_dump_function *function = &dump->functions.at[i];
        struct ra_code code;
        if (function->name)
            ra_text_printf(&printer->text, ".function %s\n", function->name);
        if (!listing_code(printer->listing, i, &buffer, &code))
            status = RA_NO_MEMORY;
        else if (printer->run->options->phase == PHASE_LIVENESS)
            status = print_liveness(printer, &code, function->ops);
        else
            status = print_items(printer, &code, function->ops.first);
        crash_unwatch();
        flush_escaped(printer);
    }
    code_buffer_free(&buffer);
    return status;
}

static bool prepare_rewrites(struct printer *printer, const struct ra_backend *backend) {
    printer->assigner = ra_assigner_new(backend);
    printer->scratch = ra_op_scratch_new(backend);
    return ra_maps_init(&printer->maps, backend->register_count) && printer->assigner && printer->scratch;
}

static enum ra_status print_listing(struct run *run, const struct listing *listing) {
    const struct ra_backend *backend = listing->backend;
    if (!backend && run->options->phase == PHASE_LIVENESS)
        return run_fail(run, listing->file, 0, "liveness needs a backend that reads these ops");
    struct printer printer = {.run = run, .listing = listing};
    enum ra_status status = !backend || prepare_rewrites(&printer, backend) ? print_functions(&printer) : RA_NO_MEMORY;
    ra_maps_free(&printer.maps);
    ra_assigner_free(printer.assigner);
    free(printer.scratch);
    ra_text_free(&printer.text);
    return run_blame(run, listing->file, status);
}

static enum ra_status print_input(struct run *run, const struct input *input) {
    if (input->kind != INPUT_DUMP)
        return run_fail(run, input->name, 0, "--print takes an op dump or a listing");
    struct listing listing;
    enum ra_status status = listing_read(run, input, PARSE_ALL, &listing);
    if (status == RA_OK)
        status = print_listing(run, &listing);
    listing_free(&listing);
    return status;
}

enum ra_status command_print(struct run *run) {
    return input_for_each(run, print_input);
}
