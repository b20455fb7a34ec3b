/* The oracle on linked backends: sound ones in every guise, each rule, and callbacks that return nonsense. */
#include "oracle/sentinel/sentinel.h"
#include "tests/sentinel/mutant.h"
#include "tests/sentinel/toy.h"
#include "tests/sentinel/verdicts.h"

#include <racheck/thumb2.h>

static struct toy *toy;
static struct ra_backend honest; /* the toy's, for tests that replace a callback */

static void use_toy(uint32_t general, unsigned traits) {
    if (toy)
        toy_free(toy);
    toy = toy_new(general, traits);
    honest = toy->backend;
}

static void set_up(void) {
    use_toy(8, TOY_FLAT | TOY_PRINT | TOY_TABLE);
}

static void tear_down(void) {
    toy_free(toy);
}

TestSuite(linked, .init = set_up, .fini = tear_down);

static struct ra_report *check_tables(const struct ra_backend *backend) {
    struct ra_report *report = ra_report_new();
    struct ra_error error = {};
    cr_assert_eq(ra_check_tables(backend, report, &error), RA_OK, "%s", error.message);
    return report;
}

static struct ra_report *check_listed(struct toy_op op) {
    struct ra_report *report = ra_report_new();
    cr_assert_eq(ra_check_ops(&toy->backend, &op, 1, sizeof op, report, nullptr), RA_OK);
    return report;
}

static struct ra_report *check_single(const struct ra_backend *backend, const void *op, bool roles_only) {
    struct ra_report *report = ra_report_new();
    struct ra_op_checker *checker;
    cr_assert_eq(ra_op_checker_new(backend, &checker, nullptr), RA_OK);
    cr_assert_eq(roles_only ? ra_check_op_roles(checker, op, nullptr, report, nullptr)
                            : ra_check_op(checker, op, nullptr, 0, nullptr, report, nullptr),
                 RA_OK);
    ra_op_checker_free(checker);
    return report;
}

static void expect_refusal(const char *cause) {
    struct ra_report *report = ra_report_new();
    struct ra_error error = {};
    cr_expect_eq(ra_check_tables(&toy->backend, report, &error), RA_BAD_BACKEND, "%s", cause);
    cr_expect_not_null(strstr(error.message, cause), "%s", error.message);
    ra_report_free(report);
    toy->backend = honest;
}

static const struct toy_op add = {TOY_ADD, 0, 3, {0, 1, 2}};

Test(linked, sound_backends_pass_in_every_guise) {
    static const uint32_t sizes[] = {3, 6, 7, 16, 70, 3000};
    static const unsigned guises[] = {0, TOY_HEAP, TOY_FLAT, TOY_HEAP | TOY_EQUAL, TOY_PRINT, TOY_PRINT | TOY_VIRTUAL};
    for (size_t s = 0; s < RA_COUNT_OF(sizes); s++) {
        for (size_t g = 0; g < RA_COUNT_OF(guises); g++) {
            use_toy(sizes[s], guises[g] | (sizes[s] > 6 && g % 2 ? TOY_TABLE : 0));
            expect_consistent(check_tables(&toy->backend));
        }
    }
    expect_consistent(check_tables(ra_thumb2_backend()));
}

Test(linked, every_placing_of_three_fields_passes_however_few_the_registers) {
    for (uint32_t general = 2; general <= 5; general++) {
        use_toy(general, TOY_EQUAL);
        for (uint32_t n = 0; n < general * general * general; n++) {
            struct toy_op op = {TOY_ADD, 0, 3, {n % general, n / general % general, n / general / general}};
            expect_consistent(check_listed(op));
            expect_consistent(check_single(&toy->backend, &op, false));
        }
    }
}

