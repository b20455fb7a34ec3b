#include "ra/thumb2/op.h"
#include "tests/thumb2/support.h"

#include <racheck/tables.h>
#include <string.h>

Test(thumb2_catalogue, rows_are_sorted_for_binary_search) {
    for (unsigned i = 1; i < T2_OPCODE_COUNT; i++)
        cr_expect_leq(strcmp(ra_thumb2_rows[i - 1].mnemonic, ra_thumb2_rows[i].mnemonic), 0, "%s is out of order",
                      ra_thumb2_rows[i].name);
}

Test(thumb2_catalogue, every_case_builds_and_reads_back_on_machine_and_virtual_registers) {
    struct ra_case entry;
    uint32_t index = 0;
    for (; THUMB2->catalogue(nullptr, index, &entry); index++) {
        struct op op;
        cr_assert(THUMB2->build(nullptr, &entry, &op), "case %u", index);
        assert_round_trip(&op);
        for (uint32_t i = 0; i < entry.register_count; i++)
            entry.registers[i] = RA_VIRTUAL | (100 - i);
        cr_assert(THUMB2->build(nullptr, &entry, &op), "case %u", index);
        assert_round_trip(&op);
    }
    cr_assert_gt(index, THUMB2->opcode_count);
}

Test(thumb2_catalogue, the_two_tables_agree_on_all_of_it) {
    struct ra_report *report = ra_report_new();
    size_t count;
    cr_assert_eq(ra_check_tables(THUMB2, report, nullptr), RA_OK);
    const struct ra_finding *findings = ra_report_findings(report, &count);
    cr_expect_eq(ra_report_verdict(report), RA_CONSISTENT, "%s", count ? findings->message : "not all was checked");
    ra_report_free(report);
}

Test(thumb2_catalogue, build_refuses_what_is_no_case) {
    struct op op;
    struct ra_case product = {.opcode = T2_UMULL, .register_count = 4, .registers = {0, 1, 2, 3}};
    cr_assert(THUMB2->build(nullptr, &product, &op));
    product.registers[1] = 0;
    cr_expect_null(THUMB2->build(nullptr, &product, &op));
    cr_expect_null(THUMB2->build(nullptr, &(struct ra_case){.opcode = T2_NOP, .shape = 1000}, &op));
    cr_expect_null(THUMB2->build(nullptr, &(struct ra_case){.opcode = T2_OPCODE_COUNT}, &op));
}
