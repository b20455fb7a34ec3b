/* Each test holds one Thumb-2 function against allocations of it, right and wrong. */
#include "tests/hook/pairs.h"

#include "oracle/lowering/lowering.h"

#include <racheck/allocation.h>

static void expect(const char *before, const char *after, enum ra_verdict verdict, enum ra_rule rule) {
    static struct written sides[2];
    write_function(&sides[0], before);
    write_function(&sides[1], after);
    struct ra_code_checker *checker = ra_code_checker_new(ra_thumb2_backend());
    struct ra_report *report = ra_report_new();
    struct ra_error error = {};
    cr_assert_eq(ra_check_code(checker, &sides[0].code, &sides[1].code, report, &error), RA_OK, "%s", error.message);
    size_t findings = 0, doubts = 0;
    const struct ra_finding *finding = ra_report_findings(report, &findings);
    const struct ra_unchecked *doubt = ra_report_unchecked(report, &doubts);
    cr_expect(ra_report_verdict(report) == verdict && (!findings || finding->rule == rule), "%s\n    gave: %s", after,
              findings ? finding->message
              : doubts ? doubt->reason
                       : "a proof");
    ra_report_free(report);
    ra_code_checker_free(checker);
}

static void right(const char *before, const char *after) {
    expect(before, after, RA_CONSISTENT, RA_RULE_COUNT);
    expect(after, after, RA_CONSISTENT, RA_RULE_COUNT);
}

static void wrong(const char *before, const char *after) {
    expect(before, after, RA_FAULTY, RA_RULE_WRONG_VALUE);
}

static void changed(const char *before, const char *after) {
    expect(before, after, RA_FAULTY, RA_RULE_CHANGED_CODE);
}

static void unchecked(const char *before, const char *after) {
    expect(before, after, RA_INCOMPLETE, RA_RULE_COUNT);
}

Test(lowering, virtual_registers_and_spellings) {
    const char *f = "mov %0, r0; mov %1, r1; add %2, %0, %1; mul %3, %2, %0; mov r0, %3; bx lr";
    right(f, "add.w r2, r0, r1; mul r0, r2, r0; bx lr");
    right(f, "adds r1, r0; muls r0, r1, r0; mov pc, lr");
    wrong(f, "add r0, r0, r1; mul r0, r0, r0; bx lr");
    wrong(f, "add r2, r0, r1; mul r1, r2, r0; bx lr");
    changed(f, "sub r2, r0, r1; mul r0, r2, r0; bx lr");
    unchecked(f, "frobnicate r2; bx lr");
}

Test(lowering, one_machine_assignment_against_another) {
    const char *f = "movs r2, #0; top: ldr r3, [r0], #4; add r2, r3; subs r1, #1; bne top; mov r0, r2; bx lr";
    right(f, "mov ip, r1; movs r3, #0; l: ldr r1, [r0], #4; add r3, r1; subs ip, ip, #1; bne l; mov r0, r3; bx lr");
    wrong(f, "movs r3, #0; l: ldr r1, [r0], #4; add r3, r1; subs r1, #1; bne l; mov r0, r3; bx lr");
    right("adds r1, r0, #1; muls r0, r1, r0; bx lr", "adds r2, r0, #1; muls r0, r2, r0; bx lr");
    wrong("adds r0, r0, r2; adc r1, r1, r3; bx lr", "adds r0, r0, r2; adc r2, r1, r3; bx lr");
}

Test(lowering, fragments_are_checked_op_by_op) {
    right("add r2, r0, r1; eor r3, r2, r0", "add r3, r0, r1; eor r2, r3, r0");
    wrong("add r2, r0, r1; eor r3, r2, r0", "add r3, r0, r1; eor r2, r3, r1");
}

