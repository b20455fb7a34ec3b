/* What a finding tells, and how many one cause gives. */
#include "tests/allocation/check.h"

Test(findings, name_the_use_the_value_the_overwrite_and_the_path) {
    struct outcome outcome = expect_finding(
        "top:; %0 = first; branch -> left, right; left:; jump -> end; right:; %1 = second; jump -> end; end:; use %0",
        "top:; r0 = first; branch -> left, right; left:; jump -> end; right:; r0 = second; jump -> end; end:; use r0",
        RA_RULE_WRONG_VALUE, "r0");
    expect_says(outcome, "after:10: error: 'use r0' reads r0 for %0, but it holds the result of 'r0 = second'");
    expect_says(outcome, "before:2: note: the wanted value is defined here: %0 = first");
    expect_says(outcome, "after:7: note: r0 holds it until it is overwritten here: r0 = second");
    expect_says(outcome, "top -> right -> end");
}

Test(findings, trace_a_reload_to_the_spill_that_overwrote_the_slot) {
    struct outcome outcome =
        expect_finding("%0 = a; %1 = b; use %0", "r0 = a; [3] = copy r0; r0 = b; [3] = copy r0; r1 = copy [3]; use r1",
                       RA_RULE_WRONG_VALUE, "r1");
    expect_says(outcome, "after:4: note: [3] holds it until it is overwritten here");
}

Test(findings, one_misplaced_def_is_one_finding_however_many_reads_it_spoils) {
    expect_wrong_value("%0 = a; %1 = b; use %0; use %1; use %1; use %0",
                       "r0 = a; r0 = b; use r0; use r1; use r1; use r0", "r0");
}

Test(findings, separate_causes_are_separate_findings) {
    cr_expect_eq(check_pair("%0 = a; %1 = b; use %0; use %1", "r0 = a; r1 = b; use r2; use r2").count, 2);
    cr_expect_eq(check_pair("%0 = a 1; use %0", "r0 = a 2; use r2").count, 2);
}

Test(findings, a_def_out_of_its_tie_is_the_cause_of_the_reads_that_miss_it) {
    expect_finding("tied %0 = inc r0; ret %0", "tied r1 = inc r0; ret r0", RA_RULE_BROKEN_CONSTRAINT, "r1");
    expect_wrong_value("tied %0 = inc r0; ret %0", "tied r0 = inc r1; ret r0", "r1");
}

Test(findings, blocks_that_cannot_be_paired_are_named) {
    struct outcome outcome =
        expect_finding("a; jump -> old; old:; ret", "a; jump -> new; new:; b; ret", RA_RULE_CHANGED_CODE, nullptr);
    expect_says(outcome, "block new");
    expect_says(outcome, "block old");
}
