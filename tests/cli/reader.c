/* The line layer and the dump reader, in memory. */
#include "ra/dump/dump.h"
#include "ra/dump/lines.h"
#include "ra/text.h"

#include <criterion/criterion.h>

static struct ra_dump dump;
static struct ra_error error;
static struct ra_text outline;

static void clean_up(void) {
    ra_dump_free(&dump);
    ra_text_free(&outline);
}

TestSuite(reader, .fini = clean_up);

static enum ra_status read_bytes(const char *text, size_t size) {
    ra_dump_free(&dump);
    return ra_dump_read(&dump, text, size, "@", &error);
}

/* `name{op|op}` for each function, with `?` before an op that is unreadable. */
static void expect_outline(const char *text, const char *expected) {
    cr_assert_eq(read_bytes(text, strlen(text)), RA_OK, "%s", error.message);
    ra_text_clear(&outline);
    for (uint32_t f = 0; f < dump.functions.count; f++) {
        const struct ra_dump_function *function = &dump.functions.at[f];
        ra_text_printf(&outline, "%s{", function->name ? function->name : "");
        for (uint32_t i = 0; i < function->ops.count; i++) {
            const struct ra_dump_op *op = &dump.ops.at[function->ops.first + i];
            ra_text_printf(&outline, "%s%s%s", i ? "|" : "", op->unreadable ? "?" : "", ra_dump_text(&dump, op).at);
        }
        ra_text_put(&outline, "}");
    }
    cr_expect_str_eq(ra_text_string(&outline), expected, "%s\ngave %s", text, ra_text_string(&outline));
}

static void expect_refusal(const char *text, uint32_t line, const char *words) {
    cr_assert_eq(read_bytes(text, strlen(text)), RA_BAD_INPUT, "%.200s", text);
    cr_expect(error.line == line && strstr(error.message, words), "%.200s\ngave %u: %s", text, error.line,
              error.message);
}

static const char *listed(struct ra_range range) {
    ra_text_clear(&outline);
    for (uint32_t i = 0; i < range.count; i++)
        ra_text_printf(&outline, "%s%s", i ? " " : "", ra_dump_register(&dump, range, i));
    return ra_text_string(&outline);
}

Test(reader, takes_every_line_end_and_a_byte_order_mark) {
    expect_outline("\xef\xbb\xbfone\r\ntwo\rthree\n\r\nfour", "{one|two|three|four}");
    cr_expect_eq(dump.ops.at[3].line, 5);
}

Test(reader, refuses_what_is_no_text_by_name) {
    expect_refusal("\xff\xfen", 1, "UTF-16");
    expect_refusal("\177ELF", 1, "objdump");
    cr_expect(read_bytes("n\0o\0p\0", 6) == RA_BAD_INPUT && strstr(error.message, "UTF-16"));
    cr_expect(read_bytes("nop\nnop\n\0", 9) == RA_BAD_INPUT && strstr(error.message, "binary") && error.line == 3);
}

Test(reader, takes_the_nul_that_clang_echoes_in_a_comment) {
    static const char text[] = ".byte 0 @ \0\nnop @ \0";
    cr_expect(read_bytes(text, sizeof text - 1) == RA_OK && dump.ops.count == 1);
    cr_expect_eq(read_bytes("@ \0\0", 4), RA_BAD_INPUT);
}

Test(reader, holds_lines_and_ops_to_their_limits) {
    size_t size = RA_MAX_LINE_LENGTH + 6;
    char *text = calloc(size + 1, 1);
    memset(text, '/', size);
    text[3] = '\n';
    expect_refusal(text, 2, "line is longer");
    text[size - 2] = '\n';
    text[size - 1] = '\0';
    expect_outline(text, "");
    memset(text, 'x', RA_MAX_OP_LENGTH + 1);
    text[RA_MAX_OP_LENGTH + 1] = '\0';
    expect_refusal(text, 1, "op is longer");
    free(text);
}

Test(reader, gives_equal_texts_one_id) {
    expect_outline("nop\n a: nop @ again\nbx lr", "{nop|nop|bx lr}");
    cr_expect_eq(dump.texts.entries.count, 2);
}

Test(reader, reads_a_repeated_line_afresh_where_its_meaning_has_changed) {
    expect_outline("a\n/*\na\n*/\n.macro a\na\n.endm\na", "{a|?a}");
    expect_outline("a\n.rept 2\na\n.endr", "{a|?.rept 2}");
    expect_outline("a; b // ra:\na; b", "{a; b|a|b}");
}

