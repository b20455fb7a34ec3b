/* Joins, loops and edges. */
#include "tests/allocation/check.h"

static const char diamond[] = "%0, %1 = args; branch %0 -> b1, b2; b1:; jump -> b3; b2:; jump -> b3;"
                              "b3:; %2 = phi b1:%0, b2:%1; ret %2";

Test(flow, a_phi_needs_its_copy_on_every_edge) {
    expect_proved(diamond,
                  "r0, r1 = args; branch r0 -> b1, b2; b1:; jump -> b3; b2:; r0 = copy r1; jump -> b3; b3:; ret r0");
    expect_wrong_value(diamond, "r0, r1 = args; branch r0 -> b1, b2; b1:; jump -> b3; b2:; jump -> b3; b3:; ret r0",
                       "r0");
}

Test(flow, a_function_equals_itself) {
    expect_proved(diamond, diamond);
}

Test(flow, blocks_may_be_added_removed_renamed_and_split) {
    expect_proved(diamond,
                  "r0, r1 = args; branch r0 -> out, edge; edge:; r2 = copy r1; jump -> more; more:; r0 = copy r2;"
                  "jump -> out; out:; ret r0");
    expect_proved("%0 = a; b; use %0", "r0 = a; jump -> x; y:; use r0; x:; b; jump -> y");
    expect_proved("%0 = a; jump -> x; x:; use %0", "first:; second:; r0 = a; use r0");
}

Test(flow, a_block_may_be_duplicated_or_shared) {
    const char *twice = "r0, r1 = args; branch r0 -> b1, b2; b1:; ret r0; b2:; ret r1";
    expect_proved(diamond, twice);
    expect_proved(twice, diamond);
    expect_wrong_value(diamond, "r0, r1 = args; branch r0 -> b1, b2; b1:; ret r0; b2:; ret r0", "r0");
}

Test(flow, swapped_targets_are_found) {
    expect_wrong_value(
        diamond, "r0, r1 = args; branch r0 -> b2, b1; b1:; jump -> b3; b2:; r0 = copy r1; jump -> b3; b3:; ret r0",
        "r0");
    expect_finding("branch r0 -> x, y; x:; a; y:; b", "branch r0 -> y, x; x:; a; y:; b", RA_RULE_CHANGED_CODE, nullptr);
}

static const char swapping_loop[] = "b0:; %0, %1 = args; jump -> b1; b1:; %2 = phi b0:%0, b1:%3; %3 = phi b0:%1, b1:%2;"
                                    "branch %2 -> b1, b2; b2:; ret %3";

Test(flow, phis_of_one_block_act_at_once) {
    expect_proved(swapping_loop,
                  "r0, r1 = args; jump -> b1; b1:; branch r0 -> back, b2; back:; r2 = copy r0; r0 = copy r1;"
                  "r1 = copy r2; jump -> b1; b2:; ret r1");
    expect_wrong_value(swapping_loop,
                       "r0, r1 = args; jump -> b1; b1:; branch r0 -> back, b2; back:; r0 = copy r1;"
                       "r1 = copy r0; jump -> b1; b2:; ret r1",
                       nullptr);
}

Test(flow, a_value_from_the_previous_round_of_a_loop_is_not_the_present_one) {
    const char *before =
        "%0 = a; jump -> loop; loop:; %1 = copy %0; %0 = step %0; branch %1 -> loop, out; out:; ret %1";
    expect_proved(before,
                  "r0 = a; jump -> loop; loop:; r1 = copy r0; r0 = step r0; branch r1 -> loop, out; out:; ret r1");
    expect_wrong_value(
        before, "r0 = a; jump -> loop; loop:; r1 = copy r0; r0 = step r0; branch r1 -> loop, out; out:; ret r0", "r0");
}

Test(flow, a_value_must_survive_the_back_edge) {
    const char *before = "%0 = a; jump -> loop; loop:; use %0; %1 = b; branch %1 -> loop, out; out:; ret";
    expect_proved(before, "r0 = a; jump -> loop; loop:; use r0; r1 = b; branch r1 -> loop, out; out:; ret");
    expect_wrong_value(before, "r0 = a; jump -> loop; loop:; use r0; r0 = b; branch r0 -> loop, out; out:; ret", "r0");
}

Test(flow, an_inner_loop_can_spoil_a_value_for_the_outer_one) {
    const char *before =
        "%0 = a; o:; use %0; jump -> i; i:; branch -> m, x; m:; %1 = b; branch %1 -> i, i; x:; branch -> o, e; e:; ret";
    expect_proved(before, "r0 = a; o:; use r0; jump -> i; i:; branch -> m, x; m:; r1 = b; branch r1 -> i, i; x:; "
                          "branch -> o, e; e:; ret");
    expect_wrong_value(
        before,
        "r0 = a; o:; use r0; jump -> i; i:; branch -> m, x; m:; r0 = b; branch r0 -> i, i; x:; branch -> o, e; e:; ret",
        "r0");
}

