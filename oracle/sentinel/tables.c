/* Checks a whole catalogue: each case as it stands, then with each field on each register that it may hold, then
 * with each legal pair of fields on one register; and that no modelled opcode goes without a case. */
#include "oracle/sentinel/examine.h"

/* A larger class is sampled evenly, both ends included. */
enum { REGISTERS_SWEPT = 64 };

struct variation {
    struct ra_exam exam;
    enum ra_status status;
    struct ra_error *error;
    struct ra_wish wishes[RA_MAX_FIELDS];
};

static bool goes_on(const struct variation *variation) {
    return variation->status == RA_OK && !variation->exam.faulty;
}

/* A variant is an op in its own right, and its own examination names a fault better than the way to it would. */
static void examine_variant(struct variation *variation, const void *op, const ra_reg *to) {
    struct ra_exam *base = &variation->exam;
    if (ra_screen(base->checker, op, RA_WHOLE_OP))
        return;
    struct ra_case assigned = ra_case_assigned(base->of, &base->effect, to);
    struct ra_exam exam = {
        .checker = base->checker, .op = op, .of = &assigned, .site = base->site, .report = base->report};
    variation->status = ra_examine(&exam, variation->error);
    base->faulty |= exam.faulty;
}

static bool try_wishes(struct variation *variation, unsigned flags, uint32_t field) {
    struct ra_exam *exam = &variation->exam;
    ra_reg to[RA_MAX_FIELDS];
    if (!ra_assign(exam->checker->assigner, &exam->effect, variation->wishes, flags | RA_ASSIGN_WHOLE, to))
        return false;
    void *scratch = exam->checker->scratch[RA_FOR_VARIANT];
    bool expressible;
    void *op = ra_exam_build(exam, to, scratch, &expressible);
    if (!op)
        return false;
    examine_variant(variation, op, to);
    ra_op_release(exam->checker->backend, op, scratch);
    if (goes_on(variation))
        ra_exam_try(exam, to, field);
    return true;
}

static void try_apart_or_crowded(struct variation *variation, uint32_t field) {
    if (!try_wishes(variation, 0, field))
        try_wishes(variation, RA_ASSIGN_CROWDED, field);
}

static bool is_free(const struct ra_exam *exam, uint32_t field) {
    return !ra_field_fixed(exam->checker->assigner, exam->effect.fields[field]);
}

/* The two ends of a list or a pair carry it over all its registers. */
static void sweep_field(struct variation *variation, uint32_t field) {
    const struct ra_exam *exam = &variation->exam;
    struct ra_run run = ra_run_around(&exam->effect, field, RA_IN_LIST | RA_CONSECUTIVE);
    if (field != run.first && field != run.last && is_free(exam, field + 1))
        return;
    struct ra_registers choices = ra_field_choices(exam->checker->assigner, exam->effect.fields[field]);
    uint32_t steps = ra_min(choices.count, REGISTERS_SWEPT);
    for (uint32_t step = 0; step < steps && goes_on(variation); step++) {
        ra_reg reg = choices.at[step * (choices.count - 1) / ra_max(steps - 1, 1)];
        ra_wishes_fill(variation->wishes, &exam->effect, RA_WISH_ANY);
        variation->wishes[field] = (struct ra_wish){RA_WISH_REGISTER, reg};
        if (reg != exam->effect.fields[field].reg)
            try_apart_or_crowded(variation, field);
    }
}

static void pair_field(struct variation *variation, uint32_t field) {
    const struct ra_exam *exam = &variation->exam;
    uint32_t own_list = ra_run_around(&exam->effect, field, RA_IN_LIST).first;
    for (uint32_t other = 0; other < own_list && goes_on(variation); other++) {
        ra_wishes_fill(variation->wishes, &exam->effect, RA_WISH_ANY);
        variation->wishes[field] = (struct ra_wish){RA_WISH_SAME, other};
        if (is_free(exam, other))
            try_apart_or_crowded(variation, field);
    }
}

