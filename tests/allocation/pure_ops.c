/* Rematerialisation, hoisting and commuting. */
#include "tests/allocation/check.h"

Test(pure_ops, may_be_moved_repeated_and_dropped) {
    const char *before = "pure %0 = const 5; pure %1 = const 6; use %0; call clobbers r0; use %0";
    expect_proved(before, "pure r0 = const 5; use r0; call clobbers r0; pure r0 = const 5; use r0");
    expect_wrong_value(before, "pure r0 = const 5; use r0; call clobbers r0; pure r0 = const 6; use r0", "r0");
}

Test(pure_ops, need_their_inputs_where_they_are_repeated) {
    const char *before = "%0 = a; pure %1 = addi %0, 4; %2 = b; use %1, %2";
    expect_proved(before, "r0 = a; r1 = b; pure r0 = addi r0, 4; use r0, r1");
    struct outcome outcome =
        expect_finding(before, "r0 = a; r0 = b; pure r1 = addi r0, 4; use r1, r0", RA_RULE_WRONG_VALUE, "r0");
    cr_expect_eq(outcome.line, 3, "the blame is the rematerialised op's:\n%s", outcome.text);
}

Test(pure_ops, the_result_of_another_right_op_is_the_readers_fault) {
    struct outcome outcome = expect_finding("pure %0 = neg r0; pure %1 = neg r1; use %0",
                                            "pure r2 = neg r0; pure r3 = neg r1; use r3", RA_RULE_WRONG_VALUE, "r3");
    cr_expect_eq(outcome.line, 3, "%s", outcome.text);
}

Test(pure_ops, each_def_is_a_value_of_its_own) {
    expect_proved("pure %0, %1 = divmod r0; use %1", "pure r2, r3 = divmod r0; use r3");
    expect_wrong_value("pure %0, %1 = divmod r0; use %1", "pure r2, r3 = divmod r0; use r2", "r2");
}

Test(pure_ops, may_sink_past_a_join_or_rise_above_one) {
    const char *in_arms =
        "branch -> x, y; x:; pure %0 = neg r0; jump -> z; y:; pure %0 = neg r0; jump -> z; z:; use %0";
    const char *at_join = "branch -> x, y; x:; jump -> z; y:; jump -> z; z:; pure r1 = neg r0; use r1";
    expect_proved(in_arms, at_join);
    expect_proved(at_join, in_arms);
    expect_wrong_value("branch -> x, y; x:; pure %0 = neg r0; jump -> z; y:; pure %0 = neg r2; jump -> z; z:; use %0",
                       at_join, nullptr);
}

Test(pure_ops, may_sink_past_a_join_where_their_input_is_a_phi) {
    const char *before = "branch -> x, y; x:; %0 = a; pure %1 = neg %0; pure %2 = not %1; jump -> z;"
                         "y:; %0 = b; pure %1 = neg %0; pure %2 = not %1; jump -> z; z:; use %2";
    const char *after =
        "branch -> x, y; x:; r0 = a; jump -> z; y:; r0 = b; jump -> z; z:; pure r0 = neg r0; pure r0 = not r0; use r0";
    expect_proved(before, after);
    expect_proved(after, before);
    expect_wrong_value(
        before,
        "branch -> x, y; x:; r0 = a; jump -> z; y:; r1 = b; jump -> z; z:; pure r0 = neg r0; pure r0 = not r0; use r0",
        nullptr);
}

Test(pure_ops, may_be_repeated_from_an_input_that_a_loop_only_moves_about) {
    expect_proved("%0 = a; branch -> x, l; x:; jump -> l; l:; use %0; branch -> l, e; e:; pure %1 = neg %0; ret %1",
                  "r0 = a; pure r1 = neg r0; branch -> x, l; x:; pure r1 = neg r0; jump -> l; l:; use r0; r2 = copy r0;"
                  "r0 = copy r2; branch -> l, e; e:; ret r1");
    expect_proved(
        "%0 = a; pure %1 = neg %0; branch -> x, l; x:; pure %1 = neg %0; jump -> l; l:; branch -> l, e; e:; ret %1",
        "r0 = a; branch -> x, l; x:; jump -> l; l:; [0] = copy r0; r0 = copy [0]; branch -> l, e; e:; pure r1 = neg "
        "r0; ret r1");
}

