#include "tests/thumb2/support.h"

#include <stdlib.h>
#include <string.h>

/* As written, then as printed. */
static const char *const spellings[][2] = {
    {"ADD\tR0, R1, R2, LSL #2", "add r0, r1, r2, lsl #2"},
    {"add r0,r1,4", "add r0, r1, #4"},
    {"adds r0, #0x10", "adds r0, r0, #16"},
    {"adds.n r0, r1, r2", "adds r0, r1, r2"},
    {"addeqs r0, r1, r2, asl #1", "addseq r0, r1, r2, lsl #1"},
    {"add ip, fp, sl", "add r12, r11, r10"},
    {"mov sb, a2", "mov r9, r1"},
    {"add r0, sp", "add r0, sp, r0"},
    {"add r3, pc", "add r3, pc"},
    {"add pc, sp", "add pc, sp"},
    {"add r3, pc, r3", "add r3, pc"},
    {"add.w r0, r0, #4294967295", "add.w r0, r0, #-1"},
    {"sub sp, #8", "sub sp, sp, #8"},
    {"movs r0, #010", "movs r0, #8"},
    {"movs r0, #0b101", "movs r0, #5"},
    {"movs r0, #'a'", "movs r0, #'a'"},
    {"movs r0, #(1 << 4)", "movs r0, #(1 << 4)"},
    {"movs.w r5, r9, lsr #20", "lsrs.w r5, r9, #20"},
    {"mov r0, r1, ror r2", "ror r0, r1, r2"},
    {"mov r0, r1, rrx", "rrx r0, r1"},
    {"lsls r0, r1, #0", "movs r0, r1"},
    {"cpy r0, r8", "mov r0, r8"},
    {"movw r0, :lower16:(x-(.LPC0_1+4))", "movw r0, #:lower16:(x-(.LPC0_1+4))"},
    {"movcs r0, #1", "movhs r0, #1"},
    {"muls r0, r1", "muls r0, r1, r0"},
    {"muls r0, r0, r1", "muls r0, r1, r0"},
    {"ldr r0, =0x20000000", "ldr r0, =0x20000000"},
    {"ldr r0, .L5+4", "ldr r0, .L5+4"},
    {"ldreqb r0, [r1, #0]", "ldrbeq r0, [r1]"},
    {"ldrhs r0, [r1], #-4", "ldrhs r0, [r1], #-4"},
    {"ldrhhi r0, [r1, r2, lsl #1]", "ldrhhi r0, [r1, r2, lsl #1]"},
    {"ldrd r2, [sp, #8]", "ldrd r2, r3, [sp, #8]"},
    {"ldmia.w sp!, {r4-r6, fp, pc}", "ldm.w sp!, {r4, r5, r6, r11, pc}"},
    {"stmfd sp!, {lr, r4}", "stmdb sp!, {r4, lr}"},
    {"ldmia r0, {r0, r1}", "ldm r0, {r0, r1}"},
    {"stmia r0!, {r0, r1}", "stm r0!, {r0, r1}"},
    {"bls .L3", "bls .L3"},
    {"blle f", "blle f"},
    {"bl fp", "bl fp"},
    {"bl f(PLT)", "bl f(PLT)"},
    {"bl 0 <std::map<int, int>::at(int const&)>", "bl 0 <std::map<int, int>::at(int const&)>"},
    {"b.n 1f", "b.n 1f"},
    {"adr r3, #292 <f+0x121>", "adr r3, #292"},
    {"ITETT CC", "itett lo"},
    {"dmb", "dmb sy"},
    {"bkpt 0x00ab", "bkpt #171"},
    {".inst.n 0xdefe", "udf #254"},
    {"mrs r0, PRIMASK", "mrs r0, primask"},
    {"msr CPSR_fs, r0", "msr apsr_nzcvqg, r0"},
    {"mcr 15, 0, r0, cr7, cr10, {4}", "mcr p15, #0, r0, c7, c10, #4"},
    {"ldc2 14, cr9, [r3], {33}", "ldc2 p14, c9, [r3], {33}"},
    {"vmov.f32 s0, #112", "vmov.f32 s0, #1.0"},
    {"vmov.f64 d0, #-1.328125e-1", "vmov.f64 d0, #-0.1328125"},
    {"vmov.f32 s0, #3.100000e+01", "vmov.f32 s0, #31.0"},
    {"vmov d0, d1", "vmov.f64 d0, d1"},
    {"vcmpe.f32 s0, #0", "vcmpe.f32 s0, #0.0"},
    {"vcmpeq.f64 d0, d1", "vcmpeq.f64 d0, d1"},
    {"vadd.f32 s0, s1", "vadd.f32 s0, s0, s1"},
    {"vpush.64 {d8-d10}", "vpush {d8, d9, d10}"},
    {"vldmia.32 r3!, {s15}", "vldm r3!, {s15}"},
    {"vmrs apsr_nzcv, FPSCR", "vmrs APSR_nzcv, fpscr"},
    {"add %2, %0, %1", "add %2, %0, %1"},
    {"ldm %0!, {%9, %3}", "ldm %0!, {%9, %3}"},
    {"vldr.64 %1, [%0]", "vldr.64 %1, [%0]"},
    {"vldm.64 r0, {%1, %2}", "vldm.64 r0, {%1, %2}"},
    {"vmov %1:s, %0", "vmov %1:s, %0"},
    {"vmov %1, %0:s", "vmov %1, %0:s"},
    {"vmov %1, r0, r1", "vmov %1:d, r0, r1"},
};

Test(thumb2_syntax, every_spelling_prints_as_unified_assembly) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct op op = parsed(spellings[i][0]);
        struct line line = printed(&op);
        cr_expect_str_eq(line.text, spellings[i][1]);
        assert_round_trip(&op);
    }
}