static void join_all_fields(struct variation *variation) {
    const struct ra_exam *exam = &variation->exam;
    uint32_t last = RA_NONE, joined = 0;
    ra_wishes_fill(variation->wishes, &exam->effect, RA_WISH_ANY);
    for (uint32_t i = 0; i < exam->effect.count; i++) {
        if (!is_free(exam, i) || (exam->effect.fields[i].flags & RA_IN_LIST))
            continue;
        if (joined++)
            variation->wishes[i] = (struct ra_wish){RA_WISH_SAME, last};
        last = i;
    }
    if (joined > 2 && goes_on(variation))
        try_apart_or_crowded(variation, last);
}

enum ra_status ra_sentinel_case(struct ra_op_checker *checker, const struct ra_visit *visit, struct ra_report *report,
                                bool *checked, struct ra_error *error) {
    struct variation variation = {
        .exam = {checker, visit->op, visit->of, &(struct ra_site){.op = visit->text}, report, .text_is_plain = true},
        .error = error};
    struct ra_exam *exam = &variation.exam;
    *checked = false;
    variation.status = ra_examine(exam, error);
    if (variation.status != RA_OK)
        return variation.status;
    for (uint32_t i = 0; i < exam->effect.count; i++)
        if (is_free(exam, i))
            pair_field(&variation, i);
    join_all_fields(&variation);
    for (uint32_t i = 0; i < exam->effect.count; i++)
        if (is_free(exam, i))
            sweep_field(&variation, i);
    if (variation.status != RA_OK)
        return variation.status;
    *checked = ra_exam_conclude(exam);
    if (*checked)
        ra_report_add_subject(report, RA_ORACLE_SENTINEL, visit->text);
    return ra_sentinel_finish(checker, report, error);
}

struct survey {
    struct ra_op_checker *checker;
    struct ra_tables_extras extras;
    struct ra_report *report;
    bool *covered; /* by opcode */
    struct ra_text text;

    /* One slip in a table shows in every shape of its opcode, and is reported for the first. */
    struct ra_names causes;
    ra_ids cause_of;   /* by finding; RA_NONE for one that is not to be folded */
    ra_ids cause_seen; /* by cause: how often, and 0 once it is reported */
    uint32_t folded;
};

static bool note_causes(struct survey *survey, uint32_t first_finding, uint32_t opcode) {
    const struct ra_report *report = survey->report;
    for (uint32_t i = first_finding; i < report->findings.count && survey->checker->backend->opcode_count; i++) {
        const struct ra_finding *finding = &report->findings.at[i];
        ra_text_clear(&survey->text);
        ra_text_printf(&survey->text, "%u %s %s", opcode, ra_rule_name(finding->rule), finding->measured);
        uint32_t cause = ra_names_intern(&survey->causes, ra_text_string(&survey->text), survey->text.length);
        if (cause == RA_NONE || !ra_ids_reach(&survey->cause_of, i, RA_NONE) ||
            !ra_ids_reach(&survey->cause_seen, cause, 0))
            return false;
        survey->cause_of.at[i] = cause;
        survey->cause_seen.at[cause]++;
    }
    return true;
}

RA_PRINTF(2, 3) static const char *keep_printf(struct survey *survey, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ra_text_clear(&survey->text);
    ra_text_vprintf(&survey->text, format, arguments);
    va_end(arguments);
    return ra_report_keep(survey->report, ra_text_string(&survey->text));
}

/* The count goes into `measured`, so that a known gap does not hide the same fault in a further shape. */
static bool keep_first_of_cause(void *context, struct ra_finding *finding) {
    struct survey *survey = context;
    uint32_t index = survey->folded++;
    uint32_t cause = index < survey->cause_of.count ? survey->cause_of.at[index] : RA_NONE;
    if (cause == RA_NONE)
        return true;
    uint32_t seen = survey->cause_seen.at[cause];
    survey->cause_seen.at[cause] = 0;
    if (seen > 1) {
        finding->message = keep_printf(survey, "%s (in %u cases of this opcode)", finding->message, seen);
        finding->measured = keep_printf(survey, "%s cases=%u", finding->measured, seen);
    }
    return seen > 0;
}

