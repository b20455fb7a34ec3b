#include "tests/generic/reading.h"

#include <criterion/criterion.h>
#include <racheck/hash.h>

#define X86 ".register rax 8\n.register eax = rax[0:4]\n.register rbx 8\n.register ebx = rbx[0:4]\n"

static struct ra_hash hash_of(const char *text) {
    struct reading reading = read_text(text);
    struct ra_hash hash;
    cr_assert_eq(ra_hash_function(reading.function, &hash), RA_OK);
    reading_free(&reading);
    return hash;
}

static void tells_apart(const char *source, const char *correct, const char *faulty) {
    struct ra_hash hash = hash_of(source);
    cr_expect_not(hash.read_undefined, "%s", source);
    cr_expect_eq(hash_of(correct).value, hash.value, "%s", correct);
    cr_expect_neq(hash_of(faulty).value, hash.value, "%s", faulty);
}

Test(hash, is_the_same_in_every_build) {
    cr_expect_eq(hash_of("%0 = copy r0\nl:\n%0 = add %0, 1, @x\nbranch %0 -> l, e\ne:\nret %0").value,
                 0x37002ef6d6f86cd3);
}

Test(hash, follows_values_through_copies_and_slots) {
    tells_apart("%0, %1 = args\nret %0, %1", "r0, r1 = args\n[0] = copy r0\nr0, r1 = copy r1, r0\nret [0], r0",
                "r0, r1 = args\nr0 = copy r1\nr1 = copy r0\nret r1, r0");
}

Test(hash, sees_names_constants_and_the_order_of_ops) {
    tells_apart("a 1, @x", "x:\na 1, @x", "b 1, @x");
    tells_apart("a 1, @x", "a 0x1, @x", "a 2, @x");
    tells_apart("a 1, @x", "a 1, @\"x\"", "a 1, @y");
    tells_apart("%0 = load\n%1 = load\nret %0", "r0 = load\nr1 = load\nret r0", "r0 = load\nr1 = load\nret r1");
}

Test(hash, lets_only_commutative_inputs_swap) {
    tells_apart("commutative a r0, r1, r2", "commutative a r1, r0, r2", "commutative a r0, r2, r1");
    tells_apart("a r0, r1", "a R0, R1", "a r1, r0");
}

Test(hash, lets_pure_ops_move_repeat_and_vanish) {
    tells_apart("pure %0 = f r0\npure %1 = g\nr0 = call\nret %0",
                "r1 = copy r0\nr0 = call\npure r2 = f r1\npure r2 = f r1\nret r2", "r0 = call\npure r2 = f r0\nret r2");
}

Test(hash, takes_an_unsized_value_at_any_width) {
    tells_apart("%0 = a\nret %0", X86 "eax = a\n[0] = copy eax\nret [0]", X86 "eax = a\nret rax");
    tells_apart("%0 = a\nret %0", ".register q 16\nq = a\n[0] = copy q\nq = copy [0]\nret q",
                ".register q 16\nq = a\nr0 = copy q\nq = copy r0\nret q");
    tells_apart("%0 = copy -2\nret %0", X86 "eax = copy -2\nret eax", X86 "zext eax = copy -2\nret rax");
}

Test(hash, sees_lanes_and_lost_zeroing) {
    tells_apart("zext %0[0:4] = a\nret %0[0:8]", X86 "zext eax = a\nret rax", X86 "eax = a\nret rax");
    tells_apart("%0[0:8] = a\nret %0[4:8]", X86 "rax = a\neax = copy 0\nret rax[4:8]",
                X86 "rax = a\nfresh eax = copy 0\nret rax[4:8]");
}

Test(hash, knows_the_byte_order_of_slots) {
    tells_apart("%0[0:8] = a\nret %0[0:4]", X86 ".endian big\nrax = a\n[0][0:8] = copy rax\nret [0][4:8]",
                X86 ".endian big\nrax = a\n[0][0:8] = copy rax\nret [0][0:4]");
    tells_apart("%0[0:4] = a\nret %0[0:2]", X86 ".endian big\neax = a\n[0] = copy eax\nret [0][2:4]",
                X86 "eax = a\n[0] = copy eax\nret [0][2:4]");
}