Test(lowering, values_across_calls) {
    const char *f = "mov %0, r0; mov r0, %0; bl g; mov %1, r0; add %2, %1, %0; mov r0, %2; bx lr";
    right(f, "push {r4, lr}; mov r4, r0; bl g; add r0, r4; pop {r4, pc}");
    right(f, "push {lr}; sub sp, #4; str r0, [sp]; bl g; ldr r1, [sp]; add r0, r1; add sp, #4; ldr pc, [sp], #4");
    right(f, "push {r4, lr}; vpush {d8}; vmov s16, r0; bl g; vmov r2, s16; add r0, r2; vpop {d8}; pop {r4, lr}; bx lr");
    wrong(f, "push {r4, lr}; mov r2, r0; bl g; add r0, r2; pop {r4, pc}");
    wrong(f, "push {r4, lr}; mov ip, r0; bl g; add r0, ip; pop {r4, pc}");
    wrong(f, "push {r4, lr}; mov lr, r0; bl g; add r0, lr; pop {r4, pc}");
    wrong(f, "push {r4, lr}; mov r5, r0; bl g; add r0, r5; pop {r4, pc}");
    wrong(f, "push {r4, lr}; vmov s16, r0; bl g; vmov r2, s16; add r0, r2; pop {r4, pc}");
    wrong(f, "push {r4}; mov r4, r0; bl g; add r0, r4; pop {r4}; bx lr");
    wrong(f, "push {r4, lr}; sub sp, #8; mov r4, r0; bl g; add r0, r4; pop {r4, pc}");
    wrong(f, "push {r4, lr}; str r0, [sp, #-4]; bl g; ldr r1, [sp, #-4]; add r0, r1; pop {r4, pc}");
    changed(f, "push {r4, lr}; mov r4, r0; bl h; add r0, r4; pop {r4, pc}");
}

Test(lowering, arguments) {
    const char *f = "mov %0, r0; mov %1, r1; mov r0, %1; mov r1, %0; b g";
    right(f, "mov r2, r0; mov r0, r1; mov r1, r2; b g");
    wrong(f, "mov r0, r1; mov r1, r0; b g");
    unchecked("ldr r1, [r0]; adds r0, r1, #4; b g", "ldr r2, [r0]; adds r0, r2, #4; b g");
    right("ldr ip, [r0]; add r0, ip, #4; b g", "ldr r0, [r0]; adds r0, #4; b g");
    unchecked("adds r3, r0, #1; muls r0, r3, r0; b g", "adds r1, r0, #1; muls r0, r1, r0; b g");
    right("adds r3, r0, #1; muls r0, r3, r0; b g @ r0", "adds r1, r0, #1; muls r0, r1, r0; b g");
    wrong("adds r3, r0, #1; muls r0, r3, r0; b g @ r0,r1", "adds r1, r0, #1; muls r0, r1, r0; b g");
}

Test(lowering, arguments_on_the_stack) {
    const char *f = "ldr %0, [sp]; sub sp, #8; str %0, [sp]; bl g; add sp, #8; bx lr";
    right(f, "push {r4, lr}; sub sp, #8; ldr r4, [sp, #16]; str r4, [sp]; bl g; add sp, #8; pop {r4, pc}");
    wrong(f, "push {r4, lr}; sub sp, #8; ldr r4, [sp, #20]; str r4, [sp]; bl g; add sp, #8; pop {r4, pc}");
    wrong(f, "push {r4, lr}; sub sp, #8; ldr r4, [sp, #16]; str r4, [sp, #4]; bl g; add sp, #8; pop {r4, pc}");
}

Test(lowering, spill_widths) {
    const char *byte = "ldrb %0, [r0]; add %1, %0, #1; mov r0, %1; bx lr";
    const char *word = "ldr %0, [r0]; add %1, %0, #1; mov r0, %1; bx lr";
    const char *half = "ldrsh %0, [r0]; add %1, %0, #1; mov r0, %1; bx lr";
    right(byte, "sub sp, #8; ldrb r1, [r0]; strb r1, [sp, #3]; ldrb r2, [sp, #3]; adds r0, r2, #1; add sp, #8; bx lr");
    right(half, "sub sp, #8; ldrsh r1, [r0]; strh r1, [sp]; ldrsh r2, [sp]; adds r0, r2, #1; add sp, #8; bx lr");
    wrong(half, "sub sp, #8; ldrsh r1, [r0]; strh r1, [sp]; ldrh r2, [sp]; adds r0, r2, #1; add sp, #8; bx lr");
    wrong(word, "sub sp, #8; ldr r1, [r0]; strh r1, [sp]; ldrh r2, [sp]; adds r0, r2, #1; add sp, #8; bx lr");
    right(word, "sub sp, #8; ldr r1, [r0]; strd r0, r1, [sp]; ldr r2, [sp, #4]; adds r0, r2, #1; add sp, #8; bx lr");
    wrong(word, "sub sp, #8; ldr r1, [r0]; str r1, [sp, #4]; strd r1, r0, [sp]; ldr r2, [sp, #4]; adds r0, r2, #1;"
                "add sp, #8; bx lr");
}

