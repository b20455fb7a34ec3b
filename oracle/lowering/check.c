/* The allocation oracle on a backend's own ops: runs the passes of the lowering, and hands over what they build. */
#include "oracle/lowering/stack.h"

#include "ra/backend.h"
#include "ra/function/vocabulary.h"

/* A checker that lives as long as a JIT would otherwise remember every name that it has met. */
enum { MOST_NAMES = 1 << 17 };

struct ra_code_checker *ra_code_checker_new(const struct ra_backend *backend) {
    struct ra_code_checker *checker = calloc(1, sizeof *checker);
    if (checker)
        checker->backend = checker->before.backend = checker->after.backend = backend;
    return checker;
}

static void free_body(struct ra_body *body) {
    ra_cfg_free(&body->graph);
    ra_lists_free(&body->predecessors);
    ra_index_free(&body->word_index);
    ra_text_free(&body->described);
    void *arrays[] = {body->actions.at,      body->fields.at, body->moves.at,   body->nodes.at,     body->successors.at,
                      body->node_of_step.at, body->words.at,  body->escapes.at, body->parameters.at};
    for (size_t i = 0; i < RA_COUNT_OF(arrays); i++)
        free(arrays[i]);
}

static void forget_names(struct ra_code_checker *checker) {
    ra_function_free(checker->before.function);
    ra_function_free(checker->after.function);
    ra_vocabulary_free(checker->vocabulary);
    ra_text_free(&checker->text);
    ra_text_free(&checker->before.described);
    ra_text_free(&checker->after.described);
    checker->before.function = checker->after.function = nullptr;
    checker->vocabulary = nullptr;
    checker->is_declared = false;
}

void ra_code_checker_free(struct ra_code_checker *checker) {
    if (!checker)
        return;
    forget_names(checker);
    free_body(&checker->before);
    free_body(&checker->after);
    ra_prover_free(checker->prover);
    ra_index_free(&checker->wide_virtuals);
    ra_index_free(&checker->met_virtuals);
    void *arrays[] = {checker->machine.registers.at,
                      checker->layout.handed_on.at,
                      checker->scratch_op,
                      checker->work.at,
                      checker->later.at,
                      checker->marks.at,
                      checker->operands.at,
                      checker->histories.at};
    for (size_t i = 0; i < RA_COUNT_OF(arrays); i++)
        free(arrays[i]);
    free(checker);
}

const char *ra_step_text(struct ra_body *body, uint32_t step) {
    const struct ra_item *item = body->graph.steps.at[step].item;
    ra_text_clear(&body->described);
    if (item->text)
        ra_text_append(&body->described, item->text, item->length);
    else if (!item->op || !ra_op_print(body->backend, item->op, &body->described))
        ra_text_printf(&body->described, "op %u", step + 1);
    for (char *at = body->described.at; at && *at; at++)
        *at = ra_is_blank(*at) ? ' ' : *at;
    return ra_text_string(&body->described);
}

bool ra_give_up(struct ra_code_checker *checker, const struct ra_body *body, uint32_t step, const char *format, ...) {
    uint32_t line = step == RA_NONE ? body->code->line : ra_item_line(body->code, body->graph.symbols.ops.at[step]);
    va_list arguments;
    va_start(arguments, format);
    ra_vfail(&checker->error, RA_OK, line, format, arguments);
    va_end(arguments);
    checker->stopped_in = body;
    checker->stopped_at = step;
    return false;
}

