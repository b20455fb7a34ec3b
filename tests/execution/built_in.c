/* The built-in tables against the machine: as they are, and with both of them wrong in the same way. */
#include "tests/execution/support.h"

#include "plugin/execute/execute.h"
#include "tests/sentinel/mutant.h"

#include <racheck/thumb2.h>

Test(built_in, the_tables_and_the_estimator_agree_with_the_machine) {
    struct ra_report *report = ra_report_new();
    cr_assert_eq(ra_execute_tables(ra_thumb2_backend(), 2, report, nullptr), RA_OK);
    for (uint32_t i = 0; i < report->findings.count; i++)
        cr_expect_fail("%s: %s", report->findings.at[i].site.op, report->findings.at[i].message);
    /* Whatever cannot run is still measured. */
    for (uint32_t i = 0; i < report->unchecked.count; i++)
        cr_expect(report->unchecked.at[i].oracle == RA_ORACLE_EXECUTION &&
                      !strstr(report->unchecked.at[i].reason, "assemble"),
                  "%s: %s", report->unchecked.at[i].site.op, report->unchecked.at[i].reason);
    cr_expect(report->ran[RA_ORACLE_SENTINEL] && report->ran[RA_ORACLE_EXECUTION] && report->ran[RA_ORACLE_SIZE]);
    cr_expect_gt(report->counts.ops_checked, 9 * report->counts.ops_unchecked);
    ra_report_free(report);
}

static bool effect_without_ge(void *context, const void *op, struct ra_effect *effect) {
    const struct ra_backend *honest = ra_thumb2_backend();
    bool modelled = honest->reg_effect(context, op, effect);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < effect->count; i++)
        if (strcmp(honest->registers[effect->fields[i].reg].name, "ge") != 0)
            effect->fields[kept++] = effect->fields[i];
    effect->count = kept;
    return modelled;
}

Test(built_in, minor_flags_count_for_a_backend_that_names_them) {
    static const char text[] = "uadd8 r0, r1, r2";
    struct ra_backend backend = *ra_thumb2_backend();
    struct ra_report *report = ra_report_new();
    struct ra_error error;
    void *scratch = ra_op_scratch_new(&backend), *op = nullptr;
    backend.reg_effect = effect_without_ge;
    cr_assert_eq(backend.parse(backend.context, text, strlen(text), scratch, &op, &error), RA_PARSED);
    cr_assert_eq(ra_execute_ops(&backend, op, 1, backend.op_size, 1, report, nullptr), RA_OK);
    cr_assert_eq(report->findings.count, 1);
    cr_expect_str_eq(report->findings.at[0].measured, "writes ge");
    ra_report_free(report);
    free(scratch);
}

struct campaign {
    struct mutant mutant;
    struct ra_assigner *assigner;
    struct ra_execution *execution;
    struct ra_names labels; /* of the mutants, whose ids are their tickets and, plus one, their lines */
};

static void add_mutant(struct campaign *campaign, const struct ra_visit *honest, uint32_t field) {
    const struct ra_backend *backend = &campaign->mutant.backend;
    char label[200];
    int length = snprintf(label, sizeof label, "field %u of case %u, %s", field + 1, honest->index, honest->text);
    uint32_t id = ra_names_intern(&campaign->labels, label, (size_t)length);
    campaign->mutant.plan = (struct fault_plan){.kind = MUTATION_BOTH_FLIP, .field = field};
    void *op = backend->build(backend->context, honest->of, nullptr);
    if (ra_execution_add_op(campaign->execution, op, false, &(struct ra_site){.line = id + 1, .op = label}, id,
                            nullptr))
        cr_assert_fail("cannot queue %s", label);
    backend->free_op(backend->context, op);
}

static enum ra_status add_mutants(void *context, const struct ra_visit *honest, struct ra_error *error) {
    struct campaign *campaign = context;
    struct ra_effect effect;
    bool modelled = false;
    enum ra_status status = ra_op_effect(campaign->mutant.inner, honest->op, &effect, &modelled, error);
    mutant_select(&campaign->mutant, honest->index);
    for (uint32_t i = 0; i < effect.count; i++)
        if (!ra_field_fixed(campaign->assigner, effect.fields[i]) &&
            !(effect.fields[i].flags & (RA_IN_LIST | RA_CONSECUTIVE)))
            add_mutant(campaign, honest, i);
    return status;
}

Test(built_in, every_role_that_both_tables_flip_is_found) {
    const struct ra_backend *honest = ra_thumb2_backend();
    static struct campaign campaign;
    mutant_init(&campaign.mutant, honest);
    campaign.assigner = ra_assigner_new(honest);
    campaign.execution = ra_execution_new(&ra_installed_equipment, &campaign.mutant.backend, nullptr);
    cr_assert_eq(ra_catalogue_walk(honest, nullptr, add_mutants, &campaign, nullptr), RA_OK);

    uint32_t count = campaign.labels.entries.count, runnable = 0, found_count = 0;
    bool *checked = malloc(count), *found = calloc(count, sizeof *found);
    struct ra_report *report = ra_report_new();
    memset(checked, true, count);
    cr_assert_eq(ra_execution_finish(campaign.execution, 2, report, checked, nullptr), RA_OK);
    for (uint32_t i = 0; i < report->findings.count; i++)
        found[report->findings.at[i].site.line - 1] = true;
    for (uint32_t i = 0; i < count; i++) {
        runnable += checked[i];
        found_count += checked[i] && found[i];
        if (checked[i] && !found[i])
            cr_expect_fail("missed %s", ra_names_text(&campaign.labels, i));
    }
    printf("both tables flip a role: %u of %u found; %u more are on ops that cannot run\n", found_count, runnable,
           count - runnable);
    cr_expect_gt(runnable, 9 * (count - runnable));

    free(checked);
    free(found);
    ra_report_free(report);
    ra_execution_free(campaign.execution);
    ra_assigner_free(campaign.assigner);
    ra_names_free(&campaign.labels);
    mutant_free(&campaign.mutant);
}