Test(lowering, singles_overlap_doubles) {
    const char *f = "vldr %0, [r0]; vldr.32 %1, [r1]; vstr.32 %1, [r2]; vadd.f64 %2, %0, %0; vmov.f64 d0, %2; bx lr";
    right(f, "vldr d1, [r0]; vldr s4, [r1]; vstr s4, [r2]; vadd.f64 d0, d1, d1; bx lr");
    right(f, "vldr d1, [r0]; vpush {d1}; vldr s3, [r1]; vstr s3, [r2]; vpop {s4, s5}; vadd.f64 d0, d2, d2; bx lr");
    wrong(f, "vldr d1, [r0]; vldr s3, [r1]; vstr s3, [r2]; vadd.f64 d0, d1, d1; bx lr");
}

Test(lowering, rematerialisation) {
    const char *f = "movw %0, #0x5678; movt %0, #0x1234; ldr %1, =table; str %0, [%1]; bl g; str %0, [%1]; bx lr";
    right(f, "push {r7, lr}; ldr r0, pool; ldr r1, =table; str r0, [r1]; bl g; ldr r1, =table; movw r2, #0x5678;"
             "movt r2, #0x1234; str r2, [r1]; pop {r7, pc}; pool: .word 0x12345678");
    wrong(f, "push {r7, lr}; ldr r0, =0x12345678; ldr r1, =table; str r0, [r1]; bl g; ldr r1, =table;"
             "movw r2, #0x5678; str r2, [r1]; pop {r7, pc}");
    right("add %0, r0, #8; str r1, [%0]; ldr %1, [%0]; mov r0, %1; bx lr",
          "add r2, r0, #8; str r1, [r2]; adds r0, #8; ldr r0, [r0]; bx lr");
}

Test(lowering, flags_between_compare_and_branch) {
    const char *f = "mov %0, #7; cmp r0, r1; beq out; str %0, [r0]; out: bx lr";
    right(f, "cmp r0, r1; mov.w r2, #7; beq out; str r2, [r0]; out: bx lr");
    right(f, "movs r2, #7; cmp r0, r1; bne in; bx lr; in: str r2, [r0]; bx lr");
    wrong(f, "cmp r0, r1; movs r2, #7; beq out; str r2, [r0]; out: bx lr");
    right("mov %0, #7; cmp r0, r1; bcs out; str %0, [r0]; out: bx lr",
          "cmp r0, r1; movs r2, #7; bcs out; str r2, [r0]; out: bx lr");
}

Test(lowering, it_blocks) {
    const char *f = "cmp r0, r1; ite lt; movlt r3, #1; movge r3, #0; str r3, [r0]; bx lr";
    right(f, "cmp r0, r1; ite lt; movlt r2, #1; movge r2, #0; str r2, [r0]; bx lr");
    right(f, "cmp r0, r1; it ge; movge r2, #0; mov ip, r0; it lt; movlt r2, #1; str r2, [ip]; bx lr");
    wrong(f, "cmp r0, r1; ite lt; movlt r2, #1; movge r3, #0; str r2, [r0]; bx lr");
    wrong("mov %0, r1; cmp r0, #0; it eq; addeq %0, %0, #1; mov r0, %0; bx lr",
          "cmp r0, #0; it eq; addeq r0, r1, #1; bx lr");
}

Test(lowering, table_branches) {
    const char *f = "ldr %0, [r1]; tbb [pc, r0]; t: .byte (a-t)/2, (b-t)/2; a: str %0, [r2]; b: str %0, [r3]; bx lr";
    right(f, "ldr r1, [r1]; tbb [pc, r0]; u: .byte (x-u)/2, (y-u)/2; x: str r1, [r2]; y: str r1, [r3]; bx lr");
    wrong(f,
          "ldr r1, [r1]; tbb [pc, r0]; u: .byte (x-u)/2, (y-u)/2; x: mov ip, r1; str ip, [r2]; y: str ip, [r3]; bx lr");
}