static bool begin(struct ra_code_checker *checker, const struct ra_code *before) {
    if (checker->vocabulary && (checker->status != RA_OK || checker->vocabulary->status != RA_OK ||
                                checker->vocabulary->names.entries.count > MOST_NAMES))
        forget_names(checker);
    checker->before.code = before;
    checker->stopped_in = nullptr;
    checker->is_alone = true;
    checker->is_lowered = checker->has_wrong_sp = false;
    checker->status = RA_OK;
    if (checker->vocabulary)
        return true;
    checker->status = ra_backend_validate(checker->backend, &checker->error);
    if (checker->status != RA_OK)
        return false;
    checker->vocabulary = ra_vocabulary_new();
    if (checker->vocabulary) {
        checker->before.function = ra_function_new(checker->vocabulary);
        checker->after.function = ra_function_new(checker->vocabulary);
    }
    return ra_got_memory(checker, checker->before.function && checker->after.function);
}

static bool analyse(struct ra_code_checker *checker, struct ra_body *body) {
    return ra_decode(checker, body) && ra_expand_conditions(checker, body) && ra_follow_stack(checker, body) &&
           ra_find_live_registers(checker, body) && ra_survey_stack(checker, body);
}

/* The next node, from `at`, whose op the oracle would see as more than moves and control flow. */
static uint32_t next_computation(const struct ra_code_checker *checker, const struct ra_body *body, uint32_t at) {
    for (; at < body->nodes.count; at++) {
        const struct ra_node *node = &body->nodes.at[at];
        bool computes = ra_node_is(body, node, RA_FLOW_NEXT) && !ra_is_plain_moves(checker, body, node) &&
                        (ra_action_of(body, node)->has_inputs || !(ra_action_of(body, node)->flags & RA_MEANS_PURE));
        bool tests = node->kind == RA_NODE_TEST && !node->outcome_bit;
        if (node->frame.reached && (computes || tests || ra_node_is(body, node, RA_FLOW_CALL)))
            break;
    }
    return at;
}

static ra_name identity_at(const struct ra_body *body, uint32_t at) {
    const struct ra_action *action = ra_action_of(body, &body->nodes.at[at]);
    return body->nodes.at[at].kind == RA_NODE_TEST ? action->condition : action->identity;
}

static bool has_same_sequence(const struct ra_code_checker *checker) {
    const struct ra_body *before = &checker->before, *after = &checker->after;
    for (uint32_t old = 0, fresh = 0;; old++, fresh++) {
        old = next_computation(checker, before, old);
        fresh = next_computation(checker, after, fresh);
        if (old == before->nodes.count || fresh == after->nodes.count)
            return old == before->nodes.count && fresh == after->nodes.count;
        if (identity_at(before, old) != identity_at(after, fresh))
            return false;
    }
}

static void mark_identities(struct ra_code_checker *checker, bool mark) {
    const struct ra_body *body = &checker->before;
    for (uint32_t at = 0; (at = next_computation(checker, body, at)) < body->nodes.count; at++)
        checker->marks.at[identity_at(body, at)] = mark;
}

/* Pairing pure ops in order checks even those whose results nothing is known to read, and names a changed op as such.
 * They are left to float only where the after side has moved, repeated or dropped some, and made up none. */
static bool choose_order(struct ra_code_checker *checker) {
    const struct ra_body *after = &checker->after;
    checker->keeps_order = has_same_sequence(checker);
    if (checker->keeps_order)
        return true;
    if (!checker->backend->meaning && checker->before.actions.count != after->actions.count)
        return ra_give_up(checker, after, RA_NONE,
                          "ops were added or removed, and without `meaning` the backend cannot say whether they are "
                          "copies, spills or reloads");
    if (!ra_got_memory(checker, ra_ids_reach(&checker->marks, checker->vocabulary->names.entries.count, 0)))
        return false;
    mark_identities(checker, true);
    for (uint32_t at = 0; (at = next_computation(checker, after, at)) < after->nodes.count; at++)
        checker->keeps_order |= !checker->marks.at[identity_at(after, at)];
    mark_identities(checker, false);
    return true;
}

/* A finished function restores what the convention asks. Where neither side does, as in longjmp or a fragment, the
 * most that can be asked is that they agree. Without a stack pointer there is no telling how they would be saved. */