Test(linked, an_op_that_cannot_be_probed_is_unchecked) {
    expect_unchecked(check_listed((struct toy_op){.opcode = TOY_OPCODE_COUNT}), "does not model");
    expect_unchecked(check_listed((struct toy_op){TOY_UMULL, 0, 4, {0, 0, 1, 2}}), "breaks a constraint");
    use_toy(1, TOY_FLAT);
    expect_unchecked(check_listed((struct toy_op){TOY_ADDI, 0, 2, {0, 0}}), "moves r0");
}

Test(linked, a_list_of_every_register_passes) {
    use_toy(3, TOY_FLAT);
    expect_consistent(check_listed((struct toy_op){TOY_PUSH, 0, 3, {0, 1, 2}}));
}

static bool effect_without_list_flags(void *context, const void *op, struct ra_effect *effect) {
    bool modelled = honest.reg_effect(context, op, effect);
    for (uint32_t i = 0; i < effect->count; i++)
        effect->fields[i].flags &= (uint16_t)~RA_IN_LIST;
    return modelled;
}

Test(linked, an_undeclared_bit_mask_is_no_swap) {
    toy->backend.reg_effect = effect_without_list_flags;
    expect_consistent(check_tables(&toy->backend));
}

Test(linked, the_summary_names_what_could_not_run) {
    struct ra_report *report = check_tables(&toy->backend);
    cr_expect_null(report->skipped[RA_ORACLE_SENTINEL]);
    ra_report_free(report);
    use_toy(8, 0);
    report = check_listed(add);
    cr_expect_not_null(strstr(report->skipped[RA_ORACLE_SENTINEL], "missed-register"));
    expect_consistent(report);
}

enum way { BY_TABLES, BY_ARRAY, BY_CHECKER, BY_ROLES };

static struct ra_report *check_mutant(enum toy_opcode opcode, struct fault_plan plan, enum way way) {
    struct mutant *mutant = malloc(sizeof *mutant);
    mutant_init(mutant, &toy->backend);
    mutant_select(mutant, opcode * TOY_SHAPES);
    mutant->plan = plan;
    const void *op = mutant->backend.build(mutant, &mutant->faulty, nullptr);
    struct ra_report *report = way == BY_ARRAY ? ra_report_new() : nullptr;
    if (way == BY_ARRAY)
        cr_assert_eq(ra_check_ops(&mutant->backend, (const void *)&op, 1, 0, report, nullptr), RA_OK);
    else
        report =
            way == BY_TABLES ? check_tables(&mutant->backend) : check_single(&mutant->backend, op, way == BY_ROLES);
    mutant->backend.free_op(mutant, (void *)op);
    mutant_free(mutant);
    free(mutant);
    return report;
}

