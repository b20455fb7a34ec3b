#include "tests/generic/reading.h"

#include <criterion/criterion.h>
#include <string.h>

/* `expected` is the end of the printed function. */
static void reads_as(const char *text, const char *expected) {
    struct reading reading = read_text(text);
    char *printed = ra_function_text(reading.function);
    size_t length = strlen(printed);
    cr_expect_str_eq(printed + length - ra_min(length, strlen(expected)), expected, "from:\n%s\ngot:\n%s", text,
                     printed);
    free(printed);
    reading_free(&reading);
}

static void is_refused(const char *text, uint32_t line, const char *words) {
    struct reading reading = try_reading(text, strlen(text));
    cr_expect_eq(reading.status, RA_BAD_INPUT, "accepted:\n%s", text);
    cr_expect_eq(reading.error.line, line, "line %u for:\n%s", reading.error.line, text);
    cr_expect(strstr(reading.error.message, words), "\"%s\" for:\n%s", reading.error.message, text);
    reading_free(&reading);
}

Test(reader, gives_each_operand_its_role) {
    struct reading reading = read_text("b0:\n early %7[4:8], tied(1) [3] = op maybe r0, undef, -5, @x clobbers r1"
                                       " -> b0 overwrites(r2)");
    const struct ra_operand *operands = reading.function->operands.at;
    static const uint8_t kinds[] = {RA_OPERAND_DEF,     RA_OPERAND_DEF,       RA_OPERAND_USE,
                                    RA_OPERAND_UNDEF,   RA_OPERAND_IMMEDIATE, RA_OPERAND_SYMBOL,
                                    RA_OPERAND_CLOBBER, RA_OPERAND_TARGET,    RA_OPERAND_OVERWRITE};
    cr_assert_eq(reading.function->operands.count, sizeof kinds);
    for (size_t i = 0; i < sizeof kinds; i++)
        cr_expect_eq(operands[i].kind, kinds[i]);
    cr_expect(operands[0].flags == RA_OPERAND_EARLY && operands[0].place.offset == 4 && operands[0].place.size == 4);
    cr_expect(operands[1].flags == RA_OPERAND_TIED && operands[1].link == 1);
    cr_expect_eq(ra_place_kind(operands[1].place), RA_PLACE_SLOT);
    cr_expect_eq(operands[2].flags, RA_OPERAND_DOUBTFUL);
    cr_expect_eq(operands[4].immediate, -5);
    cr_expect_eq(reading.function->ops.at[0].tag, 2);
    reading_free(&reading);
}

Test(reader, takes_op_modifiers_anywhere_before_the_name) {
    static const char expected[] = "pure commutative tied %1 = add %2, %3\n  ret\n";
    reads_as("pure commutative tied %1 = add %2, %3\nret", expected);
    reads_as("tied commutative pure %1 = add %2, %3\nret", expected);
    reads_as("tied %1 = commutative pure add %2, %3\nret", expected);
    reads_as("commutative cmp %2, %3", "  commutative cmp %2, %3\n");
}

Test(reader, lets_an_op_be_named_like_a_modifier) {
    reads_as("%1 = zext %0\n%2 = pure %1\nfresh %2", "%1 = \"zext\" %0\n  %2 = \"pure\" %1\n  \"fresh\" %2\n");
}

Test(reader, tells_labels_from_classes) {
    reads_as("e: r0:r0 = a\nr0: %1:r0 = phi e:%0:r0\n1 : ret",
             "r0:\n  %1:r0 = phi e:%0:r0\n  jump -> \"1\"\n\"1\":\n  ret\n");
    reads_as(".LBB0_1:\njump -> .LBB0_1", "\".LBB0_1\":\n  jump -> \".LBB0_1\"\n");
}

Test(reader, reads_numbers) {
    reads_as("op 0x10, -0X10, +7, 010, 18446744073709551615, -9223372036854775808, 1.5e-3",
             "op 16, -16, 7, 10, -1, -9223372036854775808, @\"1.5e-3\"\n");
    is_refused("op 18446744073709551616", 1, "64 bits");
    is_refused("op -9223372036854775809", 1, "64 bits");
    is_refused("op 12ab", 1, "a number");
    is_refused("op r0, #4", 1, "#4");
    is_refused("op #4", 1, "without '#'");
}