static void choose_restored(struct ra_code_checker *checker) {
    const struct ra_body *before = &checker->before, *after = &checker->after;
    ra_mask asked = checker->machine.convention.stack_pointer == RA_NO_REGISTER ? 0 : ~(ra_mask)0;
    checker->compared =
        before->has_virtuals && !after->has_virtuals ? 0 : asked & before->unrestored & after->unrestored;
    checker->preserved = asked & ~checker->compared;
}

static struct ra_site site_in(struct ra_body *body, uint32_t step) {
    const struct ra_code *code = body->code;
    if (step == RA_NONE)
        return (struct ra_site){code->file, code->line, code->name, nullptr};
    return (struct ra_site){code->file, ra_item_line(code, body->graph.symbols.ops.at[step]), code->name,
                            ra_step_text(body, step)};
}

/* A wrong stack pointer spoils every reload after it, so it is reported alone. */
static bool report_stack_pointer(struct ra_code_checker *checker, struct ra_report *report) {
    const struct ra_body *before = &checker->before;
    struct ra_body *after = &checker->after;
    uint32_t index = ra_min(after->lost_node, after->unbalanced_node);
    if (index == RA_NONE || after->computes_sp || before->lost_node != RA_NONE || before->unbalanced_node != RA_NONE)
        return false;
    const struct ra_node *node = &after->nodes.at[index];
    struct ra_spelling spare;
    struct ra_finding finding = {
        .rule = RA_RULE_WRONG_VALUE,
        .site = site_in(after, node->step),
        .reg = ra_register_name(checker->backend, checker->machine.convention.stack_pointer, &spare)};
    int32_t sp = 0;
    ra_text_clear(&checker->text);
    if (ra_sp_after(checker, after, node, &sp))
        ra_text_printf(&checker->text, "'%s' leaves %s %d bytes %s where it was at entry", finding.site.op, finding.reg,
                       abs(sp), sp < 0 ? "below" : "above");
    else
        ra_text_printf(&checker->text, "the paths to '%s' leave %s at different depths", finding.site.op, finding.reg);
    finding.message = finding.measured = ra_text_string(&checker->text);
    ra_report_add(report, &finding);
    report->failed |= checker->text.failed;
    report->counts.functions_checked++;
    return true;
}

/* A finding's `reg` is a register of the backend, whichever of its bytes or flags is wrong. */
static bool prove(struct ra_code_checker *checker, struct ra_report *report) {
    uint32_t known = report->findings.count;
    ra_check_allocation(checker->prover, checker->before.function, checker->after.function, report);
    for (uint32_t i = known; i < report->findings.count; i++) {
        const char *reg = report->findings.at[i].reg, *range = reg ? strchr(reg, '[') : nullptr;
        if (!range || range == reg)
            continue;
        ra_text_clear(&checker->text);
        ra_text_append(&checker->text, reg, (size_t)(range - reg));
        report->findings.at[i].reg = ra_report_keep(report, ra_text_string(&checker->text));
    }
    return ra_got_memory(checker, !report->failed && !checker->text.failed);
}

/* Code that no branch leads to is dead, unless a callee may go there. An unwinder comes from a call, and the code that
 * it lands in makes another, to catch, resume or terminate. A helper for switches jumps by the data after its call. */
static bool check_unreached(struct ra_code_checker *checker) {
    const struct ra_body *body = &checker->before;
    uint32_t unreached_call = RA_NONE, call_before_data = RA_NONE;
    bool may_throw = false, has_unreached = false;
    for (const struct ra_node *node = body->nodes.at; node->kind != RA_NODE_END; node++) {
        bool calls = ra_node_is(body, node, RA_FLOW_CALL);
        if (!node->frame.reached) {
            has_unreached |= ra_action_of(body, node)->field_count != 0;
            if (calls || ra_node_tail_calls(body, node))
                unreached_call = ra_min(unreached_call, node->step);
        } else if (calls) {
            may_throw = true;
            if (node->successor_count && ra_step_of(body, node)->is_last && node->step + 1 < body->actions.count)
                call_before_data = ra_min(call_before_data, node->step);
        }
    }
    if (has_unreached && call_before_data != RA_NONE)
        return ra_give_up(checker, body, call_before_data,
                          "the callee may jump by the table after it, to code that is not followed");
    return !may_throw || unreached_call == RA_NONE ||
           ra_give_up(
               checker, body, unreached_call,
               "no branch leads to this call, so an unwinder may; only the code that the entry reaches is proved");
}

