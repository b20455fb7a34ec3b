#include "tests/generic/reading.h"
#include "tests/generic/trial.h"

#include <criterion/criterion.h>
#include <racheck/hash.h>
#include <string.h>

static void expect_same_ops(const struct ra_function *a, const struct ra_function *b) {
    cr_assert(a->ops.count == b->ops.count && a->operands.count == b->operands.count);
    for (uint32_t i = 0; i < a->ops.count; i++) {
        unsigned compared = a->preserved.count ? ~0U : ~(unsigned)RA_OP_RETURNS;
        const struct ra_op *left = &a->ops.at[i];
        const struct ra_op *right = &b->ops.at[i];
        if (left->kind != right->kind || (left->flags ^ right->flags) & compared || left->end != right->end)
            cr_assert_fail("op %u differs", i);
    }
    for (uint32_t i = 0; i < a->operands.count; i++) {
        const struct ra_operand *left = &a->operands.at[i];
        const struct ra_operand *right = &b->operands.at[i];
        if (left->kind != right->kind || left->flags != right->flags || !left->reg_class != !right->reg_class)
            cr_assert_fail("operand %u differs", i);
    }
}

static void survives_printing(const struct ra_function *function) {
    char *text = ra_function_text(function);
    struct reading reading = read_text(text);
    expect_same_ops(function, reading.function);
    cr_expect_str_eq(ra_text_string(&reading.function->name), ra_text_string(&function->name));
    struct ra_hash hashes[2];
    cr_assert(ra_hash_function(function, &hashes[0]) == RA_OK &&
              ra_hash_function(reading.function, &hashes[1]) == RA_OK);
    cr_expect_eq(hashes[0].value, hashes[1].value, "%s", text);
    free(text);
    reading_free(&reading);
}

Test(printer, random_functions_read_back_unchanged) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct trial trial;
        trial_begin(&trial, seed);
        survives_printing(trial.before);
        survives_printing(trial.after);
        trial_end(&trial);
    }
}

/* A trailing comment keeps a line off the reader's fast path. */
Test(printer, plain_lines_read_as_they_would_with_a_comment) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct trial trial;
        trial_begin(&trial, seed);
        char *plain = ra_function_text(seed % 2 ? trial.before : trial.after);
        struct ra_text commented = {};
        for (const char *at = plain; *at; at++)
            ra_text_put(&commented, *at == '\n' ? " //\n" : (char[]){*at, '\0'});
        struct reading readings[] = {read_text(plain), read_text(commented.at)};
        char *printed[] = {ra_function_text(readings[0].function), ra_function_text(readings[1].function)};
        cr_expect_str_eq(printed[0], printed[1]);
        cr_expect_eq(ra_vec_last(&readings[0].function->ops)->tag, ra_vec_last(&readings[1].function->ops)->tag);
        for (int i = 0; i < 2; i++) {
            free(printed[i]);
            reading_free(&readings[i]);
        }
        ra_text_free(&commented);
        free(plain);
        trial_end(&trial);
    }
}

Test(printer, any_name_reads_back_in_any_role) {
    static const char *const names[] = {"copy", "Undef", "a b", "1",    ".stop", "x\"y\\", "\n\r\t\xff", "// ; #",
                                        "%1",   "a=b",   "a:",  "a->b", "RAX",   "b1",     "caf\xc3\xa9"};
    for (size_t i = 0; i < RA_COUNT_OF(names); i++) {
        struct ra_vocabulary *vocabulary = ra_vocabulary_new();
        struct ra_function *function = ra_function_new(vocabulary);
        ra_name name = ra_intern(vocabulary, names[i], strlen(names[i]));
        struct ra_place reg = ra_register_named(vocabulary, name);
        struct ra_operand operands[] = {ra_def(reg), ra_use(reg), ra_symbol(name), ra_clobber(reg), ra_target(0)};
        operands[0].reg_class = ra_declare_class(vocabulary, name, &reg, 1);
        ra_function_begin(function, names[i], nullptr, 0);
        ra_function_block(function, 0, name);
        ra_function_add(function, (struct ra_op_head){.name = name}, &operands[1], 1);
        ra_function_add(function, (struct ra_op_head){.name = name}, operands, RA_COUNT_OF(operands));
        ra_function_block(function, 1, 0);
        cr_assert_eq(ra_function_finish(function, nullptr), RA_OK);
        survives_printing(function);
        ra_function_free(function);
        ra_vocabulary_free(vocabulary);
    }
}

Test(printer, says_how_a_block_ends_where_the_reader_would_guess_otherwise) {
    static const char text[] = ".target generic\n.callee_saved r4\n.function f\na:\n  r0 = call\n  .stop\nb:\n  .stop\n"
                               "c:\n  returns ret_if\n  noreturn trap\nd:\n  returns r0 = tail_call\ne:\n  ret\n";
    struct reading reading = read_text(text);
    char *printed = ra_function_text(reading.function);
    cr_expect_str_eq(printed, text);
    free(printed);
    reading_free(&reading);
}
