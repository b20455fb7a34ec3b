/* Constraints concern one op's places and nothing else, so each op is checked alone: against what the before op asks
 * and against what it asks itself. A virtual register is not allocated yet and so meets any constraint, unless the
 * before op had met it and the after op no longer does. */
#include "oracle/allocation/constraints.h"

/* An op, and the op at the same operand positions whose constraints it must meet. */
struct demand {
    const struct ra_function *function, *model_function;
    const struct ra_op *op, *model;
    struct ra_effort *effort;
};

static bool overlap(const struct ra_function *function, struct ra_place a, struct ra_place b) {
    struct ra_locator locator = ra_locator_of(function);
    struct ra_span spans[2];
    if (ra_locate(&locator, a, &spans[0]) && ra_locate(&locator, b, &spans[1]) && spans[0].storage != spans[1].storage)
        return false;
    struct ra_span own[2];
    for (struct ra_span_walk first = ra_place_spans(function, a, &own[0]); first.left;) {
        struct ra_span span = ra_span_next(&first);
        for (struct ra_span_walk second = ra_place_spans(function, b, &own[1]); second.left;)
            if (ra_spans_overlap(span, ra_span_next(&second)))
                return true;
    }
    return false;
}

/* Whether the narrower place is the least significant bytes of the other. */
static bool coincide(const struct ra_function *function, struct ra_place a, struct ra_place b) {
    if (a.id == b.id && a.offset == b.offset && a.size == b.size)
        return true;
    struct ra_span own[2];
    struct ra_span_walk first = ra_place_spans(function, a, &own[0]);
    struct ra_span_walk second = ra_place_spans(function, b, &own[1]);
    first.left = second.left = ra_min(first.left, second.left);
    while (first.left) {
        struct ra_span left = ra_span_next(&first);
        struct ra_span right = ra_span_next(&second);
        if (left.storage != right.storage || left.offset != right.offset || left.size != right.size)
            return false;
    }
    return true;
}

static bool is_virtual(const struct ra_operand *operand) {
    return ra_place_kind(operand->place) == RA_PLACE_VIRTUAL;
}

static bool has_place(const struct ra_operand *operand) {
    return operand->kind == RA_OPERAND_DEF || operand->kind == RA_OPERAND_USE;
}

static bool is_in_class(const struct ra_function *function, struct ra_place place, uint16_t number) {
    const struct ra_class *class = &function->vocabulary->classes.at[number - 1];
    const struct ra_place *members = &function->vocabulary->class_members.at[class->first_member];
    for (uint32_t i = 0; i < class->member_count; i++)
        if (place.size <= members[i].size && coincide(function, place, members[i]))
            return true;
    return false;
}

static bool relation_holds(const struct ra_function *function, const struct ra_op *op, enum ra_breach_kind kind,
                           uint32_t first, uint32_t second) {
    const struct ra_operand *operands = &function->operands.at[op->defs];
    if (!has_place(&operands[second]))
        return true;
    struct ra_place a = operands[first].place;
    struct ra_place b = operands[second].place;
    return kind == RA_BREACH_TIED ? coincide(function, a, b) : !overlap(function, a, b);
}

static bool breaks_relation(const struct demand *demand, enum ra_breach_kind kind, uint32_t def, uint32_t other,
                            struct ra_breach *breach) {
    const struct ra_operand *operands = &demand->function->operands.at[demand->op->defs];
    if (relation_holds(demand->function, demand->op, kind, def, other) ||
        ((is_virtual(&operands[def]) || is_virtual(&operands[other])) &&
         !relation_holds(demand->model_function, demand->model, kind, def, other)))
        return false;
    *breach = (struct ra_breach){.operand = demand->op->defs + def, .other = demand->op->defs + other, .kind = kind};
    return true;
}

static bool def_breaks(const struct demand *demand, uint32_t def, struct ra_breach *breach) {
    const struct ra_operand *asked = &demand->model_function->operands.at[demand->model->defs];
    uint32_t tied = RA_NONE;
    if (asked[def].flags & RA_OPERAND_TIED) {
        const struct ra_operand *use = ra_nth_use(demand->model_function, demand->model, asked[def].link);
        tied = use ? (uint32_t)(use - asked) : RA_NONE;
        if (use && breaks_relation(demand, RA_BREACH_TIED, def, tied, breach))
            return true;
    }
    if (asked[def].flags & RA_OPERAND_EARLY)
        for (uint32_t other = 0; other < demand->op->clobbers - demand->op->defs; other++)
            if (other != def && other != tied && breaks_relation(demand, RA_BREACH_EARLY, def, other, breach))
                return true;
    return false;
}