Test(linked, each_rule_fires_through_each_call_that_can_see_it) {
    static const struct {
        enum toy_opcode opcode;
        struct fault_plan plan;
        enum way last_way;
        enum ra_rule rule;
        const char *reg;
    } faults[] = {
        {TOY_ADD, {MUTATION_EFFECT_FLIPS, 0, 0, false}, BY_ROLES, RA_RULE_ROLE_DRIFT, "x0"},
        {TOY_ADD, {MUTATION_REWRITE_FLIPS, 2, 0, false}, BY_ROLES, RA_RULE_ROLE_DRIFT, "x2"},
        {TOY_PUSH, {MUTATION_REWRITE_FLIPS, 0, 0, false}, BY_ROLES, RA_RULE_ROLE_DRIFT, "x1"},
        {TOY_LOW, {MUTATION_UNREWRITTEN, 1, 0, false}, BY_ROLES, RA_RULE_UNREWRITTEN_FIELD, "x1"},
        {TOY_UMLAL, {MUTATION_DROPS_DECLINE, 1, 0, false}, BY_ROLES, RA_RULE_RMW_NOT_DECLINED, "x1"},
        {TOY_LDM, {MUTATION_DROPS_DECLINE, 0, 0, false}, BY_ROLES, RA_RULE_RMW_NOT_DECLINED, "x0"},
        {TOY_ADDI, {MUTATION_DECLINES, 0, 0, false}, BY_ROLES, RA_RULE_SPURIOUS_DECLINE, "x0"},
        {TOY_ADD, {MUTATION_PHANTOM, 0, 7, false}, BY_ROLES, RA_RULE_PHANTOM_REGISTER, "x7"},
        {TOY_ADD, {MUTATION_SWAPS, 2, 1, false}, BY_ROLES, RA_RULE_OP_CHANGED, "x1"},
        {TOY_ADDI, {MUTATION_ALTERS_IMMEDIATE, 0, 0, false}, BY_CHECKER, RA_RULE_OP_CHANGED, ""},
        {TOY_ADD, {MUTATION_OMITS, 1, 0, false}, BY_CHECKER, RA_RULE_MISSED_REGISTER, "x1"},
        {TOY_MOVT, {MUTATION_OMITS, 0, 0, false}, BY_CHECKER, RA_RULE_MISSED_REGISTER, "x0"},
        {TOY_ADD, {MUTATION_BOTH_IGNORE, 2, 0, false}, BY_ARRAY, RA_RULE_MISSED_REGISTER, "x2"},
        {TOY_ADD, {MUTATION_OMITS, 1, 0, true}, BY_TABLES, RA_RULE_MISSED_REGISTER, "x0"},
    };
    for (size_t i = 0; i < RA_COUNT_OF(faults); i++)
        for (enum way way = BY_TABLES; way <= faults[i].last_way; way++)
            expect_one_finding(check_mutant(faults[i].opcode, faults[i].plan, way), faults[i].rule, faults[i].reg);
}

Test(linked, two_tables_that_share_a_mistake_are_consistent) {
    expect_consistent(check_mutant(TOY_ADD, (struct fault_plan){.kind = MUTATION_BOTH_FLIP}, BY_TABLES));
}

Test(linked, a_finding_shows_both_beliefs_the_maps_and_the_result) {
    struct ra_report *report = check_mutant(TOY_ADDI, (struct fault_plan){.kind = MUTATION_REWRITE_FLIPS}, BY_TABLES);
    const struct ra_finding *finding = &report->findings.at[0];
    cr_expect_str_eq(finding->message, "reg_effect lists x0 (field 1) as a def, but rewrite_op renames it as a use");
    cr_expect_str_eq(finding->measured, "field=1 reg_effect=def seen=use");
    cr_assert_eq(finding->note_count, 4);
    cr_expect_str_eq(finding->notes[0].text, "reg_effect: addi x0, x1, #0 (defs=x0 uses=x1)");
    cr_expect_str_eq(finding->notes[1].text, "maps: defs=x0:x0,x1:x1 uses=x0:x2,x1:x1");
    cr_expect_str_eq(finding->notes[2].text, "result: addi x2, x1, #0 (defs=x2 uses=x1)");
    cr_expect_str_eq(finding->notes[3].text, "expected: defs=x0 uses=x1");
    ra_report_free(report);
}

static void *rewrite_twice_over(void *context, const void *opaque, const struct ra_map *uses, const struct ra_map *defs,
                                void *scratch) {
    struct toy_op *op = honest.rewrite_op(context, opaque, uses, defs, scratch);
    if (op && op->opcode == TOY_ADDI)
        op->regs[1] = ra_map_get(uses, op->regs[1]);
    return op;
}

Test(linked, renaming_that_is_not_simultaneous_is_one_finding_for_all_shapes) {
    toy->backend.rewrite_op = rewrite_twice_over;
    struct ra_report *report = check_tables(&toy->backend);
    cr_expect_not_null(strstr(report->findings.at[0].measured, "cases=2"));
    expect_one_finding(report, RA_RULE_OP_CHANGED, "x1");
}