Test(reader, falls_through_only_where_no_op_can_end_the_function) {
    reads_as("a:\nb:\nret", "a:\n  jump -> b\nb:\n  ret\n");
    reads_as("a:\nr0 = load\nr1 = copy r0\nb:\nret", "r1 = copy r0\n  jump -> b\nb:\n  ret\n");
    reads_as("a:\nguard -> a\nr1 = copy r0\nb:\nret", "r1 = copy r0\n  jump -> b\nb:\n  ret\n");
    reads_as("a:\ntrap\nb:\nret", "a:\n  trap\nb:\n  ret\n");
    reads_as("a:\nbranch -> a\nb:\nret", "a:\n  branch -> a\nb:\n  ret\n");
    reads_as("a:\nnoreturn r0 = call\nb:\nret", "a:\n  r0 = call\n  .stop\nb:\n  ret\n");
    reads_as("a:\n.stop\nb:\nret", "a:\n  .stop\nb:\n  ret\n");
}

Test(reader, refuses_to_guess_that_the_code_after_a_store_is_unreachable) {
    is_refused("a:\nstore r0\nb:\nret r5", 2, "'store' may end the function or fall through");
    is_refused("a:\nstore r0\nloop:\nbranch r0 -> loop, b\nb:\nret", 2, "add a `jump`");
    reads_as("a:\nRET64\nb:\nret", "a:\n  RET64\nb:\n  ret\n");
    reads_as("a:\nnoreturn ud2\nb:\nret", "a:\n  noreturn ud2\nb:\n  ret\n");
    reads_as("a:\nreturns bx\nb:\nret", "a:\n  returns bx\nb:\n  ret\n");
    reads_as("a:\nbranch -> b, c\nb:\nud2\nc:\nret", "b:\n  noreturn ud2\nc:\n  ret\n");
    reads_as("a:\nret\nb:\nud2\nc:\nret", "b:\n  noreturn ud2\nc:\n  ret\n");
}

Test(reader, marks_returns_where_registers_are_callee_saved) {
    struct reading reading =
        read_text("a:\nstore\nret\nb:\nnoreturn trap\nc:\nreturns ret_if\nr0 = tail_call\n.callee_saved r4, r4");
    static const bool returns[] = {false, true, false, true, true};
    for (size_t i = 0; i < sizeof returns; i++)
        cr_expect_eq((reading.function->ops.at[i].flags & RA_OP_RETURNS) != 0, returns[i], "op %zu", i);
    cr_expect_eq(reading.function->preserved.count, 1);
    reading_free(&reading);
}

Test(reader, applies_declarations_wherever_they_stand) {
    reads_as(".class low = eax\neax:low = op\nret\n.register rax 8\n.register eax = rax[0:4]\n.endian big",
             ".endian big\n.register rax 8\n.register eax = rax[0:4]\n.class low = eax\n.function unnamed\n"
             "entry:\n  eax:low = op\n  ret\n");
}

Test(reader, reads_a_file_however_it_was_saved) {
    static const char expected[] = ".function f\nb0:\n  tied r0 = add r0, 1 clobbers r1\n  jump -> b0\n";
    reads_as("\xef\xbb\xbf.target generic\r\n.function f\r\nb0:\r\n tied r0 = add r0, 1 clobbers r1\r\n jump -> b0\r\n",
             expected);
    reads_as(".function f\rb0:\r tied r0 = add r0, 1 clobbers r1\r jump -> b0", expected);
    reads_as("# header\n\n.FUNCTION\tf // g\nb0: ; loop\n\tTIED R0=add r0,1,CLOBBERS R1 # x = y\n\nJump->b0  ",
             expected);
}