Test(hash, loses_what_is_clobbered_or_overwritten) {
    tells_apart("%0 = a\ncall clobbers r0\nret %0", "r1 = a\ncall clobbers r0\nret r1",
                "r0 = a\ncall clobbers r0\nret r0");
    tells_apart("%0 = a\ncall -> p overwrites(r0)\nret %0\np:\nret %0",
                "r0 = a\nr1 = copy r0\ncall -> p overwrites(r0)\nret r0\np:\nret r1",
                "r0 = a\ncall -> p overwrites(r0)\nret r0\np:\nret r0");
}

Test(hash, sees_a_lost_callee_saved_register) {
    tells_apart("%0 = a\nret", ".callee_saved r4\n[0] = copy r4\nr4 = a\nr4 = copy [0]\nret",
                ".callee_saved r4\nr4 = a\nret");
}

Test(hash, runs_tied_and_early_defs_as_a_machine_would) {
    tells_apart("tied %1 = a r0\nret %1", "tied r0 = a r0\nret r0", "tied r1 = a r0\nret r1");
    tells_apart("early %1 = a r0\nret %1", "early r1 = a r0\nret r1", "early r0 = a r0\nret r0");
}

Test(hash, runs_the_phis_of_a_block_at_once) {
    tells_apart("e:\nl:\n%0 = phi e:r0, l:%1\n%1 = phi e:r1, l:%0\nbranch %0 -> l, x\nx:\nret",
                "l:\nbranch r0 -> m, x\nm:\nr0, r1 = copy r1, r0\njump -> l\nx:\nret",
                "l:\nbranch r0 -> m, x\nm:\nr0 = copy r1\nr1 = copy r0\njump -> l\nx:\nret");
}

Test(hash, ends_loops_that_never_do) {
    tells_apart("a\njump -> l\nl:\njump -> l", "a\njump -> l\nl:\nr0 = copy r1\nm:\njump -> l", "a");
    tells_apart("l:\na r0\njump -> l", "l:\nr1 = copy r0\na r1\nr1 = copy 0\njump -> l",
                "l:\na r0\nr0 = copy 0\njump -> l");
}

Test(hash, ignores_a_doubtful_use) {
    tells_apart("call r0, maybe r1", "r1 = copy 0\ncall r0, maybe r1", "r0 = copy 0\ncall r0, maybe r1");
}

Test(hash, says_which_op_first_read_something_undefined) {
    struct ra_hash hash = hash_of("%1 = copy %0\na r0\nb %1\nc undef");
    cr_expect(hash.read_undefined);
    cr_expect_eq(hash.undefined_tag, 3);
    cr_expect(hash_of("a undef").read_undefined);
    cr_expect(hash_of("%0[0:4] = a\nb %0[0:8]").read_undefined);
    cr_expect_not(hash_of("%1 = copy %0\na r0").read_undefined);
}

static void expect_reaches(struct ra_text *text, const char *end) {
    uint32_t shared = text->length;
    ra_text_printf(text, "%s r0", end);
    uint64_t first = hash_of(text->at).value;
    text->length = shared;
    ra_text_printf(text, "%s r1", end);
    cr_expect_neq(hash_of(text->at).value, first);
    ra_text_free(text);
}

Test(hash, reaches_the_end_of_a_long_function) {
    struct ra_text text = {};
    for (int i = 0; i < 20000; i++)
        ra_text_put(&text, "op\n");
    expect_reaches(&text, "ret");
}

Test(hash, reaches_every_case_of_a_wide_switch) {
    struct ra_text text = {};
    ra_text_put(&text, "switch r0 -> last");
    for (int i = 0; i < 2000; i++)
        ra_text_printf(&text, ", c%d", i);
    for (int i = 0; i < 2000; i++)
        ra_text_printf(&text, "\nc%d: ret", i);
    expect_reaches(&text, "\nlast: ret");
}

Test(hash, gets_past_a_long_row_of_early_exits) {
    struct ra_text text = {};
    ra_text_put(&text, "jump -> start\nout:\nret\nstart:\n");
    for (int i = 0; i < 500; i++)
        ra_text_put(&text, "guard r2 -> out\n");
    expect_reaches(&text, "ret");
}

Test(hash, refuses_an_unfinished_function) {
    struct reading reading = read_text("ret");
    struct ra_hash hash;
    ra_function_begin(reading.function, "f", nullptr, 0);
    cr_expect_eq(ra_hash_function(reading.function, &hash), RA_BAD_INPUT);
    reading_free(&reading);
}