Test(lowering, stack_memory_whose_address_escapes) {
    const char *f = "sub sp, #8; mov %0, r1; str r0, [sp, #4]; add %1, sp, #4; mov r0, %1; bl g; ldr %2, [sp, #4];"
                    "add %3, %2, %0; mov r0, %3; add sp, #8; bx lr";
    right(f, "push {r4, lr}; sub sp, #16; str r1, [sp]; str r0, [sp, #12]; add r0, sp, #12; bl g; ldr r0, [sp, #12];"
             "ldr r1, [sp]; add r0, r1; add sp, #16; pop {r4, pc}");
    changed(f, "push {r4, lr}; sub sp, #8; mov r4, r0; str r1, [sp]; str r0, [sp, #4]; add r0, sp, #4; bl g;"
               "ldr r1, [sp]; add r0, r4, r1; add sp, #8; pop {r4, pc}");
    wrong(f, "push {r4, lr}; sub sp, #8; mov r4, r1; str r0, [sp, #4]; mov r0, sp; bl g; ldr r0, [sp, #4];"
             "add r0, r4; add sp, #8; pop {r4, pc}");
    unchecked("sub sp, #16; mov %0, r0; mov r0, sp; bl g; mov r0, %0; add sp, #16; bx lr",
              "push {r4, lr}; sub sp, #16; str r0, [sp, #12]; mov r0, sp; bl g; ldr r0, [sp, #12]; add sp, #16; pop "
              "{r4, pc}");
}

Test(lowering, frame_pointers_and_frames_of_dynamic_size) {
    const char *f = "push {r4, r7, lr}; add r7, sp, #4; mov r4, r0; sub sp, sp, r1; mov r0, sp; bl g; mov r0, r4;"
                    "subs r4, r7, #4; mov sp, r4; pop {r4, r7, pc}";
    right(f, f);
    wrong(f, "push {r4, r7, lr}; add r7, sp, #4; mov r5, r0; sub sp, sp, r1; mov r0, sp; bl g; mov r0, r5;"
             "subs r4, r7, #4; mov sp, r4; pop {r4, r7, pc}");
}

Test(lowering, a_call_that_never_returns_joins_nothing) {
    right("cbnz r0, ok; push {r3, lr}; bl die; ok: adds r2, r0, #1; muls r0, r2, r0; bx lr",
          "cbnz r0, ok; push {r4, lr}; bl die; ok: adds r3, r0, #1; muls r0, r3, r0; bx lr");
}

Test(lowering, an_undefined_value_may_be_in_any_pushed_register) {
    const char *f = "push {r4, r5}; cbz r0, use; ldr r4, [r0]; use: str r4, [r1]; pop {r4, r5}; bx lr";
    right(f, "push {r4, r5}; cbz r0, use; ldr r5, [r0]; use: str r5, [r1]; pop {r4, r5}; bx lr");
    wrong(f, "push {r4, r5}; cbz r0, use; ldr r5, [r0]; use: str r4, [r1]; pop {r4, r5}; bx lr");
}

Test(lowering, without_meaning_only_a_renaming_is_proved) {
    static struct written sides[2];
    const enum ra_verdict verdicts[] = {RA_CONSISTENT, RA_FAULTY, RA_INCOMPLETE};
    const char *afters[] = {"l: ldr r3, [r0]; cbz r3, m; str r3, [r1]; m: b l",
                            "l: ldr r3, [r0]; cbz r3, m; str r2, [r1]; m: b l",
                            "l: ldr r3, [r0]; mov r2, r3; cbz r3, m; str r2, [r1]; m: b l"};
    struct ra_backend backend = *ra_thumb2_backend();
    backend.meaning = nullptr;
    struct ra_code_checker *checker = ra_code_checker_new(&backend);
    write_function(&sides[0], "top: ldr %0, [r0]; cbz %0, skip; str %0, [r1]; skip: b top");
    for (size_t i = 0; i < RA_COUNT_OF(afters); i++) {
        struct ra_report *report = ra_report_new();
        write_function(&sides[1], afters[i]);
        cr_assert_eq(ra_check_code(checker, &sides[0].code, &sides[1].code, report, nullptr), RA_OK);
        cr_expect_eq(ra_report_verdict(report), verdicts[i], "%s", afters[i]);
        ra_report_free(report);
    }
    ra_code_checker_free(checker);
}