static void *rewrite_to_three_bits(void *context, const void *opaque, const struct ra_map *uses,
                                   const struct ra_map *defs, void *scratch) {
    struct toy_op *op = honest.rewrite_op(context, opaque, uses, defs, scratch);
    if (op && op->opcode == TOY_MOVT)
        op->regs[0] &= 7;
    return op;
}

Test(linked, a_fault_on_high_registers_alone_is_found) {
    use_toy(16, TOY_FLAT);
    toy->backend.rewrite_op = rewrite_to_three_bits;
    expect_one_finding(check_tables(&toy->backend), RA_RULE_OP_CHANGED, "r7");
}

static bool only_add_is_modelled(void *, uint32_t opcode) {
    return opcode == TOY_ADD;
}

static bool catalogue_of_nop(void *context, uint32_t index, struct ra_case *out) {
    return !index && honest.catalogue(context, index, out);
}

Test(linked, a_modelled_opcode_without_a_case_is_uncovered) {
    toy->backend.catalogue = catalogue_of_nop;
    toy->backend.opcode_modelled = only_add_is_modelled;
    struct ra_report *report = check_tables(&toy->backend);
    cr_expect_str_eq(report->findings.at[0].site.op, "add");
    expect_one_finding(report, RA_RULE_UNCOVERED_OP, "");
}

Test(linked, a_repeat_is_counted_but_checked_once) {
    struct ra_report *report = ra_report_new();
    struct ra_op_checker *checker;
    report->wants_subjects = true;
    cr_assert_eq(ra_op_checker_new(&toy->backend, &checker, nullptr), RA_OK);
    cr_assert_eq(ra_check_op(checker, &add, nullptr, 0, nullptr, report, nullptr), RA_OK);
    uint64_t calls = toy->calls;
    cr_assert_eq(ra_check_op(checker, &add, nullptr, 0, nullptr, report, nullptr), RA_OK);
    cr_expect_eq(toy->calls, calls);
    cr_expect_eq(report->counts.ops_checked, 2);
    cr_expect_str_eq(report->subjects.at[0].name, "add x0, x1, x2, #0");

    toy->backend.rewrite_op = rewrite_twice_over;
    for (uint32_t line = 1; line <= 2; line++) {
        struct ra_site site = {.file = "a.s", .line = line};
        cr_assert_eq(ra_check_op(checker, &(struct toy_op){TOY_ADDI, 0, 2, {0, 1}}, "addi", 4, &site, report, nullptr),
                     RA_OK);
        cr_assert_eq(report->findings.count, line);
        cr_expect_eq(report->findings.at[line - 1].site.line, line);
    }
    ra_op_checker_free(checker);
    ra_report_free(report);
}

Test(linked, the_calls_for_an_op_do_not_grow_with_the_registers) {
    expect_consistent(check_listed(add));
    uint64_t calls = toy->calls;
    use_toy(60000, TOY_FLAT | TOY_PRINT | TOY_TABLE);
    expect_consistent(check_listed(add));
    cr_expect_eq(toy->calls, calls);
}

static void remember(void *context, uint32_t done, uint32_t total, const char *what) {
    if (done == TOY_ADD * TOY_SHAPES)
        ra_text_printf(context, "%u %s;", total, what);
}

Test(linked, a_watcher_knows_each_op_before_the_tables_do) {
    struct ra_text seen = {};
    struct ra_report *report = ra_report_new();
    struct ra_tables_extras extras = {.watch = &(struct ra_watch){remember, &seen}};
    cr_assert_eq(ra_sentinel_tables(&toy->backend, &extras, report, nullptr), RA_OK);
    cr_expect_str_eq(seen.at, "32 the catalogue;32 case 2 (add);32 add x0, x1, x2, #0;");
    ra_text_free(&seen);
    expect_consistent(report);
}

static enum nonsense { WILD_REGISTER, TOO_MANY, NO_ROLE, WILD_CLASS, UNSTEADY, NONSENSE_COUNT } nonsense;

