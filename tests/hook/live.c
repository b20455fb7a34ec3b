#include "liveness/sets/live.h"
#include "tests/hook/pairs.h"

/* `wanted` is the live set after each op, with | between. */
static void expect_live(const char *source, const char *wanted) {
    static struct written function;
    struct ra_text text = {}, sets = {};
    write_function(&function, source);
    cr_assert_eq(ra_print_liveness(&text, ra_thumb2_backend(), &function.code, nullptr), RA_OK);
    for (const char *at = text.at; (at = strstr(at, "live:")); at++)
        ra_text_printf(&sets, "%.*s |", (int)strcspn(at + 5, "\n"), at + 5);
    cr_expect_str_eq(ra_text_string(&sets), wanted);
    ra_text_free(&text);
    ra_text_free(&sets);
}

Test(live, a_loop_keeps_its_values_alive) {
    expect_live("mov %7, #0; top: add %7, %7, r1; subs r2, #1; bne top; str %7, [r3]",
                " r1 r2 r3 %7 | r1 r2 r3 %7 | r1 r2 r3 flags %7 | r1 r2 r3 %7 | |");
}

Test(live, writing_a_single_leaves_the_other_half_of_a_double_alive) {
    expect_live("nop; vmov s2, r0; vstr d1, [r1]", " r0 r1 s3 | r1 s2 s3 | |");
}

Test(live, a_conditional_write_ends_nothing) {
    expect_live("nop; moveq r0, #1; str r0, [r0]", " r0 flags | r0 | |");
}

Test(live, a_tail_call_reads_arguments_the_link_and_what_was_restored) {
    expect_live("pop {r7, lr}; b next",
                " r0 r1 r2 r3 r7 sp lr s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15 | |");
}