static void expect_refused(const char *const cases[][2], size_t count, enum ra_parsed verdict) {
    for (size_t i = 0; i < count; i++) {
        struct op op;
        struct ra_error error = {};
        cr_expect_eq(try_parse(cases[i][0], strlen(cases[i][0]), &op, &error), verdict, "%s", cases[i][0]);
        cr_expect(strstr(error.message, cases[i][1]), "%s: %s", cases[i][0], error.message);
    }
}

Test(thumb2_syntax, impossible_operands_are_malformed_with_the_cause) {
    static const char *const cases[][2] = {
        {"!!! ###", "expected an instruction at '!!! ###'"},
        {"main(void) {", "expected an instruction"},
        {"42", "expected an instruction"},
        {"", "expected an instruction"},
        {"add r0,", "at the end of the line"},
        {"add r0, r1, r16", "at 'r16'"},
        {"add r0, r1, r2, r3", "a shift"},
        {"add r0, r1, s2", "at 's2'"},
        {"add r0, r1, #0x12345", "constant cannot be encoded"},
        {"mov r0, #0x100000000", "32 bits"},
        {"mov %2147483648, r0", "core register"},
        {"lsl r0, r1, #32", "shift cannot be encoded"},
        {"adds.n r8, r1, r2", "16-bit"},
        {"muls r0, r1, r2", "first register again"},
        {"umull r0, r0, r1, r2", "different registers"},
        {"ubfx r0, r1, #30, #4", "bit field"},
        {"ldr r0, r1", "an address"},
        {"ldr r0, [r1", "']'"},
        {"ldr r0, [r1, #4096]", "address cannot be encoded"},
        {"ldr r0, [r0], #4", "written back"},
        {"strex r0, r0, [r1]", "status"},
        {"push {}", "core register"},
        {"push {r4, r4}", "once"},
        {"push {r7-r4}", "ascends"},
        {"push {%0-%99}", "shorter list"},
        {"pop {lr, pc}", "both lr and pc"},
        {"cbz r8, done", "r0-r7"},
        {"cbzeq r0, done", "conditional"},
        {"b one two", "a label"},
        {"vpush {s0, s2}", "consecutive"},
        {"vadd.f32 d0, d1, d2", "s0-s31"},
        {"vmov.f32 s0, #0.1", "floating-point constant"},
        {"vmov %0, %1", "%1:s"},
        {"vmov %0, r1, %2", "%1:d"},
    };
    expect_refused(cases, COUNT_OF(cases), RA_PARSE_MALFORMED);
}

Test(thumb2_syntax, what_may_be_valid_elsewhere_is_unknown) {
    static const char *const cases[][2] = {
        {"frobnicate r0", "unknown instruction 'frobnicate'"},
        {"my_macro", "unknown instruction 'my_macro'"},
        {".inst.w 0xf3af8000", "unknown instruction"},
        {"vadd.i32 q0, q1, q2", "vadd.i32"},
        {"vadd.f32 q0, q1, q2", "s0-s31"},
        {"vadd.f64 d16, d0, d1", "d0-d15"},
        {"vmrs r0, fpexc", "fpscr"},
        {"vldr p0, [sp]", "s0-s31"},
        {"blx arm_code", "core register"},
        {"mrs r0, spsr", "M profile"},
        {"ubfx r0, r1, #LOW, #4", "plain number"},
        {"orrs.w r7, r6, pc, asr #2", "unpredictable"},
    };
    expect_refused(cases, COUNT_OF(cases), RA_PARSE_UNKNOWN);
}

Test(thumb2_syntax, labels_are_compared_by_their_text) {
    char copy[] = "bl memcpy";
    struct op first = parsed("bl memcpy"), same = parsed(copy), other = parsed("bl memset");
    cr_assert(THUMB2->equal(nullptr, &first, &same));
    cr_assert_not(THUMB2->equal(nullptr, &first, &other));
}

Test(thumb2_syntax, printing_truncates_as_snprintf_does) {
    struct op op = parsed("add r0, r1, r2");
    char text[5];
    cr_assert_eq(THUMB2->print(nullptr, &op, text, sizeof text), 14);
    cr_assert_str_eq(text, "add ");
    cr_assert_eq(THUMB2->print(nullptr, &op, nullptr, 0), 14);
}

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

/* The text is on the heap and unterminated, so that a sanitizer sees any read past its end. */
Test(thumb2_syntax, damaged_text_is_refused_or_is_a_whole_op) {
    static const char likely[] = "rsdq%#,[]{}!-+=<>:.'\"() \t0123456789xe";
    uint64_t seed = 1;
    unsigned accepted = 0;
    for (unsigned trial = 0; trial < 100000; trial++) {
        const char *source = spellings[next_random(&seed) % COUNT_OF(spellings)][0];
        size_t length = trial % 4 ? strlen(source) : 1 + next_random(&seed) % strlen(source);
        char *text = memcpy(malloc(length), source, length);
        for (unsigned edits = next_random(&seed) % 3; edits > 0; edits--) {
            uint32_t pick = next_random(&seed);
            unsigned char byte = trial % 3 ? (unsigned char)likely[pick % (sizeof likely - 1)] : (unsigned char)pick;
            memcpy(text + next_random(&seed) % length, &byte, 1);
        }
        struct op op;
        void *result;
        if (THUMB2->parse(nullptr, text, length, &op, &result, nullptr) == RA_PARSED && !memchr(text, 0, length) &&
            accepted++ % 4 == 0)
            assert_round_trip(&op);
        free(text);
    }
    cr_assert_gt(accepted, 10000);
}
