/* Injects each kind of fault into every field of every case, and requires that all are found. */
#include "oracle/sentinel/sentinel.h"
#include "ra/report.h"
#include "tests/sentinel/mutant.h"
#include "tests/sentinel/toy.h"

#include <criterion/criterion.h>
#include <racheck/thumb2.h>
#include <stdio.h>

enum row {
    EFFECT_FLIPS,
    REWRITE_FLIPS,
    UNREWRITTEN,
    DROPS_DECLINE,
    FALSE_RMW,
    MISSED_RMW,
    OMITS,
    SWAPS,
    ALTERS,
    PHANTOM,
    ONE_SHAPE, /* this and the rest need the catalogue */
    WHEN_SHARED,
    BOTH_IGNORE,
    ROW_COUNT
};

static const char *const row_names[ROW_COUNT] = {
    "reg_effect flips a role",    "rewrite_op flips a role",        "a field is not rewritten",
    "a decline is dropped",       "a plain field is listed as RMW", "a plain field is declined as RMW",
    "reg_effect omits a field",   "rewrite_op swaps two fields",    "rewrite_op alters an immediate",
    "a phantom register",         "a fault in one shape only",      "a fault only on a shared register",
    "both tables ignore a field",
};

struct campaign {
    struct mutant mutant;
    struct ra_op_checker *checker;
    struct ra_assigner *assigner;
    struct ra_report *report;
    struct ra_effect effect; /* the honest one, of the selected case */
    struct {
        uint32_t mutants, found, named;
        uint32_t found_alone, passed_alone; /* by the check of a single op, as in a listing */
    } rows[ROW_COUNT];
    uint32_t last_opcode;
    uint64_t last_shape;
};

static void score(struct campaign *campaign, enum row row, enum ra_rule rule, const char *op) {
    const struct ra_report *report = campaign->report;
    bool found = report->findings.count, named = report->findings.count == 1 && report->findings.at[0].rule == rule;
    if (!found && campaign->rows[row].mutants - campaign->rows[row].found < 3)
        printf("missed in field %u of `%s`: %s\n", campaign->mutant.plan.field + 1, op, row_names[row]);
    campaign->rows[row].mutants++;
    campaign->rows[row].found += found;
    campaign->rows[row].named += named;
    ra_report_clear(campaign->report);
}

static void inject(struct campaign *campaign, const struct ra_visit *honest, enum row row, enum ra_rule rule,
                   struct fault_plan plan) {
    const struct ra_backend *backend = &campaign->mutant.backend;
    campaign->mutant.plan = plan;
    void *op = backend->build(backend->context, honest->of, nullptr);
    struct ra_visit visit = {0, honest->of, op, honest->text};
    bool checked;
    if (ra_sentinel_case(campaign->checker, &visit, campaign->report, &checked, nullptr) != RA_OK)
        cr_assert_fail("no verdict on `%s` with: %s", honest->text, row_names[row]);
    score(campaign, row, rule, honest->text);
    if (row < ONE_SHAPE) {
        ra_sentinel_op(campaign->checker, op, nullptr, 0, nullptr, campaign->report, &checked, nullptr);
        campaign->rows[row].found_alone += campaign->report->findings.count > 0;
        campaign->rows[row].passed_alone += checked && !campaign->report->findings.count;
        ra_report_clear(campaign->report);
    }
    backend->free_op(backend->context, op);
}

static bool is_free(const struct campaign *campaign, uint32_t field) {
    return !ra_field_fixed(campaign->assigner, campaign->effect.fields[field]);
}

static bool starts_field(const struct campaign *campaign, uint32_t field) {
    return is_free(campaign, field) && !(campaign->effect.fields[field].flags & (RA_IN_LIST | RA_CONSECUTIVE));
}

/* Whether the constructor takes some legal assignment that grants the wish. If not, the mutant is no fault. */
static bool can_grant(struct campaign *campaign, const struct ra_visit *honest, uint32_t field, struct ra_wish wish) {
    const struct ra_backend *backend = &campaign->mutant.backend;
    struct ra_wish wishes[RA_MAX_FIELDS];
    ra_reg to[RA_MAX_FIELDS];
    ra_wishes_fill(wishes, &campaign->effect, RA_WISH_ANY);
    wishes[field] = wish;
    if (!ra_assign(campaign->assigner, &campaign->effect, wishes, RA_ASSIGN_WHOLE | RA_ASSIGN_CROWDED, to))
        return false;
    struct ra_case assigned = ra_case_assigned(honest->of, &campaign->effect, to);
    void *op = backend->build(backend->context, &assigned, nullptr);
    ra_op_release(backend, op, nullptr);
    return op != nullptr;
}