static bool nonsense_effect(void *context, const void *op, struct ra_effect *effect) {
    honest.reg_effect(context, op, effect);
    struct ra_field field = {nonsense == WILD_REGISTER ? 1000 : 0, nonsense == NO_ROLE ? 0 : RA_USE,
                             nonsense == WILD_CLASS ? 9 : 0, 0};
    if (nonsense != UNSTEADY || toy->calls % 2)
        ra_effect_add_field(effect, field);
    if (nonsense == TOO_MANY)
        effect->count = UINT32_MAX;
    return true;
}

static bool nonsense_catalogue(void *context, uint32_t index, struct ra_case *out) {
    honest.catalogue(context, TOY_ADD * TOY_SHAPES, out);
    out->registers[0] = nonsense == WILD_REGISTER ? 1000 : 0;
    out->register_count = nonsense == TOO_MANY ? 1000 : out->register_count;
    out->opcode = nonsense == WILD_CLASS ? 1000 : out->opcode;
    return nonsense == NO_ROLE || !index;
}

Test(linked, nonsense_from_a_callback_is_an_error) {
    static const char *const effects[] = {"register 1000", "fields", "no role", "class 9", "two different answers"};
    static const char *const catalogues[] = {"register 1000", "1000 registers", "has not ended", "opcode 1000"};
    for (nonsense = 0; nonsense < NONSENSE_COUNT; nonsense++) {
        toy->backend.reg_effect = nonsense_effect;
        expect_refusal(effects[nonsense]);
        toy->backend.catalogue = nonsense < RA_COUNT_OF(catalogues) ? nonsense_catalogue : nullptr;
        expect_refusal(nonsense < RA_COUNT_OF(catalogues) ? catalogues[nonsense] : "no catalogue");
    }
    toy->backend.version++;
    expect_refusal("version");
    toy->backend.rewrite_op = nullptr;
    expect_refusal("no rewrite_op");
    toy->backend.register_count = 2;
    expect_refusal("class 0");
}

static uint64_t seed;
static uint32_t round_number;

static uint32_t roll(uint32_t sides) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(seed >> 33) % sides;
}

static bool erratic_effect(void *context, const void *opaque, struct ra_effect *effect) {
    const struct toy_op *op = opaque;
    uint64_t outer = seed;
    honest.reg_effect(context, op, effect);
    seed = op->opcode + op->immediate * 99 + (uint64_t)round_number * 999;
    for (uint32_t i = 0; i < effect->count; i++)
        effect->fields[i] = (struct ra_field){effect->fields[i].reg, (uint16_t)(roll(512) | 1U << roll(3)),
                                              (uint16_t)roll(3), (uint8_t)roll(3)};
    seed = outer;
    return true;
}

static void *erratic_rewrite(void *context, const void *opaque, const struct ra_map *uses, const struct ra_map *defs,
                             void *scratch) {
    struct toy_op *op = honest.rewrite_op(context, opaque, uses, defs, scratch);
    if (op && !roll(20))
        op->regs[roll(TOY_MAX_OPERANDS)] = roll(2) ? roll(40) : UINT32_MAX;
    return roll(40) ? op : (roll(2) ? nullptr : (void *)opaque);
}

static size_t boastful_print(void *context, const void *op, char *text, size_t capacity) {
    honest.print(context, op, text, capacity);
    return roll(50) ? capacity / 2 : SIZE_MAX;
}

Test(linked, erratic_tables_give_findings_and_no_crash) {
    toy->backend.rewrite_op = erratic_rewrite;
    toy->backend.print = boastful_print;
    for (round_number = 0; round_number < 100; round_number++) {
        toy->backend.reg_effect = round_number % 2 ? erratic_effect : honest.reg_effect;
        struct ra_report *report = check_tables(&toy->backend);
        cr_expect_eq(ra_report_verdict(report), RA_FAULTY);
        ra_report_free(report);
    }
}
