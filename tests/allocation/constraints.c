#include "tests/allocation/check.h"

static void expect_broken(const char *before, const char *after, const char *reg) {
    expect_finding(before, after, RA_RULE_BROKEN_CONSTRAINT, reg);
}

Test(constraints, a_tied_def_shares_the_place_of_its_use) {
    const char *before = "tied %0 = add r0, r1; ret %0";
    expect_proved(before, "tied r0 = add r0, r1; ret r0");
    expect_broken(before, "tied r1 = add r0, r1; ret r1", "r1");
    expect_broken(before, "r2 = add r0, r1; ret r2", "r2");
    expect_broken("%0 = add r0, r1; ret %0", "tied r2 = add r0, r1; ret r2", "r2");
    expect_proved("tied(1) %0 = add r0, 4, r1; ret %0", "r1 = add r0, 4, r1; ret r1");
}

Test(constraints, a_tie_follows_the_position_when_uses_commute) {
    expect_proved("commutative tied %0 = add r0, r1; ret %0", "commutative tied r1 = add r1, r0; ret r1");
    expect_broken("commutative tied %0 = add r0, r1; ret %0", "commutative tied r0 = add r1, r0; ret r0", "r0");
}

Test(constraints, an_early_def_shares_no_byte_with_a_use_or_another_def) {
    const char *before = ".register s0 4; .register s1 4; .register d0 = s0, s1; early %0, %1 = mulx r0, s1; ret %0";
    expect_proved(before, "early r1, r0 = mulx r0, s1; ret r1");
    expect_broken(before, "early r0, r1 = mulx r0, s1; ret r0", "r0");
    expect_broken(before, "early d0, r1 = mulx r0, s1; ret d0", "d0");
    expect_broken(before, "early r1, r1 = mulx r0, s1; ret r1", "r1");
}

Test(constraints, an_operand_stays_in_its_class_or_fixed_register) {
    const char *before = ".class low = r0, r1; %0:low = a; call %0:r1";
    expect_proved(before, "r0 = a; r1 = copy r0; call r1");
    expect_broken(before, "r8 = a; r1 = copy r8; call r1", "r8");
    expect_broken(before, "[0] = a; r1 = copy [0]; call r1", "[0]");
    expect_broken(before, "r0 = a; call r0", "r0");
}

Test(constraints, hold_for_a_rematerialised_op_too) {
    const char *before = ".class low = r0, r1; pure %0:low = const 1; a; use %0";
    expect_proved(before, "a; pure r1 = const 1; use r1");
    expect_broken(before, "a; pure r8 = const 1; use r8", "r8");
    expect_proved("pure %0:r0 = const 1; pure %1 = const 1; commutative use %0, %1",
                  "pure r0 = const 1; pure r5 = const 1; commutative use r5, r0");
}

Test(constraints, wait_while_registers_are_virtual_but_are_not_undone) {
    const char *unmet = "%0 = a; tied %1:r0 = inc %0; ret %1";
    expect_proved(unmet, unmet);
    expect_broken("%0 = a; tied %0 = inc %0; ret %0", "%0 = a; tied %1 = inc %0; ret %1", "%1");
    expect_broken("%0 = a; early %1 = mulx %0; ret %1", "%0 = a; early %0 = mulx %0; ret %0", "%0");
}
