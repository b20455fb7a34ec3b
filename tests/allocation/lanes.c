/* Overlapping registers, and bytes of slots. */
#include "tests/allocation/check.h"

#define VFP \
    ".register s0 4; .register s1 4; .register s2 4; .register s3 4; .register d0 = s0, s1; .register d1 = s2, s3;"
#define X86 ".register rax 8; .register eax = rax[0:4]; .register al = rax[0:1]; .register ah = rax[1:2];"

Test(lanes, a_single_overwrites_half_of_its_double) {
    const char *before = VFP "%0[0:8] = a; %1[0:4] = b; use %0[0:8], %1[0:4]";
    expect_proved(before, "d0 = a; s2 = b; use d0, s2");
    struct outcome outcome = expect_finding(before, "d0 = a; s1 = b; use d0, s1", RA_RULE_WRONG_VALUE, "d0");
    expect_says(outcome, "byte 4");
}

Test(lanes, a_double_may_be_moved_in_halves) {
    const char *before = VFP "%0[0:8] = a; use %0[0:8]";
    expect_proved(before, "d0 = a; s2 = copy s0; s3 = copy s1; use d1");
    expect_wrong_value(before, "d0 = a; s3 = copy s0; s2 = copy s1; use d1", "d1");
}

Test(lanes, a_lane_swap_may_not_become_an_overwrite) {
    const char *before = "%0[0:8] = a; %1[0:4] = copy %0[4:8]; %1[4:8] = copy %0[0:4]; use %1[0:8]";
    expect_proved(before,
                  "%0[0:8] = a; %2[0:4] = copy %0[0:4]; %0[0:4] = copy %0[4:8]; %0[4:8] = copy %2[0:4]; use %0[0:8]");
    expect_wrong_value(before, "%0[0:8] = a; %0[0:4] = copy %0[4:8]; %0[4:8] = copy %0[0:4]; use %0[0:8]", nullptr);
}

Test(lanes, a_partial_value_spilled_at_full_width_destroys_the_other_lane) {
    const char *before = VFP "%0[0:4] = a; %0[4:8] = b; use %0[0:8]";
    expect_proved(before, "s0 = a; [0][0:4] = copy s0; s3 = b; [0][4:8] = copy s3; d0 = copy [0][0:8]; use d0");
    expect_wrong_value(before, "s0 = a; [0][0:4] = copy s0; s3 = b; [0][0:8] = copy d1; d0 = copy [0][0:8]; use d0",
                       "d0");
}

Test(lanes, lanes_keep_apart_round_a_loop) {
    const char *before = X86 "%0[0:1] = a; %1[0:1] = b; l:; %0[0:1] = f %0[0:1]; branch %1[0:1] -> l, e; e:; ret";
    expect_proved(before, "al = a; ah = b; l:; al = f al; branch ah -> l, e; e:; ret");
    expect_wrong_value(before, "al = a; ah = b; l:; zext al = f al; branch ah -> l, e; e:; ret", "ah");
}

Test(lanes, a_zero_extension_may_not_be_lost) {
    const char *before = X86 "%0[0:8] = a; zext %1[0:4] = copy %0[0:4]; use %1[0:8]";
    expect_proved(before, "rax = a; zext eax = copy eax; use rax");
    expect_proved(before, "rax = a; rax[4:8] = copy 0; use rax");
    expect_wrong_value(before, "rax = a; use rax", "rax");
    expect_wrong_value(before, "rax = a; fresh eax = copy eax; use rax", "rax");
}

Test(lanes, undefined_lanes_may_hold_anything) {
    expect_proved(X86 "%0[0:8] = a; fresh %0[0:4] = b; use %0[0:8]", "rax = a; zext eax = b; use rax");
}

Test(lanes, a_spill_may_not_be_narrower_than_its_reload) {
    const char *before = X86 "%0[0:8] = a; use %0[0:8]";
    expect_proved(before, "rax = a; [0][0:8] = copy rax; r1 = copy [0][0:8]; use r1");
    expect_wrong_value(before, "rax = a; [0][0:4] = copy eax; r1 = copy [0][0:8]; use r1", "r1");
    expect_wrong_value(before, "rax = a; [0] = copy eax; r1 = copy [0]; use r1", "r1");
    expect_wrong_value(before, "rax = a; use eax", "eax");
}

Test(lanes, the_low_half_of_a_slot_depends_on_the_byte_order) {
    const char *before = "%0[0:8] = a; use %0[0:4]";
    expect_proved(before, "r0 = a; [0][0:8] = copy r0; use [0][0:4]");
    expect_wrong_value(before, "r0 = a; [0][0:8] = copy r0; use [0][4:8]", "[0][4:8]");
    expect_proved(before, ".endian big; r0 = a; [0][0:8] = copy r0; use [0][4:8]");
    expect_wrong_value(before, ".endian big; r0 = a; [0][0:8] = copy r0; use [0][0:4]", "[0][0:4]");
}

Test(lanes, slots_may_not_overlap) {
    const char *before = "%0, %1 = args; use %0, %1";
    expect_proved(before, "r0, r1 = args; [0][0:8] = copy r0; [0][8:16] = copy r1; use [0][0:8], [0][8:16]");
    expect_wrong_value(before, "r0, r1 = args; [0][0:8] = copy r0; [0][4:12] = copy r1; use [0][0:8], [0][4:12]",
                       "[0][0:8]");
}

Test(lanes, a_value_without_a_size_is_as_wide_as_the_register_that_reads_it) {
    const char *before = VFP ".register q0 = d0, d1; %0 = a; use %0";
    expect_proved(before, "q0 = a; [0] = copy q0; q0 = copy [0]; use q0");
    expect_proved(before, "s1 = a; [0] = copy s1; use [0]");
    expect_wrong_value(before, "q0 = a; s3 = copy s0; use q0", "q0");
    expect_wrong_value(before, "q0 = a; s3 = copy s0; [0] = copy q0; use [0]", "[0]");
    expect_wrong_value(before, "s0 = a; use d0", "d0");
}

Test(lanes, a_value_is_as_wide_as_a_register_that_only_the_after_side_declares) {
    const char *before = "%0 = a; %1 = b; use %0";
    expect_proved(before, ".register v0 16; v0 = a; r1 = b; use v0");
    expect_wrong_value(before, ".register v0 16; v0 = a; v0[8:16] = b; use v0", "v0");
}