Test(flow, the_entry_block_may_head_a_loop) {
    expect_proved("top:; r0 = step r0; branch r0 -> top, out; out:; ret",
                  "top:; r1 = step r0; r0 = copy r1; branch r1 -> top, out; out:; ret");
    expect_wrong_value("top:; r0 = step r0; branch r0 -> top, out; out:; ret",
                       "top:; r1 = step r0; branch r1 -> top, out; out:; ret", "r0");
}

Test(flow, a_loop_with_two_entries_is_checked_through_both) {
    const char *before =
        "%0 = a; branch -> x, y; x:; %0 = f %0; branch -> y, out; y:; %0 = g %0; jump -> x; out:; ret %0";
    expect_proved(before, "r0 = a; r1 = copy r0; branch -> x, y; x:; r1 = f r0; branch -> y, out; y:; r0 = g r1; jump "
                          "-> x; out:; ret r1");
    expect_wrong_value(
        before, "r0 = a; branch -> x, y; x:; r1 = f r0; branch -> y, out; y:; r0 = g r1; jump -> x; out:; ret r1",
        "r1");
}

Test(flow, an_unreachable_block_does_not_count) {
    expect_proved("%0 = a; jump -> out; dead:; %0 = b; jump -> out; out:; ret %0",
                  "r0 = a; jump -> out; dead:; r5 = b; jump -> out; out:; ret r0");
}

Test(flow, a_value_that_is_undefined_on_one_edge_must_still_arrive_on_the_other) {
    const char *before = "branch -> x, out; x:; %0 = a; jump -> out; out:; %1 = b; ret %0";
    expect_proved(before, "branch -> x, out; x:; r0 = a; jump -> out; out:; r1 = b; ret r0");
    expect_wrong_value(before, "branch -> x, out; x:; r0 = a; jump -> out; out:; r0 = b; ret r0", "r0");
    expect_proved("branch -> x, out; x:; %0 = copy undef; jump -> out; out:; %1 = b; ret %0",
                  "branch -> x, out; x:; jump -> out; out:; r0 = b; ret r0");
}

Test(flow, a_spill_after_the_call_misses_the_landing_pad) {
    const char *before = "%0 = a; call -> pad; ret; pad:; use %0";
    expect_proved(before, "r4 = a; [0] = copy r4; call -> pad; ret; pad:; use [0]");
    expect_wrong_value(before, "r4 = a; call -> pad; [0] = copy r4; ret; pad:; use [0]", "[0]");
}

Test(flow, unwinding_overwrites_registers_on_its_edge_alone) {
    const char *before = "b0:; %0 = a; call -> pad overwrites(r1); ret %0; pad:; %1 = phi b0:%0; use %1";
    expect_proved(before, "r1 = a; r4 = copy r1; call -> pad overwrites(r1); ret r1; pad:; use r4");
    expect_wrong_value(before, "r1 = a; call -> pad overwrites(r1); ret r1; pad:; [0] = copy r1; use [0]", "[0]");
    expect_finding(before, "r1 = a; call -> pad; ret r1; pad:; use r1", RA_RULE_CHANGED_CODE, nullptr);
}

Test(flow, ordered_ops_may_not_be_dropped_added_moved_or_altered) {
    const char *before = "%0 = load r0, 8; store %0, @x; ret";
    const char *changed[] = {"r1 = load r0, 8; ret",
                             "r1 = load r0, 8; store r1, @x",
                             "r1 = load r0, 8; store r1, @x; ret; ret",
                             "store r1, @x; r1 = load r0, 8; ret",
                             "r1 = load r0, 4; store r1, @x; ret",
                             "r1 = load r0, 8; store r1, @y; ret",
                             "r1 = load r0, r2; store r1, @x; ret",
                             "r1, r2 = load r0, 8; store r1, @x; ret",
                             "pure r1 = load r0, 8; store r1, @x; ret",
                             "r1 = load r0, 8; store r1, @x -> x; ret; x:; ret",
                             "r1 = load r0, 8; store r1, @x; jump -> x; x:; jump -> x"};
    for (size_t i = 0; i < sizeof changed / sizeof *changed; i++)
        expect_finding(before, changed[i], RA_RULE_CHANGED_CODE, nullptr);
    expect_proved(before, "r1 = load r0, 8; store r1, @x; ret");
}

Test(flow, endless_loops_of_jumps_pair_only_with_each_other) {
    expect_proved("a; jump -> x; x:; jump -> x", "a; jump -> x; x:; jump -> y; y:; r0 = copy r1; jump -> x");
    expect_finding("a; jump -> x; x:; jump -> x", "a", RA_RULE_CHANGED_CODE, nullptr);
}
