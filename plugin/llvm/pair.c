#include "plugin/llvm/pair.h"

#include "plugin/llvm/print.h"
#include "plugin/llvm/translate/dialect.h"

enum { BEFORE, AFTER };

struct ra_site mir_site(const struct mir_function *function, uint32_t instruction) {
    struct ra_site site = {function->file, function->line, function->name, nullptr};
    const struct mir_instruction *at = instruction == RA_NONE ? nullptr : &function->instructions.at[instruction];
    if (!function->line)
        mir_source_line(function, at ? at->location : nullptr, &site.file, &site.line);
    else if (at && at->position < function->line_count)
        site.line = function->lines[at->position];
    return site;
}

void mir_leave_unchecked(struct ra_report *report, const struct ra_site *site, const char *reason) {
    ra_report_add_unchecked(report, RA_ORACLE_ALLOCATION, site, "%s", reason);
    report->ran[RA_ORACLE_ALLOCATION] = true;
    report->counts.functions_unchecked++;
}

static void describe(void *context, uint32_t tag, struct ra_op_origin *origin) {
    struct mir_side *side = context;
    struct ra_site site = mir_site(side->snapshot, tag);
    origin->file = site.file;
    origin->line = site.line;
    if (tag == RA_NONE)
        return;
    const struct mir_instruction *instruction = &side->snapshot->instructions.at[tag];
    ra_text_clear(&side->text);
    mir_print_instruction(&side->text, side->target, side->snapshot, instruction->opcode,
                          mir_operands_of(side->snapshot, instruction), instruction->operand_count);
    origin->text = ra_text_string(&side->text);
}

/* RA_BAD_INPUT, with the reason as the translation's problem, if the side cannot be translated. */
static enum ra_status translate(struct mir_pair *pair, int which) {
    struct mir_side *side = &pair->sides[which];
    struct mir_translation *translation = &pair->translation;
    side->target = pair->target;
    if (!side->function && !(side->function = ra_function_new(pair->target->vocabulary)))
        return RA_NO_MEMORY;
    struct ra_site site = mir_site(side->snapshot, RA_NONE);
    ra_function_begin(side->function, site.function, site.file, site.line);
    ra_function_set_describe(side->function, describe, side);
    mir_translate(translation, pair->target, pair->sides[BEFORE].snapshot, pair->sides[AFTER].snapshot, which == AFTER,
                  side->function);
    struct ra_error error;
    enum ra_status status = translation->problem.length ? RA_BAD_INPUT : ra_function_finish(side->function, &error);
    if (status == RA_BAD_INPUT)
        mir_refuse(translation, "%s", error.message);
    return pair->target->failed ? RA_NO_MEMORY : status;
}

static void report_overruns(struct mir_pair *pair, struct ra_report *report) {
    const struct mir_function *after = pair->sides[AFTER].snapshot;
    struct ra_text message = {};
    for (uint32_t i = 0; i < pair->translation.overruns.count; i++) {
        struct mir_overrun write = pair->translation.overruns.at[i];
        struct ra_op_origin origin = {};
        describe(&pair->sides[AFTER], write.instruction, &origin);
        ra_text_clear(&message);
        ra_text_printf(&message, "'%s' writes up to byte %u of %%stack.%u, which has %u", origin.text, write.end,
                       write.slot, after->object_sizes.at[write.slot]);
        ra_report_add(report, &(struct ra_finding){.rule = RA_RULE_BROKEN_CONSTRAINT,
                                                   .site = {origin.file, origin.line, after->name, origin.text},
                                                   .message = ra_text_string(&message),
                                                   .measured = ra_text_string(&message)});
    }
    report->failed |= message.failed;
    ra_text_free(&message);
}

/* Whether the allocator may have made this instruction out of others by a rule that is not modelled. */
static bool may_be_unmodelled(const struct mir_target *target, const struct mir_instruction *instruction) {
    const struct mir_opcode *opcode = target->opcodes[instruction->opcode];
    if (instruction->flags & MIR_TOUCHES_SLOT)
        return false;
    return opcode->is_inexact || (!target->dialect->family && !(opcode->facts.flags & MIR_GENERIC));
}

static struct mir_opcode *opcode_at(const struct mir_pair *pair, int side, uint32_t index) {
    return pair->target->opcodes[pair->sides[side].snapshot->instructions.at[index].opcode];
}

/* Counts each opcode on each side, or sets the counts back. LLVM's own opcodes count by their operands. */
static void tally(const struct mir_pair *pair, bool is_counting) {
    for (int side = BEFORE; side <= AFTER; side++)
        for (uint32_t i = 0; i < pair->sides[side].snapshot->instructions.count; i++) {
            struct mir_opcode *opcode = opcode_at(pair, side, i);
            uint32_t step =
                opcode->facts.flags & MIR_GENERIC ? pair->sides[side].snapshot->instructions.at[i].operand_count : 1;
            opcode->tally[side] = is_counting ? opcode->tally[side] + step : 0;
        }
}