Test(lowering, the_high_word_of_a_result_that_is_also_read) {
    const char *f = "adds r0, r0, r2; adc r1, r1, r3; cmp r1, #0; bx lr";
    right(f, "adds r0, r0, r2; adc r3, r1, r3; cmp r3, #0; mov r1, r3; bx lr");
    unchecked(f, "adds r0, r0, r2; adc r3, r1, r3; cmp r3, #0; bx lr");
    unchecked("umull r0, r1, r0, r1; eor r3, r0, r1; str r3, [r2]; bx lr",
              "umull r0, ip, r0, r1; eor r3, r0, ip; str r3, [r2]; bx lr");
    unchecked("cbz r2, out; adds r0, r0, r2; adc r1, r1, r3; out: bx lr",
              "cbz r2, out; adds r0, r0, r2; adc r3, r1, r3; out: bx lr");
    unchecked("push {r4, lr}; bl g; pop {r4, pc}", "push {r4, lr}; bl g; pop {r1, pc}");
    right("ldr r1, [r0]; adds r1, #1; str r1, [r0]; bx lr", "ldr r2, [r0]; adds r2, #1; str r2, [r0]; bx lr");
    right("ldr r1, [r0]; lsls r2, r1, #1; adds r0, r2, #1; bx lr",
          "ldr r3, [r0]; lsls r2, r3, #1; adds r0, r2, #1; bx lr");
    right("ldr r1, =x; adds r0, #1; str r0, [r1]; bx lr", "ldr r2, =x; adds r0, #1; str r0, [r2]; bx lr");
}

Test(lowering, virtual_registers_as_parameters) {
    const char *f = "add %2, %0, %1; mul %3, %2, %0; mov r0, %3; bx lr";
    const char *loop = "mov %2, #0; l: ldr %3, [%0], #4; add %2, %3; subs %1, #1; bne l; mov r0, %2; bx lr";
    right(f, f);
    right(f, "add r2, r0, r1; mul r0, r2, r0; bx lr");
    right(f, "add r2, r0, r1; mul r0, r2, r1; bx lr");
    right(f, "ldr r1, [sp]; add r2, r0, r1; mul r0, r2, r0; bx lr");
    unchecked(f, "add r0, r0, r1; mul r0, r0, r0; bx lr");
    unchecked(f, "add r2, r0, r0; mul r0, r2, r0; bx lr");
    wrong(f, "add r2, r0, r1; mul r1, r2, r0; bx lr");
    right(loop, "movs r2, #0; l: ldr r3, [r0], #4; add r2, r3; subs r1, #1; bne l; mov r0, r2; bx lr");
    unchecked(loop, "movs r1, #0; mov r2, r1; l: ldr r3, [r0], #4; add r2, r3; subs r1, #1; bne l; mov r0, r2; bx lr");
    right("vadd.f64 %2, %0, %1; vmov.f64 d0, %2; bx lr", "vadd.f64 d0, d0, d1; bx lr");
    right("cbz r0, use; ldr %0, [r0]; use: str %0, [r1]; bx lr",
          "movs r2, #1; cbz r0, use; ldr r2, [r0]; use: str r2, [r1]; bx lr");
}

Test(lowering, a_conditional_copy_that_is_coalesced) {
    const char *f = "mov %0, r0; mov %1, %0; cmp r1, #0; it eq; moveq %1, %0; add %2, %1, #1; mov r0, %2; bx lr";
    const char *needed = "mov %0, r0; mov %1, r2; cmp r1, #0; it eq; moveq %1, %0; add %2, %1, #1; mov r0, %2; bx lr";
    right(f, "cmp r1, #0; adds r0, #1; bx lr");
    right(f, "cmp r1, #0; it eq; moveq r0, r0; adds r0, #1; bx lr");
    wrong(needed, "cmp r1, #0; adds r0, #1; bx lr");
    wrong(needed, "cmp r1, #0; adds r0, r2, #1; bx lr");
    changed("cmp r1, #0; it eq; streq r0, [r2]; bx lr", "cmp r1, #0; bx lr");
    unchecked("mov %0, r0; mov %1, r0; l: cmp r1, #9; it eq; moveq %1, %0; str %1, [r2]; subs r1, #1; bne l; bx lr",
              "l: cmp r1, #9; str r0, [r2]; subs r1, #1; bne l; bx lr");
}