static bool breaks(const struct demand *demand, struct ra_breach *breach) {
    const struct ra_operand *asked = &demand->model_function->operands.at[demand->model->defs];
    const struct ra_operand *operands = &demand->function->operands.at[demand->op->defs];
    if (!demand->model->is_constrained)
        return false;
    uint32_t count = demand->op->clobbers - demand->op->defs;
    for (uint32_t i = 0; i < count; i++) {
        if (!(asked[i].flags | asked[i].reg_class))
            continue;
        /* Searches through the operands and through a class are cheap, unless both are huge. */
        uint32_t members =
            asked[i].reg_class ? demand->function->vocabulary->classes.at[asked[i].reg_class - 1].member_count : 0;
        if (!ra_spend(demand->effort, (count + members) / 8))
            return false;
        if (operands[i].kind == RA_OPERAND_DEF && def_breaks(demand, i, breach))
            return true;
        if (asked[i].reg_class && has_place(&operands[i]) && !is_virtual(&operands[i]) &&
            !is_in_class(demand->function, operands[i].place, asked[i].reg_class)) {
            *breach = (struct ra_breach){
                .operand = demand->op->defs + i, .other = asked[i].reg_class, .kind = RA_BREACH_CLASS};
            return true;
        }
    }
    return false;
}

static bool pair_breaks(const struct ra_route *route, struct ra_step ops, struct ra_breach *breach,
                        struct ra_effort *effort) {
    const struct ra_function *after = route->function[RA_AFTER];
    struct demand demand = {after, after, &after->ops.at[ops.op[RA_AFTER]], &after->ops.at[ops.op[RA_AFTER]], effort};
    if (ops.op[RA_BEFORE] != RA_NONE) {
        demand.model_function = route->function[RA_BEFORE];
        demand.model = &demand.model_function->ops.at[ops.op[RA_BEFORE]];
    }
    if (!breaks(&demand, breach))
        return false;
    breach->ops = ops;
    return true;
}

static void add_breach(struct ra_constraints *constraints, const struct ra_breach *breach, struct ra_effort *effort) {
    uint32_t op = breach->ops.op[RA_AFTER];
    if (!ra_breach_at(constraints, op) && ra_allocated(effort, ra_ids_reach(&constraints->breach_of_op, op, RA_NONE) &&
                                                                   ra_vec_push(&constraints->breaches, *breach)))
        constraints->breach_of_op.at[op] = constraints->breaches.count - 1;
}

/* Pure ops with equal values may ask for different places, and a proof may match either of them. */
static bool suits_another_pure_op(const struct ra_route *route, uint32_t after_op, struct ra_effort *effort) {
    const struct ra_function *before = route->function[RA_BEFORE];
    for (struct ra_step ops = {{0, after_op}}; ops.op[RA_BEFORE] < before->ops.count; ops.op[RA_BEFORE]++) {
        struct ra_breach breach;
        if (before->ops.at[ops.op[RA_BEFORE]].kind == RA_OP_PURE && ra_compare_ops(route, ops) == RA_SAME_OP &&
            !pair_breaks(route, ops, &breach, effort))
            return true;
    }
    return !ra_spend(effort, before->ops.count / 16);
}

static void check_pure_pairs(struct ra_constraints *constraints, const struct ra_equality *equality) {
    const struct ra_values *values = equality->values;
    struct ra_term_pair pair;
    struct ra_breach breach;
    for (uint32_t goal = 0; goal < equality->goals.count && ra_may_go_on(values->effort); goal++) {
        if (!ra_goal_matched_terms(equality, goal, &pair))
            continue;
        struct ra_step ops = {{values->terms.at[pair.term[RA_BEFORE]].op, values->terms.at[pair.term[RA_AFTER]].op}};
        if (pair_breaks(equality->route, ops, &breach, values->effort) &&
            !suits_another_pure_op(equality->route, ops.op[RA_AFTER], values->effort))
            add_breach(constraints, &breach, values->effort);
    }
}

