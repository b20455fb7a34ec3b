#include "plugin/llvm/mir_files.h"

#include "plugin/llvm/adapter/reader.h"
#include "plugin/llvm/compile.h"
#include "plugin/llvm/lanes.h"
#include "plugin/llvm/mir_text.h"
#include "plugin/llvm/snapshots.h"

enum { BEFORE, AFTER, SIDES };

struct side {
    struct mir_input input;
    struct mir_text text;
    struct mir_file *file;
    struct mir_function snapshot;
    /* The function in hand. */
    const struct mir_live *live;
    struct mir_document document;
};

struct comparison {
    const struct mir_request *request;
    struct side sides[SIDES];
    int in_hand;
    struct mir_pair pair;
    struct ra_text scratch;
    struct ra_report *report, *attempt;
    struct ra_error *error;
};

static LLVMTargetMachineRef make_machine(const void *request, const char *triple, struct ra_error *error) {
    return mir_make_machine(request, triple, false, error);
}

static enum ra_status read_side(struct comparison *comparison, struct side *side) {
    struct ra_error *error = comparison->error;
    enum ra_status status = mir_text_load(&side->text, side->input.path, error);
    if (status != RA_OK)
        return status;
    side->file = mir_file_parse(ra_text_string(&side->text.for_parser), make_machine, comparison->request, error);
    if (side->file)
        return RA_OK;
    error->line = error->line ? mir_text_original_line(&side->text, error->line)
                              : mir_text_line_named_in(&side->text, error->message);
    return error->message[0] ? RA_BAD_INPUT : ra_fail(error, RA_BAD_INPUT, 0, "it does not parse as MIR");
}

static bool find_function(struct side *side, const char *name) {
    uint32_t index;
    side->live = mir_file_find(side->file, name, &index);
    side->document =
        index < side->text.functions.count ? side->text.functions.at[index] : (struct mir_document){.line = 1};
    return side->live != nullptr;
}

/* The rest of the first line that starts with `lead`, or nothing. */
static struct ra_view field_of(const char *text, const char *lead) {
    const char *at = strstr(text, lead);
    at = at ? at + strlen(lead) : "";
    return ra_view_trim((struct ra_view){at, strcspn(at, "\n")});
}

/* The verifier prints an instruction as the file does, as far as the memory operands. */
static uint32_t line_of(const struct side *side, struct ra_view instruction) {
    const char *memory = ra_view_find(instruction, " :: ");
    size_t length = memory ? (size_t)(memory - instruction.at) : instruction.length;
    uint32_t found = 0;
    for (uint32_t i = 0; length && i < side->document.instruction_count; i++) {
        uint32_t at = side->document.first_instruction + i;
        struct ra_view candidate = side->text.instructions.at[at];
        if (candidate.length >= length && memcmp(candidate.at, instruction.at, length) == 0)
            found = found ? RA_NONE : side->text.lines.at[at];
    }
    return found && found != RA_NONE ? found : side->document.line;
}

static const char *keep(struct comparison *comparison, const char *lead, struct ra_view view) {
    struct ra_text text = {};
    ra_text_printf(&text, "%s%.*s", lead, (int)view.length, view.at);
    const char *kept = ra_report_keep(comparison->report, ra_text_string(&text));
    comparison->report->failed |= text.failed;
    ra_text_free(&text);
    return kept;
}

/* Only the verifier's first complaint is reported, since the others mostly follow from it. */
static bool is_valid(struct comparison *comparison, const struct side *side) {
    static const char heading[] = "*** Bad machine code: ";
    ra_text_clear(&comparison->scratch);
    if (mir_verify(side->live, &comparison->scratch))
        return true;
    char *first = comparison->scratch.at ? strstr(comparison->scratch.at, heading) : nullptr;
    char *second = first ? strstr(first + 1, heading) : nullptr;
    if (second)
        *second = '\0';
    const char *complaint = first ? first : "";
    struct ra_view problem = field_of(complaint, heading);
    struct ra_view instruction = field_of(complaint, "\n- instruction:");
    struct ra_view block = field_of(complaint, "\n- basic block:");
    const char *message = keep(comparison, "LLVM's verifier rejects this: ", ra_view_take_until(&problem, '*'));
    ra_report_add(comparison->report,
                  &(struct ra_finding){.rule = RA_RULE_INVALID_MIR,
                                       .site = {side->input.name, line_of(side, instruction), mir_live_name(side->live),
                                                instruction.length ? keep(comparison, "", instruction) : nullptr},
                                       .message = message,
                                       .measured = message});
    if (block.length)
        ra_report_note(comparison->report, nullptr, 0, "%s", keep(comparison, "in ", ra_view_take_word(&block)));
    struct ra_view operand = field_of(complaint, "\n- operand");
    if (operand.length)
        ra_report_note(comparison->report, nullptr, 0, "%s", keep(comparison, "operand ", operand));
    return false;
}

static void free_pair(struct mir_pair *pair) {
    mir_pair_free(pair);
    *pair = (struct mir_pair){};
}