static void inject_with_other(struct campaign *campaign, const struct ra_visit *honest, uint32_t field,
                              uint32_t other) {
    struct ra_field a = campaign->effect.fields[field], b = campaign->effect.fields[other];
    const struct ra_backend *inner = campaign->mutant.inner;
    bool same_bank = ra_is_virtual(a.reg) || ra_register_bank(inner, a.reg) == ra_register_bank(inner, b.reg);
    if (other < field && same_bank)
        inject(campaign, honest, SWAPS, RA_RULE_OP_CHANGED, (struct fault_plan){MUTATION_SWAPS, field, other, false});
    if (!can_grant(campaign, honest, field, (struct ra_wish){RA_WISH_SAME, other}))
        return;
    inject(campaign, honest, WHEN_SHARED, RA_RULE_UNREWRITTEN_FIELD,
           (struct fault_plan){MUTATION_UNREWRITTEN, field, other, true});
    /* Beside a field that has its role too, a wrong role or an omission changes no answer that matters. */
    if (ra_is_rmw(b.flags) || (a.flags & RA_ROLES) == (b.flags & RA_ROLES) || !((a.flags | b.flags) & RA_USE))
        return;
    inject(campaign, honest, WHEN_SHARED, ra_is_rmw(a.flags) ? RA_RULE_RMW_NOT_DECLINED : RA_RULE_ROLE_DRIFT,
           (struct fault_plan){MUTATION_REWRITE_FLIPS, field, other, true});
    inject(campaign, honest, WHEN_SHARED, RA_RULE_MISSED_REGISTER,
           (struct fault_plan){MUTATION_OMITS, field, other, true});
}

static void inject_into_field(struct campaign *campaign, const struct ra_visit *honest, uint32_t field) {
    static const struct {
        enum row row;
        enum mutation kind;
        enum ra_rule if_plain, if_rmw; /* RA_RULE_COUNT where it does not apply */
    } kinds[] = {
        {EFFECT_FLIPS, MUTATION_EFFECT_FLIPS, RA_RULE_ROLE_DRIFT, RA_RULE_SPURIOUS_DECLINE},
        {REWRITE_FLIPS, MUTATION_REWRITE_FLIPS, RA_RULE_ROLE_DRIFT, RA_RULE_COUNT},
        {UNREWRITTEN, MUTATION_UNREWRITTEN, RA_RULE_UNREWRITTEN_FIELD, RA_RULE_UNREWRITTEN_FIELD},
        {DROPS_DECLINE, MUTATION_DROPS_DECLINE, RA_RULE_COUNT, RA_RULE_RMW_NOT_DECLINED},
        {FALSE_RMW, MUTATION_EFFECT_ADDS_RMW, RA_RULE_RMW_NOT_DECLINED, RA_RULE_COUNT},
        {MISSED_RMW, MUTATION_DECLINES, RA_RULE_SPURIOUS_DECLINE, RA_RULE_COUNT},
        {OMITS, MUTATION_OMITS, RA_RULE_MISSED_REGISTER, RA_RULE_MISSED_REGISTER},
        {BOTH_IGNORE, MUTATION_BOTH_IGNORE, RA_RULE_MISSED_REGISTER, RA_RULE_MISSED_REGISTER},
    };
    for (size_t k = 0; k < RA_COUNT_OF(kinds); k++) {
        enum ra_rule rule = ra_is_rmw(campaign->effect.fields[field].flags) ? kinds[k].if_rmw : kinds[k].if_plain;
        if (rule != RA_RULE_COUNT)
            inject(campaign, honest, kinds[k].row, rule, (struct fault_plan){.kind = kinds[k].kind, .field = field});
    }
    for (uint32_t other = 0; other < campaign->effect.count; other++)
        if (other != field && starts_field(campaign, other))
            inject_with_other(campaign, honest, field, other);
}

static void inject_phantom(struct campaign *campaign, const struct ra_visit *honest) {
    const struct ra_backend *inner = campaign->mutant.inner;
    for (ra_reg reg = inner->register_count; reg-- > 0;) {
        bool fresh = ra_register_allocatable(inner, reg) && !ra_register_bank(inner, reg);
        for (uint32_t i = 0; i < campaign->effect.count; i++)
            fresh &= campaign->effect.fields[i].reg != reg;
        if (fresh) {
            inject(campaign, honest, PHANTOM, RA_RULE_PHANTOM_REGISTER,
                   (struct fault_plan){.kind = MUTATION_PHANTOM, .other = reg});
            return;
        }
    }
}