static bool ask_the_same(const struct ra_route *route, struct ra_step ops) {
    const struct ra_op *before = &route->function[RA_BEFORE]->ops.at[ops.op[RA_BEFORE]];
    const struct ra_op *after = &route->function[RA_AFTER]->ops.at[ops.op[RA_AFTER]];
    const struct ra_operand *old = &route->function[RA_BEFORE]->operands.at[before->defs];
    const struct ra_operand *new = &route->function[RA_AFTER]->operands.at[after->defs];
    unsigned differences = 0;
    for (uint32_t i = 0; i < before->clobbers - before->defs; i++)
        differences |=
            (old[i].link ^ new[i].link) | (old[i].reg_class ^ new[i].reg_class) | (old[i].flags ^ new[i].flags);
    return !differences;
}

void ra_check_step_constraints(struct ra_constraints *constraints, const struct ra_route *route, struct ra_step pair,
                               struct ra_effort *effort) {
    struct ra_breach breach;
    bool has_model = route->function[RA_BEFORE]->ops.at[pair.op[RA_BEFORE]].is_constrained;
    if ((has_model && pair_breaks(route, pair, &breach, effort)) ||
        (route->function[RA_AFTER]->ops.at[pair.op[RA_AFTER]].is_constrained &&
         !(has_model && ask_the_same(route, pair)) &&
         pair_breaks(route, (struct ra_step){{RA_NONE, pair.op[RA_AFTER]}}, &breach, effort)))
        add_breach(constraints, &breach, effort);
}

static void check_loose_ops(struct ra_constraints *constraints, const struct ra_route *route,
                            struct ra_effort *effort) {
    const struct ra_op *ops = route->function[RA_AFTER]->ops.at;
    struct ra_breach breach;
    for (uint32_t node = 0; node < route->nodes.count; node++) {
        const struct ra_stretch *stretch = &route->nodes.at[node].side[RA_AFTER];
        for (uint32_t at = stretch->first_op; at < stretch->end_op; at++)
            if (ops[at].is_constrained && ops[at].kind != RA_OP_ORDERED &&
                pair_breaks(route, (struct ra_step){{RA_NONE, at}}, &breach, effort))
                add_breach(constraints, &breach, effort);
    }
}

void ra_check_other_constraints(struct ra_constraints *constraints, const struct ra_equality *equality) {
    check_pure_pairs(constraints, equality);
    if (equality->route->function[RA_AFTER]->has_loose_constraints)
        check_loose_ops(constraints, equality->route, equality->values->effort);
}

void ra_constraints_free(struct ra_constraints *constraints) {
    free(constraints->breaches.at);
    free(constraints->breach_of_op.at);
}

const char *ra_breach_words(struct ra_wording *wording, const struct ra_breach *breach) {
    const struct ra_function *after = wording->route->function[RA_AFTER];
    const char *place = ra_operand_words(wording, RA_AFTER, &after->operands.at[breach->operand]);
    if (breach->kind == RA_BREACH_CLASS) {
        const struct ra_class *class = &after->vocabulary->classes.at[breach->other - 1];
        if (class->member_count == 1)
            return ra_words(
                wording, "%s stands where only %s may", place,
                ra_place_words(wording, RA_AFTER, after->vocabulary->class_members.at[class->first_member]));
        return ra_words(wording, "%s is not in the class %s", place, ra_name_text(after->vocabulary, class->name));
    }
    const struct ra_operand *other = &after->operands.at[breach->other];
    const char *other_place = ra_operand_words(wording, RA_AFTER, other);
    if (breach->kind == RA_BREACH_TIED)
        return ra_words(wording, "the def %s is tied to the use %s, so they must be one place", place, other_place);
    return ra_words(wording, "the def %s is written early, so it may not overlap the %s %s", place,
                    other->kind == RA_OPERAND_DEF ? "def" : "use", other_place);
}

void ra_report_breach(struct ra_wording *wording, struct ra_breach *breach, const char *measured_too) {
    const char *what = ra_breach_words(wording, breach);
    struct ra_finding finding = {
        .rule = RA_RULE_BROKEN_CONSTRAINT,
        .site = ra_op_site(wording, RA_AFTER, breach->ops.op[RA_AFTER]),
        .reg = ra_operand_words(wording, RA_AFTER, &wording->route->function[RA_AFTER]->operands.at[breach->operand])};
    finding.message = ra_words(wording, "in '%s', %s", finding.site.op, what);
    finding.measured = ra_words(wording, "%s; %s%s", finding.site.op, what, measured_too);
    ra_report_add(wording->report, &finding);
    if (breach->ops.op[RA_BEFORE] != RA_NONE)
        ra_note_op(wording, RA_BEFORE, breach->ops.op[RA_BEFORE], "before allocation");
    breach->is_told = true;
}