static enum ra_status survey_case(void *context, const struct ra_visit *visit, struct ra_error *error) {
    struct survey *survey = context;
    uint32_t first_finding = survey->report->findings.count;
    bool checked;
    if (survey->checker->backend->opcode_count)
        survey->covered[visit->of->opcode] = true;
    enum ra_status status = ra_sentinel_case(survey->checker, visit, survey->report, &checked, error);
    if (status == RA_OK && !note_causes(survey, first_finding, visit->of->opcode))
        status = ra_fail_memory(error);
    bool also_checked = true;
    if (status == RA_OK && survey->extras.also)
        status = survey->extras.also(survey->extras.context, visit, &also_checked, error);
    ra_count_op(survey->report, checked && also_checked && status == RA_OK);
    return status;
}

/* Returns how many opcodes have neither a case nor a claim to be modelled. */
static uint32_t check_coverage(struct survey *survey) {
    const struct ra_backend *backend = survey->checker->backend;
    uint32_t left_out = 0;
    for (uint32_t opcode = 0; opcode < backend->opcode_count; opcode++) {
        ra_text_clear(&survey->text);
        ra_opcode_print(backend, opcode, &survey->text);
        const char *name = ra_report_keep(survey->report, ra_text_string(&survey->text));
        ra_report_add_subject(survey->report, RA_ORACLE_SENTINEL, name);
        if (survey->covered[opcode])
            continue;
        if (backend->opcode_modelled && !backend->opcode_modelled(backend->context, opcode)) {
            left_out++;
            continue;
        }
        const char *message = keep_printf(survey, "the tables model %s, but the catalogue has no case of it", name);
        ra_report_add(survey->report,
                      &(struct ra_finding){
                          .rule = RA_RULE_UNCOVERED_OP, .site.op = name, .message = message, .measured = "cases=0"});
    }
    return left_out;
}

static void name_what_did_not_run(struct survey *survey, uint32_t left_out) {
    const struct ra_backend *backend = survey->checker->backend;
    struct ra_text *text = &survey->text;
    ra_text_clear(text);
    if (!ra_can_compare(backend))
        ra_text_put(text, "; op-changed on anything but a register needs `equal` or `print`");
    if (!backend->opcode_count)
        ra_text_put(text, "; uncovered-op needs `opcode_count`");
    if (left_out)
        ra_text_printf(text, "; %u %s not modelled", left_out, left_out == 1 ? "opcode is" : "opcodes are");
    if (text->length)
        ra_report_skip(survey->report, RA_ORACLE_SENTINEL, text->at + 2);
}

static enum ra_status run_survey(struct survey *survey, struct ra_error *error) {
    const struct ra_backend *backend = survey->checker->backend;
    if (backend->opcode_count > RA_MAX_CASES)
        return ra_fail(error, RA_BAD_BACKEND, 0, "%s has %u opcodes; the limit is %d", ra_backend_name(backend),
                       backend->opcode_count, RA_MAX_CASES);
    survey->covered = calloc((size_t)backend->opcode_count + 1, sizeof *survey->covered);
    if (!survey->covered)
        return ra_fail_memory(error);
    enum ra_status status = ra_catalogue_walk(backend, survey->extras.watch, survey_case, survey, error);
    if (status != RA_OK)
        return status;
    ra_report_filter(survey->report, keep_first_of_cause, survey);
    name_what_did_not_run(survey, check_coverage(survey));
    survey->report->failed |= survey->text.failed;
    return ra_sentinel_finish(survey->checker, survey->report, error);
}

enum ra_status ra_sentinel_tables(const struct ra_backend *backend, const struct ra_tables_extras *extras,
                                  struct ra_report *report, struct ra_error *error) {
    struct survey survey = {.report = report};
    if (extras)
        survey.extras = *extras;
    enum ra_status status = ra_op_checker_new(backend, &survey.checker, error);
    if (status == RA_OK)
        status = run_survey(&survey, error);
    ra_op_checker_free(survey.checker);
    free(survey.covered);
    ra_text_free(&survey.text);
    ra_names_free(&survey.causes);
    ra_vec_free(&survey.cause_of);
    ra_vec_free(&survey.cause_seen);
    return status;
}

enum ra_status ra_check_tables(const struct ra_backend *backend, struct ra_report *report, struct ra_error *error) {
    return ra_sentinel_tables(backend, nullptr, report, error);
}