static void doubt_new_opcodes(struct mir_pair *pair) {
    const struct mir_function *after = pair->sides[AFTER].snapshot;
    for (uint32_t i = 0; i < after->instructions.count; i++) {
        const struct mir_opcode *opcode = opcode_at(pair, AFTER, i);
        if (may_be_unmodelled(pair->target, &after->instructions.at[i]) &&
            (opcode->is_inexact ? opcode->tally[AFTER] > opcode->tally[BEFORE] : !opcode->tally[BEFORE]))
            mir_refuse(&pair->translation, "how the target came to make %s is not modelled", opcode->facts.name);
    }
}

/* Folding also makes extensions vanish, but leaves a load from a slot for each. */
static void doubt_simplifications(struct mir_pair *pair) {
    const struct mir_function *after = pair->sides[AFTER].snapshot;
    bool has_new_result = false;
    for (uint32_t i = 0; i < after->instructions.count; i++) {
        struct mir_opcode *opcode = opcode_at(pair, AFTER, i);
        has_new_result |= opcode->may_be_simplest && opcode->tally[AFTER] > opcode->tally[BEFORE];
        if ((after->instructions.at[i].flags & MIR_TOUCHES_SLOT) && opcode->relative && opcode->relative->tally[BEFORE])
            opcode->relative->tally[BEFORE]--;
    }
    for (uint32_t i = 0; has_new_result && i < pair->sides[BEFORE].snapshot->instructions.count; i++) {
        const struct mir_opcode *opcode = opcode_at(pair, BEFORE, i);
        if (opcode->may_be_simplified && opcode->tally[AFTER] < opcode->tally[BEFORE])
            mir_refuse(&pair->translation, "how the target simplified %s is not modelled", opcode->facts.name);
    }
}

/* NULL if the findings stand. */
static const char *reason_to_doubt(struct mir_pair *pair, struct mir_doubts doubts, const struct ra_report *report) {
    tally(pair, true);
    doubt_new_opcodes(pair);
    if (doubts.may_simplify)
        doubt_simplifications(pair);
    tally(pair, false);
    /* What is computed from a doubtful use looks wrong too. */
    if (report->unchecked.count)
        mir_refuse(&pair->translation, "%s", report->unchecked.at[0].reason);
    if (doubts.foreign_pass)
        mir_refuse(&pair->translation, "the pass %s changes code in the middle of allocation", doubts.foreign_pass);
    return pair->translation.problem.length ? ra_text_string(&pair->translation.problem) : nullptr;
}

static enum ra_status attempt(struct mir_pair *pair, struct mir_doubts doubts, struct ra_report *report) {
    const struct mir_function *before = pair->sides[BEFORE].snapshot;
    const struct mir_function *after = pair->sides[AFTER].snapshot;
    ra_report_clear(report);
    const char *reason = before->unreadable ? before->unreadable : after->unreadable;
    enum ra_status status = RA_OK;
    for (int side = BEFORE; side <= AFTER && !reason && status == RA_OK; side++)
        status = translate(pair, side);
    if (status == RA_BAD_INPUT) {
        reason = ra_text_string(&pair->translation.problem);
    } else if (!reason) {
        if (status == RA_OK)
            status =
                ra_check_allocation(pair->prover, pair->sides[BEFORE].function, pair->sides[AFTER].function, report);
        if (status != RA_OK)
            return status;
        report_overruns(pair, report);
        reason = report->findings.count ? reason_to_doubt(pair, doubts, report) : nullptr;
    }
    if (reason) {
        struct ra_site site = mir_site(after, RA_NONE);
        ra_report_clear(report);
        mir_leave_unchecked(report, &site, reason);
    }
    return ra_report_status(report);
}

enum ra_status mir_check_pair(struct mir_pair *pair, const struct mir_function *before,
                              const struct mir_function *after, struct mir_doubts doubts, struct ra_report *report) {
    pair->sides[BEFORE].snapshot = before;
    pair->sides[AFTER].snapshot = after;
    if (!pair->prover && !(pair->prover = ra_prover_new()))
        return RA_NO_MEMORY;
    pair->translation.is_rigid = true;
    enum ra_status status = attempt(pair, doubts, report);
    if (status != RA_OK || ra_report_verdict(report) == RA_CONSISTENT)
        return status;
    pair->translation.is_rigid = false;
    return attempt(pair, doubts, report);
}

void mir_pair_free(struct mir_pair *pair) {
    for (int side = BEFORE; side <= AFTER; side++) {
        ra_function_free(pair->sides[side].function);
        ra_text_free(&pair->sides[side].text);
    }
    mir_translation_free(&pair->translation);
    ra_prover_free(pair->prover);
    if (pair->target)
        mir_target_free(pair->target);
}
