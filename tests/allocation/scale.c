/* Shapes that would overflow a stack, or run out of effort if an analysis were quadratic. */
#include "tests/allocation/check.h"

#include "ra/text.h"

enum { SIZE = 30000 };

/* Writes one side. `kind` is "%" or "r". */
typedef void shape_fn(struct ra_text *text, const char *kind, bool faulty);

static void check_shape(shape_fn *shape) {
    struct ra_text before = {};
    struct ra_text right = {};
    struct ra_text wrong = {};
    shape(&before, "%", false);
    shape(&right, "r", false);
    shape(&wrong, "r", true);
    expect_proved(before.at, right.at);
    expect_wrong_value(before.at, wrong.at, nullptr);
    ra_text_free(&before);
    ra_text_free(&right);
    ra_text_free(&wrong);
}

static void loop_nest(struct ra_text *text, const char *kind, bool faulty) {
    for (int i = 0; i < SIZE; i++)
        ra_text_printf(text, "%s%d = start; h%d:;", kind, i, i);
    for (int i = SIZE - 1; i >= 0; i--)
        ra_text_printf(text, "%s%d = step %s%d; branch -> h%d, t%d; t%d:;", kind, faulty && i == 9 ? SIZE : i, kind, i,
                       i, i, i);
    ra_text_put(text, "ret");
}

static void nested_choices(struct ra_text *text, const char *kind, bool faulty) {
    for (int i = 0; i < SIZE; i++)
        ra_text_printf(text, "branch -> a%d, b%d; b%d:; %s%d = other; jump -> j%d; a%d:;", i, i, i, kind,
                       faulty && i == 9 ? SIZE : i, i, i);
    for (int i = SIZE - 1; i >= 0; i--)
        ra_text_printf(text, "%s%d = one; jump -> j%d; j%d:; use %s%d;", kind, i, i, i, kind, i);
    ra_text_put(text, "ret");
}

static void wide_switch(struct ra_text *text, const char *kind, bool faulty) {
    ra_text_put(text, "switch -> c0");
    for (int i = 1; i < SIZE; i++)
        ra_text_printf(text, ", c%d", i);
    for (int i = 0; i < SIZE; i++)
        ra_text_printf(text, "; c%d:; %s%d = case %d; jump -> end", i, kind, faulty && i == SIZE / 2, i);
    ra_text_printf(text, "; end:; ret %s0", kind);
}

static void pure_chain(struct ra_text *text, const char *kind, bool faulty) {
    ra_text_printf(text, "%s0, %s1 = args;", kind, kind);
    for (int i = 0; i < SIZE; i++)
        ra_text_printf(text, "pure commutative %s%d = add %s%d, %s%d;", kind, i % 2, kind, *kind == 'r', kind,
                       faulty && i == 9 ? 2 : *kind != 'r');
    ra_text_printf(text, "ret %s0", kind);
}

static void diamond_chain(struct ra_text *text, const char *kind, bool faulty) {
    ra_text_printf(text, "%s0 = a;", kind);
    for (int i = 0; i < SIZE; i++)
        ra_text_printf(text, "branch -> x%d, y%d; x%d:; %s%d = b; y%d:;", i, i, i, kind, faulty && i == 9, i);
    ra_text_printf(text, "ret %s0", kind);
}

Test(scale, deep_loop_nest) {
    check_shape(loop_nest);
}

Test(scale, deeply_nested_choices) {
    check_shape(nested_choices);
}

Test(scale, wide_switch) {
    check_shape(wide_switch);
}

Test(scale, long_chain_of_commuted_pure_ops) {
    check_shape(pure_chain);
}

Test(scale, long_chain_of_phis) {
    check_shape(diamond_chain);
}

Test(scale, a_function_past_the_limit_on_work_is_unchecked) {
    enum { WAYS = 5200 }; /* each register has a phi with an input for each way */
    struct ra_text text = {};
    ra_text_put(&text, "switch -> end");
    for (int i = 0; i < WAYS; i++)
        ra_text_printf(&text, ", c%d", i);
    for (int i = 0; i < WAYS; i++)
        ra_text_printf(&text, "; c%d:; r%d = case; jump -> end", i, i);
    ra_text_put(&text, "; end:");
    for (int i = 0; i < WAYS; i++)
        ra_text_printf(&text, "; use r%d", i);
    struct outcome outcome = check_pair(text.at, text.at);
    cr_expect_eq(outcome.verdict, RA_INCOMPLETE);
    expect_says(outcome, "limit on work");
    ra_text_free(&text);
}

Test(scale, constraints_count_towards_the_limit_on_work) {
    struct ra_text text = {};
    for (int i = 0; i < SIZE; i++)
        ra_text_printf(&text, "%stied(%d) %%%d", i ? ", " : "", i, i);
    for (int i = 0; i < SIZE; i++)
        ra_text_printf(&text, "%s%%%d", i ? ", " : " = wide ", i);
    cr_expect_eq(check_pair(text.at, text.at).verdict, RA_INCOMPLETE);
    ra_text_free(&text);
}