static bool capture(struct comparison *comparison) {
    struct mir_pair *pair = &comparison->pair;
    const struct mir_live *model = comparison->sides[BEFORE].live;
    if (pair->target && pair->target->subtarget != mir_subtarget_of(model))
        free_pair(pair);
    if (!pair->target && !(pair->target = mir_target_new(model)))
        return false;
    for (struct side *side = comparison->sides; side < comparison->sides + SIDES; side++) {
        mir_capture(pair->target->machine, side->live, pair->target->vocabulary, &side->snapshot);
        side->snapshot.file = side->input.name;
        side->snapshot.line = side->document.line;
        side->snapshot.line_count = side->document.instruction_count;
        side->snapshot.lines = side->text.lines.at ? side->text.lines.at + side->document.first_instruction : nullptr;
    }
    return true;
}

static void count_faulty(struct ra_report *report, const char *name) {
    report->ran[RA_ORACLE_ALLOCATION] = true;
    report->counts.functions_checked++;
    ra_report_add_subject(report, RA_ORACLE_ALLOCATION, name);
}

static void report_unpaired(struct comparison *comparison, struct side *side, const char *name) {
    const char *message = side == &comparison->sides[BEFORE] ? "the function is missing after allocation"
                                                             : "the function was not there before allocation";
    find_function(side, name);
    ra_report_add(comparison->report,
                  &(struct ra_finding){.rule = RA_RULE_CHANGED_CODE,
                                       .site = {side->input.name, side->document.line, name, nullptr},
                                       .message = message,
                                       .measured = message});
    count_faulty(comparison->report, name);
}

static enum ra_status compare_function(struct comparison *comparison, const char *name) {
    struct side *sides = comparison->sides;
    if (!find_function(&sides[AFTER], name) || !find_function(&sides[BEFORE], name)) {
        report_unpaired(comparison, &sides[sides[AFTER].live ? AFTER : BEFORE], name);
        return RA_OK;
    }
    bool are_valid = true;
    for (comparison->in_hand = BEFORE; comparison->in_hand < SIDES; comparison->in_hand++)
        are_valid &= is_valid(comparison, &sides[comparison->in_hand]);
    comparison->in_hand = AFTER;
    if (!are_valid) {
        count_faulty(comparison->report, name);
        return RA_OK;
    }
    if (!capture(comparison) ||
        mir_check_pair(&comparison->pair, &sides[BEFORE].snapshot, &sides[AFTER].snapshot,
                       (struct mir_doubts){.may_simplify = true}, comparison->attempt) != RA_OK ||
        mir_excuse_spare_lanes(&comparison->pair, comparison->attempt) != RA_OK)
        return RA_NO_MEMORY;
    return ra_report_merge(comparison->report, comparison->attempt);
}

static enum ra_status compare_functions(struct comparison *comparison) {
    struct side *sides = comparison->sides;
    const char *architectures[] = {mir_file_architecture(sides[BEFORE].file), mir_file_architecture(sides[AFTER].file)};
    if (strcmp(architectures[BEFORE], architectures[AFTER]) != 0)
        return ra_fail(comparison->error, RA_BAD_INPUT, 0, "it is for %s, but the other file is for %s",
                       architectures[AFTER], architectures[BEFORE]);
    enum ra_status status = RA_OK;
    const struct mir_live *live;
    for (int side = BEFORE; side < SIDES; side++)
        for (uint32_t i = 0; status == RA_OK && (live = mir_file_function(sides[side].file, i)); i++)
            if (side == BEFORE || !find_function(&sides[BEFORE], mir_live_name(live)))
                status = compare_function(comparison, mir_live_name(live));
    return status == RA_OK && !comparison->report->failed ? RA_OK : ra_fail_memory(comparison->error);
}

static enum ra_status compare(void *context) {
    struct comparison *comparison = context;
    enum ra_status status = RA_OK;
    for (int side = BEFORE; side < SIDES && status == RA_OK; side++) {
        comparison->in_hand = side;
        status = read_side(comparison, &comparison->sides[side]);
    }
    if (status == RA_OK)
        status = compare_functions(comparison);
    free_pair(&comparison->pair);
    for (int side = BEFORE; side < SIDES; side++)
        mir_file_free(comparison->sides[side].file);
    return status;
}

enum ra_status mir_check_files(const struct mir_request *request, const struct mir_input inputs[2], int *blamed,
                               struct ra_report *report, struct ra_error *error) {
    struct comparison comparison = {.request = request,
                                    .sides = {{.input = inputs[BEFORE]}, {.input = inputs[AFTER]}},
                                    .report = report,
                                    .attempt = ra_report_new(),
                                    .error = error};
    if (!comparison.attempt)
        return ra_fail_memory(error);
    comparison.attempt->wants_subjects = report->wants_subjects;
    enum ra_status status = mir_guard(compare, &comparison, error);
    *blamed = comparison.in_hand;
    for (int side = BEFORE; side < SIDES; side++) {
        mir_text_free(&comparison.sides[side].text);
        mir_function_free(&comparison.sides[side].snapshot);
    }
    ra_text_free(&comparison.scratch);
    ra_report_free(comparison.attempt);
    return status;
}