Test(lowering, doubles_whose_ops_do_not_give_their_width) {
    const char *f = "vldr %0, k; vmov.f64 %1, d0; vadd.f64 %2, %0, %1; vmov d0, %2; bx lr; k: .word 1, 2";
    right(f, "vldr d1, k; vadd.f64 d0, d1, d0; bx lr; k: .word 1, 2");
    wrong(f, "vldr d1, k; vadd.f64 d0, d1, d0; bx lr; k: .word 1, 3");
    wrong(f, "vldr d0, k; vadd.f64 d0, d0, d0; bx lr; k: .word 1, 2");
    unchecked("vldr %0, [r0]; vstr %0, [r1]; bx lr", "vldr d0, [r0]; vstr d0, [r1]; bx lr");
    right("vldr %0, [r0]; vstr %0, [r1]; bx lr", "vldr s0, [r0]; vstr s0, [r1]; bx lr");
    changed("vldr s0, [r0]; vstr s0, [r1]; bx lr", "vldr d0, [r0]; vstr d0, [r1]; bx lr");
}

Test(lowering, spills_through_a_frame_pointer) {
    const char *f = "sub sp, #8; mov %0, r0; mov r0, sp; bl g; mov r0, %0; add sp, #8; bx lr";
    unchecked(f, "push {r7, lr}; mov r7, sp; sub sp, #16; str r0, [r7, #-16]; add r0, sp, #8; bl g; ldr r0, [r7, #-16];"
                 "add sp, #16; pop {r7, pc}");
    right(
        "mov %0, r0; bl g; mov r0, %0; bx lr",
        "push {r7, lr}; mov r7, sp; sub sp, #8; str r0, [r7, #-4]; bl g; ldr r0, [r7, #-4]; add sp, #8; pop {r7, pc}");
}

Test(lowering, floating_point_results_that_are_also_read) {
    const char *f = "vadd.f64 d0, d0, d1; vcmp.f64 d0, #0; bx lr";
    right(f, "vadd.f64 d2, d0, d1; vcmp.f64 d2, #0; vmov d0, d2; bx lr");
    unchecked(f, "vadd.f64 d2, d0, d1; vcmp.f64 d2, #0; vmov s0, s4; bx lr");
    unchecked("vadd.f64 d0, d0, d1; vadd.f64 d1, d0, d0; cbz r0, out; vmov d0, d1; out: bx lr",
              "vadd.f64 d2, d0, d1; vadd.f64 d1, d2, d2; vmov s0, s4; cbz r0, out; vmov d0, d1; out: bx lr");
    unchecked("vldr s1, [r0]; vmul.f32 s9, s1, s1; vstr s9, [r1]; vneg.f32 s0, s0; bx lr",
              "vldr s8, [r0]; vmul.f32 s9, s8, s8; vstr s9, [r1]; vneg.f32 s0, s0; bx lr");
    unchecked("vldr s9, [r0]; vstr s9, [r1]; bx lr", "vldr s1, [r0]; vstr s1, [r1]; bx lr");
    right("vmul.f64 d1, d0, d0; vadd.f64 d2, d1, d0; vmul.f64 d0, d2, d0; bx lr",
          "vmul.f64 d5, d0, d0; vadd.f64 d1, d5, d0; vmul.f64 d0, d1, d0; bx lr");
    right("vmul.f32 s9, s0, s0; vadd.f32 s0, s9, s0; bx lr", "vmul.f32 s1, s0, s0; vadd.f32 s0, s1, s0; bx lr");
}

Test(lowering, floating_point_arguments_that_are_also_read) {
    const char *f = "vldr d0, [r0]; vcmp.f64 d0, #0; b g";
    right(f, "vldr d2, [r0]; vcmp.f64 d2, #0; vmov d0, d2; b g");
    unchecked(f, "vldr d2, [r0]; vcmp.f64 d2, #0; vmov s0, s4; b g");
    unchecked("vldr d1, [r0]; vadd.f64 d0, d0, d1; b g", "vldr d2, [r0]; vadd.f64 d0, d0, d2; b g");
    unchecked("vldr d1, [r0]; vcvt.f32.f64 s0, d1; b g", "vldr d2, [r0]; vcvt.f32.f64 s0, d2; b g");
    right("vldr d7, [r0]; vadd.f64 d0, d0, d7; b g", "vldr d6, [r0]; vadd.f64 d0, d0, d6; b g");
}

Test(lowering, an_untyped_copy_takes_its_width_from_either_operand) {
    const char *f = "vmov %1, d0; vadd.f64 %2, %1, %1; vmov d0, %2; bx lr";
    right(f, "vadd.f64 d0, d0, d0; bx lr");
    wrong(f, "vmov s2, s0; vadd.f64 d0, d1, d1; bx lr");
}

