#include "oracle/allocation/changes.h"

void ra_clobber_check_free(struct ra_clobber_check *check) {
    free(check->written_in.at);
    free(check->is_read.at);
}

void ra_report_change(struct ra_wording *wording, struct ra_step pair, const char *message) {
    struct ra_finding finding = {
        .rule = RA_RULE_CHANGED_CODE, .site = ra_op_site(wording, RA_AFTER, pair.op[RA_AFTER]), .message = message};
    const char *was = ra_op_site(wording, RA_BEFORE, pair.op[RA_BEFORE]).op;
    finding.measured =
        ra_words(wording, "%s; was %s", finding.site.op ? finding.site.op : "nothing", was ? was : "nothing");
    ra_report_add(wording->report, &finding);
    if (was)
        ra_note_op(wording, RA_BEFORE, pair.op[RA_BEFORE], "before allocation");
}

static bool is_register(const struct ra_operand *operand, unsigned kinds) {
    return (kinds >> operand->kind & 1) && ra_place_kind(operand->place) == RA_PLACE_REGISTER;
}

enum {
    READS = 1U << RA_OPERAND_USE,
    WRITES = 1U << RA_OPERAND_DEF | 1U << RA_OPERAND_CLOBBER | 1U << RA_OPERAND_OVERWRITE
};

static void mark_roots(ra_ids *marks, uint32_t mark, const struct ra_function *function, struct ra_operand_range range,
                       unsigned kinds) {
    for (uint32_t i = range.first; i < range.end; i++)
        if (is_register(&function->operands.at[i], kinds))
            for (struct ra_span_walk walk = ra_register_spans(function->vocabulary, function->operands.at[i].place);
                 walk.left;)
                marks->at[ra_span_next(&walk).storage] = mark;
}

static bool is_ever_read(struct ra_clobber_check *check, struct ra_wording *wording, uint32_t root) {
    const struct ra_function *after = wording->route->function[RA_AFTER];
    if (!check->is_read.count) {
        if (!ra_ids_fill(&check->is_read, after->vocabulary->roots.count, false)) {
            wording->report->failed = true;
            return false;
        }
        mark_roots(&check->is_read, true, after, (struct ra_operand_range){0, after->operands.count}, READS);
    }
    return check->is_read.at[root];
}

static bool same_registers(const struct ra_route *route, struct ra_operand_range before,
                           struct ra_operand_range after) {
    if (before.end - before.first != after.end - after.first)
        return false;
    for (uint32_t i = 0; i < before.end - before.first; i++)
        if (route->function[RA_BEFORE]->operands.at[before.first + i].place.id !=
            route->function[RA_AFTER]->operands.at[after.first + i].place.id)
            return false;
    return true;
}

void ra_check_destroyed(struct ra_clobber_check *check, struct ra_wording *wording, struct ra_step pair,
                        struct ra_operand_range destroyed, struct ra_operand_range declared) {
    const struct ra_function *before = wording->route->function[RA_BEFORE];
    const struct ra_function *after = wording->route->function[RA_AFTER];
    if (destroyed.first == destroyed.end || same_registers(wording->route, destroyed, declared))
        return;
    if (!ra_ids_reach(&check->written_in, after->vocabulary->roots.count, 0)) {
        wording->report->failed = true;
        return;
    }
    const struct ra_op *op = &after->ops.at[pair.op[RA_AFTER]];
    mark_roots(&check->written_in, ++check->round, after, declared, WRITES);
    if (before->operands.at[destroyed.first].kind == RA_OPERAND_CLOBBER)
        mark_roots(&check->written_in, check->round, after, (struct ra_operand_range){op->defs, op->inputs}, WRITES);
    for (uint32_t i = destroyed.first; i < destroyed.end; i++) {
        const struct ra_operand *operand = &before->operands.at[i];
        if (!is_register(operand, WRITES))
            continue;
        for (struct ra_span_walk walk = ra_register_spans(before->vocabulary, operand->place); walk.left;) {
            uint32_t root = ra_span_next(&walk).storage;
            if (check->written_in.at[root] != check->round && is_ever_read(check, wording, root)) {
                ra_report_change(wording, pair,
                                 ra_words(wording, "'%s' destroys %s, but no longer says so",
                                          ra_op_site(wording, RA_AFTER, pair.op[RA_AFTER]).op,
                                          ra_place_words(wording, RA_BEFORE, operand->place)));
                return;
            }
        }
    }
}

void ra_check_clobbers(struct ra_clobber_check *check, struct ra_wording *wording, struct ra_step pair) {
    const struct ra_op *before = &wording->route->function[RA_BEFORE]->ops.at[pair.op[RA_BEFORE]];
    const struct ra_op *after = &wording->route->function[RA_AFTER]->ops.at[pair.op[RA_AFTER]];
    ra_check_destroyed(check, wording, pair, (struct ra_operand_range){before->clobbers, before->targets},
                       (struct ra_operand_range){after->clobbers, after->targets});
}