static bool check(struct ra_code_checker *checker, struct ra_report *report) {
    if (checker->stopped_in || !analyse(checker, &checker->after))
        return false;
    checker->has_wrong_sp = report_stack_pointer(checker, report);
    choose_restored(checker);
    if (!checker->prover)
        checker->prover = ra_prover_new();
    checker->is_lowered = ra_got_memory(checker, checker->prover) && ra_lay_out_stack(checker) &&
                          ra_infer_arguments(checker) && ra_check_widths(checker) && ra_find_dropped_tests(checker) &&
                          choose_order(checker) && ra_find_parameters(checker, &checker->before) &&
                          ra_find_parameters(checker, &checker->after) && ra_emit_pair(checker);
    if (checker->has_wrong_sp)
        return true;
    uint32_t findings = report->findings.count;
    struct ra_counts counts = report->counts;
    if (!checker->is_lowered || !prove(checker, report))
        return false;
    bool is_proved = report->findings.count == findings && report->counts.functions_checked > counts.functions_checked;
    if (!is_proved || check_unreached(checker))
        return true;
    report->counts = counts;
    return false;
}

static enum ra_status finish(const struct ra_code_checker *checker, struct ra_error *error) {
    if (error)
        *error = checker->error;
    return checker->status;
}

enum ra_status ra_take_before(struct ra_code_checker *checker, const struct ra_code *before, struct ra_error *error) {
    if (begin(checker, before))
        analyse(checker, &checker->before);
    return finish(checker, error);
}

enum ra_status ra_check_after(struct ra_code_checker *checker, const struct ra_code *after, struct ra_report *report,
                              struct ra_error *error) {
    checker->after.code = after;
    checker->is_alone = false;
    report->ran[RA_ORACLE_ALLOCATION] = true;
    if (!check(checker, report) && checker->status == RA_OK) {
        struct ra_site site =
            site_in(checker->stopped_in == &checker->before ? &checker->before : &checker->after, checker->stopped_at);
        ra_report_add_unchecked(report, RA_ORACLE_ALLOCATION, &site, "%s", checker->error.message);
        report->counts.functions_unchecked++;
    }
    if (checker->status == RA_OK)
        ra_got_memory(checker,
                      !report->failed && !checker->before.described.failed && !checker->after.described.failed);
    return finish(checker, error);
}

enum ra_status ra_check_code(struct ra_code_checker *checker, const struct ra_code *before, const struct ra_code *after,
                             struct ra_report *report, struct ra_error *error) {
    enum ra_status status = ra_take_before(checker, before, error);
    return status == RA_OK ? ra_check_after(checker, after, report, error) : status;
}

enum ra_status ra_lower_code(struct ra_code_checker *checker, const struct ra_code *code,
                             const struct ra_function **function, struct ra_error *error) {
    *function = nullptr;
    if (begin(checker, code) && analyse(checker, &checker->before)) {
        checker->keeps_order = false;
        checker->compared = checker->preserved = 0;
        if (ra_lay_out_stack(checker) && ra_infer_arguments(checker) && ra_emit(checker, &checker->before))
            *function = checker->before.function;
    }
    return finish(checker, error);
}

bool ra_lowered_pair(const struct ra_code_checker *checker, const struct ra_function **before,
                     const struct ra_function **after) {
    *before = checker->before.function;
    *after = checker->after.function;
    return checker->is_lowered;
}