Test(lowering, code_that_only_an_unwinder_reaches) {
    const char *f = "push {r4, lr}; mov r4, r0; bl g; str r4, [r0]; pop {r4, pc}; mov r0, r4; bl cleanup";
    unchecked(f, "push {r5, lr}; mov r5, r0; bl g; str r5, [r0]; pop {r5, pc}; mov r0, r4; bl cleanup");
    wrong(f, "push {r5, lr}; mov r5, r0; bl g; str r4, [r0]; pop {r5, pc}; mov r0, r5; bl cleanup");
    right("push {r4, lr}; bl g; pop {r4, pc}; adds r0, #1; bx lr", "push {r4, lr}; bl g; pop {r4, pc}");
    right("bx lr; bl g", "bx lr");
}

Test(lowering, a_wrong_stack_pointer_leaves_a_pair_that_fails_by_itself) {
    static struct written sides[2];
    const char *afters[] = {"sub sp, #8; str r0, [r1]; bx lr", "cbz r0, l; sub sp, #8; l: str r0, [r1]; bx lr"};
    const char *befores[] = {"str r0, [r1]; bx lr", "cbz r0, l; l: str r0, [r1]; bx lr"};
    struct ra_code_checker *checker = ra_code_checker_new(ra_thumb2_backend());
    struct ra_prover *prover = ra_prover_new();
    for (size_t i = 0; i < RA_COUNT_OF(afters); i++) {
        struct ra_report *report = ra_report_new(), *replayed = ra_report_new();
        const struct ra_function *before = nullptr, *after = nullptr;
        write_function(&sides[0], befores[i]);
        write_function(&sides[1], afters[i]);
        cr_assert_eq(ra_check_code(checker, &sides[0].code, &sides[1].code, report, nullptr), RA_OK);
        cr_assert(ra_report_verdict(report) == RA_FAULTY && ra_lowered_pair(checker, &before, &after));
        ra_check_allocation(prover, before, after, replayed);
        cr_expect_eq(ra_report_verdict(replayed), RA_FAULTY, "%s", afters[i]);
        ra_report_free(report);
        ra_report_free(replayed);
    }
    ra_prover_free(prover);
    ra_code_checker_free(checker);
}

Test(lowering, a_numeric_label_is_the_nearest_of_its_name) {
    const char *f = "a: cbz r0, b; str r0, [r1]; b: cbz r1, c; str r0, [r2]; c: cmp r2, #0; bne c; bx lr";
    right(f, "1: cbz r0, 1f; str r0, [r1]; 1: cbz r1, 1f; str r0, [r2]; 1: cmp r2, #0; bne 1b; 1: bx lr");
    changed(f, "1: cbz r0, 1f; str r0, [r1]; 1: cbz r1, 2f; str r0, [r2]; 2: cmp r2, #0; bne 1b; 1: bx lr");
}

Test(lowering, a_call_into_its_own_function_is_not_followed) {
    unchecked("push {r4, lr}; cbz r0, out; bl far; out: pop {r4, pc}; far: str r1, [r0]; b out",
              "push {r4, lr}; cbz r0, out; bl far; out: pop {r4, pc}; far: str r2, [r0]; b out");
    wrong("push {r4, lr}; cbz r0, out; bl .L9; out: pop {r4, pc}; .L9: str r1, [r0]; b out",
          "push {r4, lr}; cbz r0, out; bl .L9; out: pop {r4, pc}; .L9: str r2, [r0]; b out");
    right("f: push {r4, lr}; cbz r0, out; bl f; out: pop {r4, pc}",
          "f: push {r5, lr}; cbz r0, out; bl f; out: pop {r5, pc}");
}

Test(lowering, a_table_after_a_call_is_not_followed) {
    const char *f = "push {lr}; bl dispatch; t: .byte (a-t)/2, (b-t)/2; a: str r4, [r5]; b: pop {pc}";
    const char *pool = "push {lr}; cbnz r0, a; bl fail; k: .word 7; a: ldr r0, k; pop {pc}";
    unchecked(f, "push {lr}; bl dispatch; t: .byte (a-t)/2, (b-t)/2; a: str r6, [r5]; b: pop {pc}");
    right(pool, pool);
}
