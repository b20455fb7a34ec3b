/* Copies, spills, calls and flags in straight code. */
#include "tests/allocation/check.h"

static const char across_call[] = "%0, %1 = args; %2 = call %0 clobbers r0, r1; ret %1, %2";

Test(values, a_spill_carries_a_value_over_a_call) {
    expect_proved(across_call, "r0, r1 = args; [0] = copy r1; r0 = call r0 clobbers r0, r1; r1 = copy [0]; ret r1, r0");
    expect_proved(across_call, "r0, r1 = args; [0] = copy r1; r0 = call r0 clobbers r0, r1; ret [0], r0");
}

Test(values, a_dropped_spill_or_reload_is_found) {
    expect_wrong_value(across_call, "r0, r1 = args; r0 = call r0 clobbers r0, r1; r1 = copy [0]; ret r1, r0", "r1");
    expect_wrong_value(across_call, "r0, r1 = args; [0] = copy r1; r0 = call r0 clobbers r0, r1; ret r1, r0", "r1");
}

Test(values, a_copy_from_a_clobbered_register_spoils_its_destination) {
    expect_wrong_value(across_call,
                       "r0, r1 = args; r4 = copy r1; r0 = call r0 clobbers r0, r1; r4 = copy r1; ret r4, r0", "r4");
}

Test(values, two_reloads_into_one_scratch_register_lose_the_first) {
    const char *before = "%0, %1 = args; store %0, %1";
    expect_proved(before, "[0], [1] = args; r2 = copy [0]; r3 = copy [1]; store r2, r3");
    expect_wrong_value(before, "[0], [1] = args; r2 = copy [0]; r2 = copy [1]; store r2, r2", "r2");
}

Test(values, a_slot_may_be_shared_only_by_values_that_are_not_live_together) {
    expect_proved("%0 = a; use %0; %1 = b; use %1", "[0] = a; use [0]; [0] = b; use [0]");
    expect_wrong_value("%0 = a; %1 = b; use %0; use %1", "[0] = a; [0] = b; use [0]; use [0]", "[0]");
}

Test(values, copies_may_be_coalesced_away) {
    expect_proved("%0 = a; %1 = copy %0; %2 = copy %1; use %2, %0", "r0 = a; use r0, r0");
    expect_wrong_value("%0 = a; %1 = copy %0; %0 = b; use %1, %0", "r0 = a; r0 = b; use r0, r0", "r0");
}

Test(values, a_parallel_copy_reads_before_it_writes) {
    expect_proved("%0, %1 = args; use %0, %1", "r0, r1 = args; r0, r1 = copy r1, r0; use r1, r0");
    expect_wrong_value("%0, %1 = args; use %0, %1", "r0, r1 = args; r0 = copy r1; r1 = copy r0; use r1, r0", "r1");
}

Test(values, machine_registers_may_be_renamed_but_not_their_entry_values) {
    expect_proved("r2 = add r0, r1; ret r2", "r3 = add r0, r1; ret r3");
    expect_wrong_value("r2 = add r0, r1; ret r2", "r3 = add r0, r4; ret r3", "r4");
}

Test(values, what_was_undefined_matches_anything_but_nothing_matches_garbage) {
    expect_proved("use %7, undef", "use r3, r4");
    expect_proved("call clobbers r0; use r0", "call clobbers r0; use r5");
    expect_wrong_value("%0 = a; use %0", "r0 = a; use undef", "undef");
}

Test(values, a_rematerialised_flag_writer_may_not_part_a_compare_from_its_branch) {
    const char *before = "pure %0 = zero clobbers flags; flags = cmp r1; %1 = select flags, %0; ret %1";
    expect_proved(before, "pure r0 = zero clobbers flags; flags = cmp r1; r0 = select flags, r0; ret r0");
    expect_wrong_value(before, "flags = cmp r1; pure r0 = zero clobbers flags; r0 = select flags, r0; ret r0", "flags");
    expect_finding(before, "flags = cmp r1; pure r0 = zero; r0 = select flags, r0; ret r0", RA_RULE_CHANGED_CODE,
                   nullptr);
}

Test(values, the_after_side_cannot_disown_a_clobber) {
    expect_finding(across_call, "r0, r1 = args; r0 = call r0; ret r1, r0", RA_RULE_CHANGED_CODE, nullptr);
    expect_proved(across_call, "r0, r4 = args; r0 = call r0; ret r4, r0");
}

Test(values, a_callee_saved_register_must_be_restored_on_each_return) {
    const char *before = ".callee_saved r4; %0 = a; branch %0 -> b1, b2; b1:; ret %0; b2:; noreturn trap";
    expect_proved(before,
                  "[0] = copy r4; r4 = a; branch r4 -> b1, b2; b1:; r0 = copy r4; r4 = copy [0]; ret r0; b2:; trap");
    expect_wrong_value(before, "r4 = a; branch r4 -> b1, b2; b1:; r0 = copy r4; ret r0; b2:; trap", "r4");
}

Test(values, constants_are_compared_byte_by_byte) {
    expect_proved("%0[0:8] = copy 0x1122334455667788; use %0[4:8]", "r0[0:4] = copy 0x11223344; use r0[0:4]");
    expect_proved("%0[0:16] = copy -1; use %0[8:16]", "r0 = copy -1; use r0");
    expect_wrong_value("%0 = copy -1; use %0", "r0 = copy 0xffffffff; use r0", "r0");
    expect_proved("%0 = copy @x; use %0", "r0 = copy @x; use r0");
    expect_wrong_value("%0 = copy @x; use %0", "r0 = copy @y; use r0", "r0");
}

Test(values, a_doubtful_use_is_never_a_fault_and_never_a_pass) {
    expect_proved("r1 = a; call maybe r1", "r1 = a; call r1");
    struct outcome outcome = check_pair("r1 = a; call maybe r1", "r2 = a; call r1");
    cr_expect_eq(outcome.verdict, RA_INCOMPLETE, "%s", outcome.text);
}