Test(reader, splits_statements_and_comments) {
    expect_outline("a; b ; ;c // d; e\n#APP\n# 1 \"f\"\ng @ h; i", "{a|b|c|g}");
    expect_outline("add r0, /* x; */ r1 /* y\n z\n */ nop; /**/ yield", "{add r0, r1|nop|yield}");
    expect_outline(".ascii \"a;b @ \\\" /* // ra: c\"; mov r0, #';'; mov r1, #'@'", "{mov r0, #';'|mov r1, #'@'}");
    expect_outline("mov r0, #8/2", "{mov r0, #8/2}");
    expect_refusal("nop\nnop /* open\nnop", 2, "never closed");
}

Test(reader, finds_where_functions_begin_and_end) {
    expect_outline(".type f, %function\nf: a\ninner: b\n.size f, .-f\n.thumb_func\ng:\nc", "f{a|b}g{c}");
    expect_outline("start: a\nloop: b\n.globl x, y\ny: c", "start{a|b}y{c}");
    expect_outline(".function operator()\nb0: a\n.function empty\n.FUNCTION g\nb", "operator(){a}g{b}");
    expect_outline(".data\ntable: .word 1\n.text\n.Lbegin:\nf: a", "f{a}");
    expect_outline("Op::Add { rd: R0 }\nmovw r0, #:lower16:x", "{Op::Add { rd: R0 }|movw r0, #:lower16:x}");
}

Test(reader, keeps_labels_and_data_in_their_place) {
    expect_outline(
        "f: tbb [pc, r0]\n.L1: .byte 1, 2\n1: 2: nop\n.pushsection .rodata\n.L2: .word 3\n.popsection\n.word 4",
        "f{tbb [pc, r0]|nop}");
    cr_assert(dump.labels.count == 4 && dump.data.count == 2);
    cr_expect(dump.labels.at[1].next_op == 1 && dump.labels.at[1].next_datum == 0);
    cr_expect(ra_view_is(dump.labels.at[3].name, "2") && dump.labels.at[3].next_datum == 1);
    cr_expect(ra_view_is(dump.data.at[0].text, ".byte 1, 2") && dump.data.at[1].next_op == 2);
}

Test(reader, tells_assignments_from_ops) {
    expect_outline(".text\nalias = f\n.L1 = 4\nnop", "{nop}");
    expect_outline("r0 = r1", "{r0 = r1}");
}

Test(reader, never_skips_what_could_hide_an_op) {
    expect_outline(".macro Push a\n.macro inner\n.endm\nx: str \\a\n.endm\nPUSH r0\npop r0", "{?PUSH r0|pop r0}");
    expect_outline(".rept 2\n.irp r,1\na\n.endr\nb\n.endr\nc", "{?.rept 2|c}");
    expect_outline(".if X\na\n.else\nb\n.endif", "{?.if X|a|b}");
    expect_outline(".include \"a\"\n#define A\nacc .req r0\n.frobnicate\n.inst 0xdeff",
                   "{?.include \"a\"|?#define A|?acc .req r0|?.frobnicate|.inst 0xdeff}");
    expect_refusal("nop\n.macro m\nnop", 2, ".endm");
    expect_refusal("nop\n.endr", 2, "closes nothing");
}

Test(reader, marks_arm_code) {
    expect_outline(".code 32\na\n.thumb\nb\n.arm\nc", "{a|b|c}");
    cr_expect(dump.ops.at[0].is_a32 && !dump.ops.at[1].is_a32 && dump.ops.at[2].is_a32);
}

Test(reader, reads_one_target_before_the_ops) {
    const char *text = "// about\n/* more\n*/\n.untracked sp\n  .TARGET X86-64 // why\nnop";
    expect_outline(text, "{nop}");
    cr_expect_str_eq(dump.target, "x86-64");
    cr_expect(ra_view_is(ra_dump_peek_target(text, strlen(text)), "x86-64"));
    expect_refusal("nop\n.target thumb2", 2, "before the first op");
    expect_refusal(".target a\n.target b", 2, "one target");
    expect_refusal(".target", 1, "one name");
    expect_refusal(".traget thumb2", 1, "did you mean `.target`");
}

