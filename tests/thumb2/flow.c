#include "tests/thumb2/support.h"

#include <string.h>

Test(thumb2_flow, each_way_to_leave_an_op) {
    static const struct {
        const char *text;
        enum ra_flow_kind kind;
        bool conditional;
        const char *target;
    } cases[] = {
        {"addeq r0, r1, r2", RA_FLOW_NEXT, false, ""},
        {"ldr r0, .L1", RA_FLOW_NEXT, false, ""},
        {"pop {r4, lr}", RA_FLOW_NEXT, false, ""},
        {"b .L1", RA_FLOW_JUMP, false, ".L1"},
        {"bne.n 4a <f+0x4a>", RA_FLOW_JUMP, true, "4a"},
        {"cbz r0, 0x1a <f+0x1a>", RA_FLOW_JUMP, true, "0x1a"},
        {"le lr, .L2", RA_FLOW_JUMP, true, ".L2"},
        {"bl .L9", RA_FLOW_JUMP, false, ".L9"},
        {"bl .Lprivate", RA_FLOW_CALL, false, ".Lprivate"},
        {"blx r3", RA_FLOW_CALL, false, ""},
        {"bx r3", RA_FLOW_INDIRECT, false, ""},
        {"mov pc, r3", RA_FLOW_INDIRECT, false, ""},
        {"add pc, r3", RA_FLOW_INDIRECT, false, ""},
        {"ldr pc, [r2, r3, lsl #2]", RA_FLOW_INDIRECT, false, ""},
        {"ldr pc, .L1", RA_FLOW_INDIRECT, false, ""},
        {"tbh [pc, r3, lsl #1]", RA_FLOW_INDIRECT, false, ""},
        {"bxeq lr", RA_FLOW_RETURN, true, ""},
        {"mov pc, lr", RA_FLOW_RETURN, false, ""},
        {"pop {r4, pc}", RA_FLOW_RETURN, false, ""},
        {"ldmia.w sp!, {r8, pc}", RA_FLOW_RETURN, false, ""},
        {"ldr.w pc, [sp], #4", RA_FLOW_RETURN, false, ""},
        {".inst 0xdeff", RA_FLOW_TRAP, false, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct op op = parsed(cases[i].text);
        struct ra_flow flow = {};
        THUMB2->flow(nullptr, &op, &flow);
        cr_expect_eq(flow.kind, cases[i].kind, "%s", cases[i].text);
        cr_expect_eq(flow.conditional, cases[i].conditional, "%s", cases[i].text);
        cr_assert_eq(flow.target_length, strlen(cases[i].target), "%s", cases[i].text);
        cr_expect(!flow.target || memcmp(flow.target, cases[i].target, flow.target_length) == 0, "%s", cases[i].text);
    }
}