static const char counting[] =
    "pure %0 = const 0; l:; pure %1 = scale %0; use %1; pure %0 = addi %0, 1; branch %0 -> l, e; e:; ret";

Test(pure_ops, may_leave_a_loop_only_if_their_inputs_do_not_change_in_it) {
    expect_proved("%0 = a; l:; pure %1 = neg %0; branch %1 -> l, e; e:; ret",
                  "r0 = a; pure r0 = neg r0; l:; branch r0 -> l, e; e:; ret");
    expect_proved(
        counting,
        "pure r0 = const 0; l:; pure r1 = scale r0; use r1; pure r0 = addi r0, 1; branch r0 -> l, e; e:; ret");
    expect_wrong_value(
        counting, "pure r0 = const 0; pure r1 = scale r0; l:; use r1; pure r0 = addi r0, 1; branch r0 -> l, e; e:; ret",
        "r1");
}

Test(pure_ops, may_not_be_repeated_after_their_input_has_moved_on) {
    expect_wrong_value(
        counting, "pure r0 = const 0; l:; pure r0 = addi r0, 1; pure r1 = scale r0; use r1; branch r0 -> l, e; e:; ret",
        "r0");
}

Test(pure_ops, an_undefined_start_does_not_excuse_later_rounds) {
    struct outcome outcome = check_pair("l:; pure %1 = neg %0; use %1; pure %0 = next %0; branch -> l, e; e:; ret",
                                        "pure r1 = neg r0; l:; use r1; branch -> l, e; e:; ret");
    cr_expect_eq(outcome.verdict, RA_FAULTY, "%s", outcome.text);
}

Test(pure_ops, only_commutative_ops_may_swap_their_first_two_uses) {
    expect_proved("commutative %0 = mla r0, r1, r2; ret %0", "commutative r0 = mla r1, r0, r2; ret r0");
    expect_wrong_value("commutative %0 = mla r0, r1, r2; ret %0", "commutative r0 = mla r1, r1, r2; ret r0", "r1");
    expect_wrong_value("commutative %0 = mla r0, r1, r2; ret %0", "commutative r0 = mla r2, r1, r0; ret r0", nullptr);
    expect_wrong_value("%0 = sub r0, r1; ret %0", "commutative r0 = sub r1, r0; ret r0", nullptr);
}

Test(pure_ops, commute_inside_a_loop) {
    const char *before =
        "%0, %1 = args; l:; pure commutative %2 = add %0, %1; %0 = copy %1; %1 = copy %2; branch %2 -> l, e; e:; ret";
    expect_proved(
        before,
        "r0, r1 = args; l:; pure commutative r2 = add r1, r0; r0 = copy r1; r1 = copy r2; branch r2 -> l, e; e:; ret");
    expect_wrong_value(before,
                       "r0, r1 = args; l:; pure commutative r2 = add r1, r0; r1 = copy r2; branch r2 -> l, e; e:; ret",
                       nullptr);
}

Test(pure_ops, a_refutation_is_found_beside_a_loop_that_unrolls_without_end) {
    expect_wrong_value(
        "branch -> b4; b2:; use %0; pure %0 = mix %6, %0; branch -> b4, b5; b4:; branch -> b2; b5:; ret",
        "pure r2 = mix r9, r0; branch -> b4; b2:; [3] = copy r2; use r7; [1] = copy [3]; branch -> b11, b5;"
        "b4:; branch -> b2; b5:; ret; b11:; r2 = copy [1]; r7 = copy [1]; jump -> b4",
        "r7");
}

Test(pure_ops, doubt_about_an_input_does_not_become_a_fault_of_its_reader) {
    struct outcome outcome = check_pair("pure %0 = f maybe r0; use %0", "pure r2 = f r1; use r2");
    cr_expect_eq(outcome.verdict, RA_INCOMPLETE, "%s", outcome.text);
}