#define GNU_HEADER "In archive a.a:\n\nm.o:     file format elf32-littlearm\n\nDisassembly of section .text:\n\n"
#define LLVM_HEADER "\na.a(m.o):\tfile format elf32-littlearm\n\nDisassembly of section .text:\n\n"

Test(reader, reads_addresses_bytes_and_relocations) {
    expect_outline(GNU_HEADER "00000010 <f>:\n  10:\tf7ff fffe \tbl\t0 <g@plt>\n\t\t\t10: R_ARM_THM_CALL\tg\n"
                              "  14:\t4b01      \tldr\tr3, [pc, #4]\t; (1c <f+0xc>)\n\t...\n"
                              "  1c:\t00000000 \t.word\t0x00000000\t1c: R_ARM_ABS32\t.data\n",
                   "f{bl\t0 <g@plt>|ldr\tr3, [pc, #4]}");
    const struct ra_dump_op *call = &dump.ops.at[0];
    cr_expect(call->address == 0x10 && call->bytes.count == 4 && !call->is_a32);
    cr_expect_arr_eq(&dump.bytes.at[call->bytes.first], "\xff\xf7\xfe\xff", 4);
    cr_expect_str_eq(call->relocation, "g");
    cr_expect_str_eq(dump.functions.at[0].member, "m.o");
    cr_assert_eq(dump.data.count, 1);
    cr_expect(dump.data.at[0].address == 0x1c && strcmp(dump.data.at[0].relocation, ".data") == 0);
}

Test(reader, passes_over_interleaved_source) {
    expect_outline(GNU_HEADER "00000000 <A<int>::operator<(B)>:\nf():\n/a.c:3\ndead: /* open\n1:\tldr r0, [r1]\n"
                              "   0:\t4770      \tbx\tlr\n",
                   "A<int>::operator<(B){bx\tlr}");
    expect_outline(LLVM_HEADER
                   "00000000 <f>:\n; /a.c:3\n;   0: 4770 nop\n       0: d000         \tbeq\t0x4 <f+0x4> @ imm = #0\n",
                   "f{beq\t0x4 <f+0x4>}");
}

Test(reader, reads_other_layouts_of_a_disassembly) {
    expect_outline(GNU_HEADER "00000000 <f>:\n   0:\tadd\tr0, r1\n   2:\tfadd\ts0\n", "f{add\tr0, r1|fadd\ts0}");
    expect_outline(GNU_HEADER "00000000 <f>:\n   0:\t| \\->X bf00      \tnop\n", "f{nop}");
    expect_outline(GNU_HEADER "00000000 <f> nop\n00000002 <f+0x2> b.n\t00000000 <f>\n", "f{nop|b.n\t00000000 <f>}");
    expect_outline(" 80001c4:  b508   push {r3, lr}\n 80001c6:  bf00   nop\n", "{push {r3, lr}|nop}");
    expect_outline(
        GNU_HEADER
        "00000000 <table>:\n   0:\t64636261 00000000     abcd....\n00000008 <f>:\n   8:\te12fff1e \tbx\tlr\n",
        "f{bx\tlr}");
    cr_expect(dump.ops.at[0].is_a32);
    expect_refusal(GNU_HEADER "<f>:\n\tnop\n", 7, "no addresses");
}

Test(reader, drops_colours_and_no_break_spaces) {
    expect_outline("\xc2\xa0mov\xc2\xa0r0", "{mov r0}");
    expect_outline(GNU_HEADER "00000000 <f>:\n   0:\t4770      \t\033[33mbx\t\033[0m\033[38;5;27mlr\033[0m\n",
                   "f{bx\tlr}");
    expect_outline("a\033[2J\033[", "{a\033[2J\033[}");
}

Test(reader, keeps_what_a_disassembly_does_not_explain) {
    expect_outline(GNU_HEADER
                   "00000000 <f>:\n   0:\tb6ff      \t\t\t@ <UNDEFINED> instruction: 0xb6ff\nadded by hand\n",
                   "f{?@ <UNDEFINED> instruction: 0xb6ff|?added by hand}");
    expect_outline(LLVM_HEADER "00000000 <f>:\nadded by hand\n       0: b6ff         \t<unknown>\n",
                   "f{?added by hand|?<unknown>}");
}

