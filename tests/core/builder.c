/* The C API that builds both sides in memory. */
#include <racheck/allocation.h>

#include <criterion/criterion.h>
#include <string.h>

static struct ra_vocabulary *vocabulary;
static struct ra_function *function;

static void set_up(void) {
    vocabulary = ra_vocabulary_new();
    function = ra_function_new(vocabulary);
    ra_function_begin(function, "f", nullptr, 0);
    ra_function_block(function, 0, 0);
}

static void tear_down(void) {
    ra_function_free(function);
    ra_vocabulary_free(vocabulary);
}

TestSuite(builder, .init = set_up, .fini = tear_down);

static ra_name name(const char *text) {
    return ra_intern(vocabulary, text, strlen(text));
}

#define ADD(to, kind, text, ...) \
    ra_function_add(to, (struct ra_op_head){kind, 0, name(text), 7}, (struct ra_operand[]){__VA_ARGS__}, \
                    sizeof((struct ra_operand[]){__VA_ARGS__}) / sizeof(struct ra_operand))

static void expect_refused(const char *words) {
    struct ra_error error = {};
    cr_expect_eq(ra_function_finish(function, &error), RA_BAD_INPUT);
    cr_expect(strstr(error.message, words), "no '%s' in '%s'", words, error.message);
    ra_function_begin(function, "f", nullptr, 0);
    ra_function_block(function, 0, 0);
}

Test(builder, checks_a_pair_with_sparse_numbers_and_operands_in_any_order) {
    struct ra_place value = ra_virtual(RA_MAX_PLACE_NUMBER);
    ADD(function, RA_OP_ORDERED, "load", ra_immediate(4), ra_def(value));
    ADD(function, RA_OP_ORDERED, "ret", ra_use(value));
    cr_assert_eq(ra_function_finish(function, nullptr), RA_OK);

    struct ra_function *after = ra_function_new(vocabulary);
    struct ra_prover *prover = ra_prover_new();
    struct ra_report *report = ra_report_new();
    for (uint32_t read = 0; read < 2; read++) {
        ra_function_begin(after, "f", nullptr, 0);
        ra_function_block(after, 5, name("entry"));
        ADD(after, RA_OP_ORDERED, "load", ra_def(ra_slot(0)), ra_immediate(4));
        ADD(after, RA_OP_ORDERED, "ret", ra_use(ra_slot(read)));
        cr_expect_eq(ra_check_allocation(prover, function, after, report), RA_BAD_INPUT, "it is not finished");
        cr_assert_eq(ra_function_finish(after, nullptr), RA_OK);
        cr_expect_eq(ra_check_allocation(prover, function, after, report), RA_OK);
        cr_expect_eq(ra_report_verdict(report), read ? RA_FAULTY : RA_CONSISTENT);
    }
    cr_expect_eq(ra_report_counts(report).functions_checked, 2);
    ra_report_free(report);
    ra_prover_free(prover);
    ra_function_free(after);
}

Test(builder, refuses_malformed_ops) {
    ADD(function, RA_OP_COPY, "", ra_def(ra_virtual(0)));
    expect_refused("one source for each");
    ADD(function, RA_OP_PURE, "p", ra_target(0));
    expect_refused("cannot branch");
    ADD(function, RA_OP_JUMP, "", ra_target(0), ra_target(0));
    expect_refused("one target");
    ADD(function, RA_OP_JUMP, "", ra_target(0));
    ADD(function, RA_OP_JUMP, "", ra_target(0));
    expect_refused("follows a jump");
    struct ra_operand tied = ra_def(ra_virtual(0));
    tied.flags = RA_OPERAND_TIED;
    ADD(function, RA_OP_ORDERED, "t", tied, ra_immediate(1));
    expect_refused("tied to a use");
}

Test(builder, refuses_places_past_the_limits) {
    ADD(function, RA_OP_ORDERED, "a", ra_def(ra_virtual(RA_MAX_PLACE_NUMBER + 1)));
    expect_refused("past the limits");
    ADD(function, RA_OP_ORDERED, "a", ra_def(ra_bytes_of(ra_slot(0), RA_MAX_PLACE_BYTES, 1)));
    expect_refused("past the limits");
    ADD(function, RA_OP_ORDERED, "a", ra_def(ra_bytes_of(ra_register_named(vocabulary, name("r0")), 4, 8)));
    expect_refused("does not have");
    ra_function_block(function, RA_MAX_FUNCTION_OPS, 0);
    expect_refused("at most");
}

Test(builder, refuses_broken_edges) {
    ADD(function, RA_OP_JUMP, "", ra_target(3));
    expect_refused("never started");
    ra_function_block(function, 0, 0);
    expect_refused("twice");
    ADD(function, RA_OP_PHI, "", ra_def(ra_virtual(0)), ra_immediate(0));
    expect_refused("entry block");
    struct ra_operand from_elsewhere = ra_immediate(0);
    from_elsewhere.link = 1;
    ADD(function, RA_OP_JUMP, "", ra_target(1));
    ra_function_block(function, 1, 0);
    ADD(function, RA_OP_PHI, "", ra_def(ra_virtual(0)), from_elsewhere);
    expect_refused("no input from block 0");
}

Test(builder, a_declaration_may_be_repeated_but_not_changed) {
    struct ra_place wide = ra_declare_register(vocabulary, name("wide"), 8);
    struct ra_place halves[] = {ra_bytes_of(wide, 0, 4), ra_bytes_of(wide, 4, 4)};
    ra_declare_alias(vocabulary, name("both"), halves, 2);
    ra_declare_alias(vocabulary, name("both"), &wide, 1);
    cr_expect_eq(ra_declare_class(vocabulary, name("c"), halves, 2), 1);
    cr_expect_eq(ra_declare_class(vocabulary, name("c"), (struct ra_place[]){halves[1], halves[0]}, 2), 1);
    cr_expect_eq(ra_vocabulary_status(vocabulary, nullptr), RA_OK);
    ra_declare_register(vocabulary, name("wide"), 16);
    expect_refused("'wide' was declared differently");
}

Test(builder, an_alias_may_not_repeat_a_byte) {
    struct ra_place part = ra_declare_register(vocabulary, name("part"), 4);
    ra_declare_alias(vocabulary, name("pair"), (struct ra_place[]){part, part}, 2);
    expect_refused("same byte twice");
}