Test(reader, keeps_registers_that_differ_in_case_apart_only_if_declared_in_quotes) {
    reads_as(".register RAX 8\n.register rax 8\nop Rax, rax", "op RAX, RAX\n");
    reads_as(".register ab 4\n.register \"AB\" 2\nop ab, AB", "op ab, AB\n");
    is_refused(".register ab 4\n.register \"AB\" 2\nop Ab", 3, "letter case");
}

Test(reader, refuses_bad_ops_with_their_line) {
    is_refused("ret\n%1 =\n", 2, "the op's name");
    is_refused("%1 %2 = op", 1, "',' or '='");
    is_refused("op %1 %2", 1, "',' or the end");
    is_refused("op %1,", 1, "an operand");
    is_refused("op %x", 1, "after '%'");
    is_refused("op %1073741824", 1, "1073741823");
    is_refused("op [r0]", 1, "slot");
    is_refused("op r0[4:4]", 1, "no bytes");
    is_refused("op r0[4:12]", 1, "past the end");
    is_refused("op @\"open", 1, "'\"'");
    is_refused("op @\"\\q\"", 1, "escapes");
    is_refused("undef = op", 1, "quotes");
    is_refused("\n\nr0, r1 = copy r2", 3, "one source");
    is_refused("r0 = op\xc2\xa0r1", 1, "no-break space");
    is_refused("op \x01", 1, "0x01");
}

Test(reader, refuses_bad_flow_with_its_line) {
    is_refused("a:\nbranch -> a,\n", 2, "a label");
    is_refused("a:\nop\nbranch -> a, b\n", 3, "no label 'b'");
    is_refused("a:\nret\na:\nret", 3, "already on line 1");
    is_refused("a:\njump -> b\nb:\n%1 = phi b:%0\nret", 4, "no input from 'a'");
    is_refused("a:\n.stop\nret", 3, "label must follow");
}

Test(reader, refuses_bad_directives_with_their_line) {
    is_refused(".target thumb2\nret", 1, "generic");
    is_refused("ret\n.text", 2, ".text");
    is_refused(".function\nret", 1, "name");
    is_refused(".function f\nret\n.function f\nret", 3, "already a function 'f', on line 1");
    is_refused(".function f\n", 1, "needs a block");
    is_refused("ret\n.register a 4\n.register a 8", 3, "differently");
    is_refused("ret\n.register a 0", 2, "from 1 to 4096");
    is_refused("ret\n.class c = %1", 2, "machine register");
    is_refused("ret\n.endian middle", 2, "'big' or 'little'");
    is_refused("ret\n.endian big\n.endian little", 3, "differently");
    is_refused("// nothing\n", 0, "one function");
}

static enum ra_status note_name(void *context, const char *name, const struct ra_function *function) {
    ra_text_printf(context, "%s:%u:%u ", name, function->line, function->ops.count);
    return strcmp(name, "last") == 0 ? RA_IO_ERROR : RA_OK;
}

Test(reader, visits_functions_in_order_until_told_to_stop) {
    static const char text[] = ".function a b<c>\nb0:\nret\n.function last\nb0:\nop\nret\n.function unseen\nret";
    struct reading reading = read_text("ret");
    struct ra_text seen = {};
    cr_expect_eq(ra_read_functions(reading.function, text, strlen(text), nullptr, note_name, &seen, nullptr),
                 RA_IO_ERROR);
    cr_expect_str_eq(ra_text_string(&seen), "a b<c>:1:1 last:4:2 ");
    ra_text_free(&seen);
    reading_free(&reading);
}

Test(reader, reads_or_refuses_a_file_cut_at_any_byte) {
    static const char text[] =
        ".register \"A\\x41\" 4\n.class c = AA[0:2], r0\n.function f\nb0: early %1[0:4]:c, tied(0) [2] = "
        "op maybe r0, -0x1, 1.5e+3, @s clobbers r1 -> b0 overwrites(r2), b0 // end";
    for (size_t length = 0; length < sizeof text; length++) {
        struct reading reading = try_reading(text, length);
        cr_expect(reading.status == RA_OK || (reading.status == RA_BAD_INPUT && length < sizeof text - 1));
        reading_free(&reading);
    }
}