Test(reader, reads_claims_as_people_type_them) {
    expect_outline(
        ".untracked r12, sp\nA { x: \"@;\" } //RA: Defs= uses = R1, r2,r1 clobbers=d8-d10 size=0x10 bytes=88 aB // c\n"
        ".untracked SP, flags\nl: b l2 // ra:\n// off // ra: defs=r0\n@ off // ra: defs=r0",
        "{A { x: \"@;\" }|b l2}");
    const struct ra_dump_claims *claims = &dump.claims.at[0];
    cr_expect_str_eq(listed(claims->effect.defs), "");
    cr_expect_str_eq(listed(claims->effect.uses), "R1 r2 R1");
    cr_expect_str_eq(listed(claims->effect.clobbers), "d8 d9 d10");
    cr_expect_str_eq(listed(claims->untracked), "r12 sp");
    cr_expect_str_eq(listed(claims[1].untracked), "flags r12 sp");
    cr_expect(claims->size == 16 && claims->has_bytes && claims[1].size == RA_NONE && !claims[1].has_bytes);
    cr_expect_arr_eq(dump.bytes.at, "\x88\xab", 2);
}

Test(reader, reads_a_size_that_is_only_a_bound) {
    expect_outline("a // ra: uses=r1 size<=8\nb // ra: size=8", "{a|b}");
    cr_expect(dump.claims.at[0].size == 8 && dump.claims.at[0].size_is_bound && !dump.claims.at[1].size_is_bound);
    expect_refusal("a // ra: size<=8 size=4", 1, "twice");
}

Test(reader, leaves_a_claimed_sequence_whole) {
    expect_outline("1: subs r0, #1; bne 1b // ra: defs=r0", "{1: subs r0, #1; bne 1b}");
    expect_outline("spin: b spin // ra:\n1: jmp 1b // ra:\nl: b tail // ra:", "{spin: b spin|1: jmp 1b|b tail}");
}

Test(reader, names_the_typo_in_claims) {
    expect_refusal("nop\nnop // ra: def=r0", 2, "unknown key `def`");
    expect_refusal("nop // ra: defs", 1, "needs `=`");
    expect_refusal("nop // ra: defs=r0 defs=r1", 1, "twice");
    expect_refusal("nop // ra: defs=r0 uses r1", 1, "not one register");
    expect_refusal("nop // ra: defs=r0,,r1", 1, "missing");
    expect_refusal("nop // ra: defs=r3-r1", 1, "upwards");
    expect_refusal("nop // ra: defs=a0-a500,b0-b500", 1, "limit");
    expect_refusal("nop // ra: size=-2", 1, "`size`");
    expect_refusal("nop // ra: size=4294967298", 1, "`size`");
    expect_refusal("nop // ra: bytes=123", 1, "two hex digits");
    expect_refusal("nop // ra: bytes=0xbf00", 1, "memory order");
    expect_refusal("nop\n// ra: defs=r0", 2, "same line");
    expect_refusal("nop @ ra: defs=r0", 1, "`// ra:`");
    expect_refusal("nop // ra defs=r0", 1, "`// ra:`");
}

Test(reader, reads_rewrite_records) {
    expect_outline("op // ra: defs=a uses=a,b rmw=a\n.rewrite defs=a:x uses=a:x, b:y,a:x -> defs=x uses=x,y // note\n"
                   ".rewrite uses=a:y->Declined",
                   "{op}");
    cr_assert_eq(dump.claims.at[0].rewrites.count, 2);
    const struct ra_dump_rewrite *rewrite = dump.rewrites.at;
    cr_expect_str_eq(listed(rewrite->use_map), "a x b y");
    cr_expect_str_eq(listed(rewrite->result.uses), "x y");
    cr_expect(!rewrite->declined && rewrite[1].declined && rewrite[1].line == 3 && !rewrite[1].def_map.count);
}

Test(reader, names_the_typo_in_rewrite_records) {
    expect_refusal("nop\n.rewrite -> declined", 2, "must follow");
    expect_refusal("op // ra:\n.function f\n.rewrite -> declined", 3, "must follow");
    expect_refusal("op // ra:\n.rewrite defs=a:b", 2, "`->`");
    expect_refusal("op // ra:\n.rewrite defs=a -> declined", 2, "pairs");
    expect_refusal("op // ra:\n.rewrite defs=a:b,a:c -> declined", 2, "two registers");
    expect_refusal("op // ra:\n.rewrite defs=a:b -> decline", 2, "`declined`");
    expect_refusal("op // ra:\n.rewirte defs=a:b -> declined", 2, "did you mean `.rewrite`");
}
