#include "tests/thumb2/support.h"

#include <stdio.h>
#include <string.h>

static struct ra_effect effect_of(const char *text) {
    struct op op = parsed(text);
    struct ra_effect effect = {};
    cr_assert(THUMB2->reg_effect(nullptr, &op, &effect));
    return effect;
}

/* `=r0` is a def, `+r0` is read and written, `~r0` is clobbered, and parentheses mark what is implicit. */
static void expect_roles(const char *text, unsigned convention, const char *wanted) {
    static const char *const marks[] = {"?", "", "=", "+"};
    struct ra_effect effect = effect_of(text);
    char found[512] = "";
    for (uint32_t i = 0; i < effect.count; i++) {
        unsigned flags = effect.fields[i].flags;
        if ((flags & RA_BY_CONVENTION) != convention)
            continue;
        bool bracketed = (flags & RA_IMPLICIT) && !convention;
        size_t at = strlen(found);
        snprintf(found + at, sizeof found - at, "%s%s%s%s%s", at ? " " : "", bracketed ? "(" : "",
                 flags & RA_CLOBBER ? "~" : marks[flags & RA_RMW], THUMB2->registers[effect.fields[i].reg].name,
                 bracketed ? ")" : "");
    }
    cr_expect_str_eq(found, wanted, "%s: %s", text, found);
}

#define ROLES(text, wanted) expect_roles(text, 0, wanted)
#define CONVENTION(text, wanted) expect_roles(text, RA_BY_CONVENTION, wanted)

Test(thumb2_effects, a_destination_on_a_source_is_two_fields) {
    ROLES("add r0, r0, r1", "=r0 r0 r1");
    ROLES("add r0, r1", "=r0 r0 r1");
    ROLES("mla r0, r1, r2, r0", "=r0 r1 r2 r0");
}

Test(thumb2_effects, one_field_that_is_read_and_written) {
    ROLES("movt r0, #1", "+r0");
    ROLES("bfi r0, r1, #4, #8", "+r0 r1");
    ROLES("muls r0, r1", "+r0 r1 (+flags)");
    ROLES("add r0, pc", "+r0 pc");
    ROLES("umlal r0, r1, r2, r3", "+r0 +r1 r2 r3");
    ROLES("lsll r0, r1, r2", "+r0 +r1 r2");
    ROLES("vfma.f32 s0, s1, s2", "+s0 s1 s2 (+fpscr)");
    ROLES("vcvtb.f16.f32 s0, s1", "+s0 s1 (+fpscr)");
    ROLES("vcvt.s32.f32 s0, s0, #8", "+s0 (+fpscr)");
    ROLES("vmov.32 d1[1], r0", "+d1 r0");
}

Test(thumb2_effects, a_conditional_write_keeps_the_old_value) {
    ROLES("moveq r0, r1", "+r0 r1 (flags)");
    ROLES("cmpeq r0, r1", "r0 r1 (+flags)");
    ROLES("popeq {r4, r5}", "+r4 +r5 (flags) (+sp)");
    ROLES("streq r0, [r1]", "r0 r1 (flags)");
}

Test(thumb2_effects, only_a_write_of_all_four_flags_is_a_def) {
    ROLES("adds r0, r1, r2", "=r0 r1 r2 (=flags)");
    ROLES("cmp r0, #1", "r0 (=flags)");
    ROLES("ands r0, r1, r2", "=r0 r1 r2 (+flags)");
    ROLES("tst r0, r1", "r0 r1 (+flags)");
    ROLES("adc r0, r1, r2", "=r0 r1 r2 (flags)");
    ROLES("adds r0, r1, r2, rrx", "=r0 r1 r2 (+flags)");
    ROLES("vselge.f64 d0, d1, d2", "=d0 d1 d2 (flags)");
}

Test(thumb2_effects, the_other_status_bits) {
    ROLES("qadd r0, r1, r2", "=r0 r1 r2 (+q)");
    ROLES("qadd8 r0, r1, r2", "=r0 r1 r2");
    ROLES("uadd8 r0, r1, r2", "=r0 r1 r2 (=ge)");
    ROLES("sel r0, r1, r2", "=r0 r1 r2 (ge)");
    ROLES("mrs r0, apsr", "=r0 (flags) (q) (ge)");
    ROLES("msr apsr_nzcvq, r0", "r0 (=flags) (=q)");
    ROLES("msr psp, r0", "r0 (+sp)");
    ROLES("vcmp.f32 s0, #0.0", "s0 (+fpscr)");
    ROLES("vmrs APSR_nzcv, fpscr", "(=flags) (fpscr)");
    ROLES("vneg.f32 s0, s1", "=s0 s1");
}

Test(thumb2_effects, memory) {
    ROLES("ldr r0, [r1, r2, lsl #2]", "=r0 r1 r2");
    ROLES("ldr r0, [r1], #4", "=r0 +r1");
    ROLES("ldr r0, =x", "=r0");
    ROLES("strd r0, r1, [r2, #8]!", "r0 r1 +r2");
    ROLES("strex r0, r1, [r2]", "=r0 r1 r2");
    ROLES("ldm r0, {r0, r1}", "r0 =r0 =r1");
    ROLES("stmdb r0!, {r1, r2}", "+r0 r1 r2");
    ROLES("vpop {d8-d9}", "=d8 =d9 (+sp)");
    ROLES("pld [r0, r1]", "r0 r1");
}

Test(thumb2_effects, calls_and_returns_follow_the_convention) {
    ROLES("blx r3", "r3 (=lr)");
    CONVENTION("bl f", "+r0 +r1 ~r2 ~r3 +d0 +d1 +d2 +d3 ~d4 ~d5 ~d6 ~d7 ~r12 sp ~flags ~q ~ge +fpscr");
    ROLES("bx lr", "(lr)");
    CONVENTION("bx lr", "r0 r1 d0 d1 d2 d3");
    CONVENTION("pop {r4, pc}", "r0 r1 d0 d1 d2 d3");
    CONVENTION("ldr pc, [sp], #4", "r0 r1 d0 d1 d2 d3");
    CONVENTION("pop {r4, lr}", "");
    CONVENTION("bl .L7", "");
}

static uint32_t width_of_field(const char *text, unsigned index) {
    struct ra_effect effect = effect_of(text);
    return THUMB2->registers[THUMB2->classes[effect.fields[index].reg_class - 1].members[0]].size;
}

Test(thumb2_effects, a_class_gives_a_virtual_register_its_width) {
    cr_expect_eq(width_of_field("vcvt.f64.f32 %0, %1", 0), 8);
    cr_expect_eq(width_of_field("vcvt.f64.f32 %0, %1", 1), 4);
    cr_expect_eq(width_of_field("vldr %0, [%1]", 0), 4);
    cr_expect_eq(width_of_field("vpush.64 {%0-%7}", 7), 8);
}

Test(thumb2_effects, a_double_overlaps_two_singles) {
    const struct ra_register *d3 = &THUMB2->registers[register_named("d3")];
    cr_expect_eq(THUMB2->registers[register_named("s6")].offset, d3->offset);
    cr_expect_eq(THUMB2->registers[register_named("s7")].offset, d3->offset + 4);
    cr_expect_eq(THUMB2->registers[register_named("s8")].offset, d3->offset + d3->size);
}