/* The catalogue also has a sound shape of the same opcode, which comes first. */
static void inject_into_shape(struct campaign *campaign, const struct ra_visit *honest, uint32_t field) {
    struct mutant *mutant = &campaign->mutant;
    mutant->plan = (struct fault_plan){.kind = MUTATION_UNREWRITTEN, .field = field};
    mutant->cases[0] = honest->index - 1;
    mutant->cases[1] = honest->index;
    mutant->case_count = 2;
    if (ra_check_tables(&mutant->backend, campaign->report, nullptr) != RA_OK)
        cr_assert_fail("no verdict on `%s`", honest->text);
    score(campaign, ONE_SHAPE, RA_RULE_UNREWRITTEN_FIELD, honest->text);
}

static enum ra_status inject_into_case(void *context, const struct ra_visit *honest, struct ra_error *error) {
    struct campaign *campaign = context;
    bool modelled;
    enum ra_status status = ra_op_effect(campaign->mutant.inner, honest->op, &campaign->effect, &modelled, error);
    mutant_select(&campaign->mutant, honest->index);
    uint32_t last = RA_NONE;
    for (uint32_t field = 0; field < campaign->effect.count; field++) {
        if (starts_field(campaign, field) && can_grant(campaign, honest, field, (struct ra_wish){RA_WISH_MOVE, 0})) {
            inject_into_field(campaign, honest, field);
            last = field;
        }
    }
    inject_phantom(campaign, honest);
    inject(campaign, honest, ALTERS, RA_RULE_OP_CHANGED, (struct fault_plan){.kind = MUTATION_ALTERS_IMMEDIATE});
    bool further_shape =
        honest->index && campaign->last_opcode == honest->of->opcode && campaign->last_shape != honest->of->shape;
    if (last != RA_NONE && further_shape)
        inject_into_shape(campaign, honest, last);
    campaign->last_opcode = honest->of->opcode;
    campaign->last_shape = honest->of->shape;
    return status;
}

static void require_every_mutant_found(const char *title, const struct ra_backend *backend) {
    struct campaign *campaign = calloc(1, sizeof *campaign);
    cr_assert_not_null(campaign);
    mutant_init(&campaign->mutant, backend);
    campaign->assigner = ra_assigner_new(backend);
    campaign->report = ra_report_new();
    cr_assert_eq(ra_op_checker_new(&campaign->mutant.backend, &campaign->checker, nullptr), RA_OK);
    cr_assert_eq(ra_catalogue_walk(backend, nullptr, inject_into_case, campaign, nullptr), RA_OK);
    printf("\n%-36s %8s %8s %10s %10s\n", title, "mutants", "found", "exact rule", "single op");
    for (enum row row = 0; row < ROW_COUNT; row++) {
        uint32_t mutants = campaign->rows[row].mutants;
        printf("%-36s %8u %8u %10u", row_names[row], mutants, campaign->rows[row].found, campaign->rows[row].named);
        printf(row < ONE_SHAPE ? " %10u\n" : "\n", campaign->rows[row].found_alone);
        /* Alone, a decline of `blx r0` may be for the sake of the argument in r0, and leaves the op unchecked. */
        cr_expect_eq(campaign->rows[row].passed_alone, 0, "%s: %s", title, row_names[row]);
        cr_expect(mutants > 0 && campaign->rows[row].found == mutants, "%s: %s", title, row_names[row]);
        cr_expect(campaign->rows[row].named * 2 > mutants, "%s: %s is misnamed", title, row_names[row]);
    }
    fflush(stdout);
    ra_op_checker_free(campaign->checker);
    ra_report_free(campaign->report);
    ra_assigner_free(campaign->assigner);
    mutant_free(&campaign->mutant);
    free(campaign);
}

static void require_of_toy(const char *title, uint32_t general, unsigned traits) {
    struct toy *toy = toy_new(general, traits);
    require_every_mutant_found(title, &toy->backend);
    toy_free(toy);
}

Test(mutation, thumb2) {
    require_every_mutant_found("thumb2", ra_thumb2_backend());
}

Test(mutation, awkward_backends) {
    require_of_toy("heap ops, compared as text", 8, TOY_HEAP | TOY_PRINT | TOY_TABLE);
    require_of_toy("200 registers", 200, TOY_FLAT | TOY_TABLE);
    require_of_toy("3 registers, no table", 3, TOY_EQUAL);
    require_of_toy("virtual registers", 8, TOY_EQUAL | TOY_PRINT | TOY_VIRTUAL);
}
