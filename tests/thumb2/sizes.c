#include "tests/thumb2/support.h"

static size_t size_of(const char *text) {
    struct op op = parsed(text);
    return THUMB2->size(nullptr, &op);
}

/* An op that is 16 bits, and the nearest one that is 32. */
Test(thumb2_sizes, each_limit_of_a_narrow_encoding) {
    static const char *const limits[][2] = {
        {"adds r0, r1, r7", "adds r0, r1, r8"},
        {"adds r0, r1, r2", "adds.w r0, r1, r2"},
        {"adds r0, r1, r2", "add r0, r1, r2"},
        {"addeq r0, r1, r2", "addseq r0, r1, r2"},
        {"add r8, r8, r9", "add r8, r10, r9"},
        {"adds r0, r1, #7", "adds r0, r1, #8"},
        {"adds r0, #255", "adds r0, #256"},
        {"adds r0, #-1", "adds.w r0, #-1"},
        {"add r0, sp, #1020", "add r0, sp, #1018"},
        {"sub sp, #508", "sub sp, #512"},
        {"ands r0, r1, r0", "bics r0, r1, r0"},
        {"rsbs r0, r1, #0", "rsbs r0, r1, #1"},
        {"mov r8, r9", "movs r8, r9"},
        {"cmp r8, r9", "cmn r8, r9"},
        {"lsls r0, r1, #3", "rors r0, r1, #3"},
        {"muleq r0, r1, r0", "mul r0, r1, r0"},
        {"uxth r0, r1", "uxth r0, r1, ror #8"},
        {"ldr r0, [r1, #124]", "ldr r0, [r1, #128]"},
        {"ldrh r0, [r1, #62]", "ldrh r0, [r1, #61]"},
        {"ldrsb r0, [r1, r2]", "ldrsb r0, [r1]"},
        {"str r0, [sp, #1020]", "strb r0, [sp]"},
        {"ldm r0, {r0, r1}", "ldm r0, {r1, r2}"},
        {"push {r7, lr}", "pop {r7, lr}"},
        {"beq #254", "beq #256"},
        {"b 0x46 <f+0x46>", "b.w 0x46 <f+0x46>"},
        {"b.n .L1", "b .L1"},
        {"cbz r0, .L1", "bl f"},
        {"movs r3, #:upper8_15:x", "movs r3, #LIMIT"},
        {"movs r0, #1", "movs %0, #1"},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        cr_expect_eq(size_of(limits[i][0]), 2, "%s", limits[i][0]);
        cr_expect_eq(size_of(limits[i][1]), 4, "%s", limits[i][1]);
    }
}

Test(thumb2_sizes, assembly_stands_alone) {
    static const char *const cases[][2] = {
        {"beq .L1", "beq.w #60"},
        {"beq.n 46 <f+0x46>", "beq #60"},
        {"ldr r0, =x", "ldr.w r0, [pc, #60]"},
        {"vldr d0, .L1", "vldr d0, [pc, #60]"},
        {"movt r0, #:upper16:x", "movt r0, #0"},
        {"add r0, pc, #8", "adr r0, #8"},
        {"mov r0, #-2", "mvn r0, #1"},
        {"orn.w r0, r1, r2", "orn r0, r1, r2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct op op = parsed(cases[i][0]);
        struct line line;
        THUMB2->assembly(nullptr, &op, line.text, sizeof line.text);
        cr_expect_str_eq(line.text, cases[i][1]);
    }
}

Test(thumb2_sizes, a_virtual_register_has_no_assembly) {
    struct op op = parsed("mov r0, %1");
    cr_assert_eq(THUMB2->assembly(nullptr, &op, nullptr, 0), 0);
}
