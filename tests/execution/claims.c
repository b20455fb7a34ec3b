/* How claims are read, assembled and reported, whatever the target. */
#include "tests/execution/support.h"

#include "plugin/execute/execute.h"

#include <signal.h>

Test(claims, an_untracked_register_may_be_read_and_written) {
    EXPECT_ROWS(".target thumb2\n.untracked R12, sp, flags", {"adds r0, r1, ip // ra: defs=r0 uses=r1", ""},
                {"mov r12, r4; mov r4, r1; mov r0, r4; mov r4, r12 // ra: defs=r0 uses=r1", ""},
                {"push {r4} // ra: uses=r4", ""}, {"push {r4} // ra: defs=", "hidden-read r4"},
                {"cmp r0, r1 // ra: uses=r0", "hidden-read r1"}, {"mov r11, r1 // ra: uses=r1", "hidden-write r11"});
}

Test(claims, a_bad_line_spoils_no_other) {
    EXPECT_ROWS(".target thumb2", {"bogus r0 // ra: size=2", "unchecked: it does not assemble"},
                {"itttt eq // ra: size=2", ""}, {"add r0, r1 // ra: defs=r0 uses=r0,r1 size=2", ""},
                {"it eq; bogus // ra: size=4", "unchecked: it does not assemble"},
                {"adds r0, #1 // ra: defs=r0,flags uses=r0 size=2", ""},
                {"nop; .incbin x // ra: size=2", "unchecked: it does not assemble: the directive .incbin"},
                {"nop; .rept 3; nop // ra: size=8", "unchecked: it does not assemble"},
                {"nop; .byte 0 // ra: size=3", "bad-encoding"}, {"cbz r0, done; nop; done: // ra: size=4", ""},
                {"b done; udf #0; done: // ra: size=4", ""}, {"cbz r0, done // ra: size=2", "hidden-read r0"},
                {"beq 1f // ra: uses=flags size=4", ""}, {"beq 1b // ra: size=2", "hidden-read flags"},
                {"cbz r0, 1f; .space 400; 1: // ra: uses=r0", "unchecked: it does not assemble"},
                {"nop; .space 70000 // ra: size=2", "unchecked: its encoding is longer than 64 KiB"},
                {"Empty // ra: bytes= size=0", ""}, {"Empty // ra: defs=r0 bytes=", "unwritten-def r0"});
}

Test(claims, a_guest_that_aborts_the_emulator_costs_one_op) {
    EXPECT_ROWS(".target x86-64", {"mov rax, rbx // ra: uses=rbx", "hidden-write rax"},
                {"FarJumpToRegister // ra: bytes=ffeb", "unchecked: the emulator crashes on it"},
                {"mov [rip + 16], rax // ra: uses=rax", ""}, {"jmp .+23 // ra: defs=", ""},
                {"mov rcx, rbx // ra: uses=rbx", "hidden-write rcx"});
}

Test(claims, a_host_that_ignores_its_children_gets_results) {
    signal(SIGCHLD, SIG_IGN);
    EXPECT_ROWS(".target aarch64", {"mov x0, x1 // ra: uses=x1", "hidden-write x0"});
}

Test(claims, a_finding_has_a_witness) {
    struct ra_report *report = run_claims("Borrow // ra: defs=r0 uses=r1 size=2 bytes=4ff0070b01eb0b00", 1);
    size_t count = 0;
    const struct ra_finding *findings = ra_report_findings(report, &count);
    cr_assert_eq(count, 2);
    cr_expect_str_eq(findings[0].measured, "writes r11");
    cr_expect(has_note(&findings[0], "from r11=0x") && has_note(&findings[0], "it ends with r11=0x7 r0=0x"));
    cr_expect(has_note(&findings[0], "`mov.w r11, #7`, at byte 0"));
    cr_expect_str_eq(findings[1].measured, "estimate 2, encoded 8");
    cr_expect(strstr(findings[1].message, "6 bytes short"));
    ra_report_free(report);
}

Test(claims, a_witness_blames_the_instruction_that_reads) {
    struct ra_report *report = run_claims("mov r0, r1; add r0, r5; lsl r0, r0, #1 // ra: defs=r0 uses=r1 size=12", 1);
    size_t count = 0;
    const struct ra_finding *findings = ra_report_findings(report, &count);
    cr_assert_eq(count, 2);
    cr_expect(has_note(&findings[0], "but from r5=") && has_note(&findings[0], "`add r0, r5`, at byte 2"));
    cr_expect(strstr(findings[1].message, "4 bytes long"));
    ra_report_free(report);
}

Test(claims, a_repeat_is_counted_and_reported_at_each_line) {
    struct ra_report *report = run_claims("mov r0, r1 // ra: uses=r1\nmov r0, r1 // ra: uses=r1\nmov r0, r1\n"
                                          ".untracked r0\nmov r0, r1 // ra: uses=r1\n",
                                          1);
    cr_expect_str_eq(outcome_at(report, 1), "hidden-write r0");
    cr_expect_str_eq(outcome_at(report, 2), "hidden-write r0");
    cr_expect_str_eq(outcome_at(report, 3), "unchecked: it has no claims");
    cr_expect_str_empty(outcome_at(report, 5));
    cr_expect_eq(ra_report_counts(report).ops_checked, 3);
    cr_expect_eq(ra_report_counts(report).ops_unchecked, 1);
    ra_report_free(report);
}

Test(claims, results_do_not_depend_on_the_jobs) {
    struct ra_text text = {};
    ra_text_put(&text, ".target x86-64\n");
    for (unsigned i = 0; i < 300; i++)
        ra_text_printf(&text, "%s; lea r8, [r9 + %u] // ra: defs=r8\n", i % 50 ? "nop" : "rdtsc", i);
    struct ra_report *one = run_claims(text.at, 1), *three = run_claims(text.at, 3);
    size_t count = 0, other_count = 0;
    const struct ra_finding *a = ra_report_findings(one, &count), *b = ra_report_findings(three, &other_count);
    cr_assert_eq(count, 312);
    cr_assert_eq(other_count, count);
    for (size_t i = 0; i < count; i++)
        cr_expect(a[i].site.line == b[i].site.line && strcmp(a[i].notes[0].text, b[i].notes[0].text) == 0);
    ra_report_free(one);
    ra_report_free(three);
    ra_text_free(&text);
}

static void expect_refusal(const char *text, uint32_t line, const char *message) {
    struct ra_report *report = ra_report_new();
    struct ra_error error = {};
    cr_expect_eq(ra_execute_claims(text, strlen(text), nullptr, 1, report, &error), RA_BAD_INPUT);
    cr_expect_eq(error.line, line);
    cr_expect_str_eq(error.message, message);
    ra_report_free(report);
}

Test(claims, an_unknown_name_is_bad_input) {
    expect_refusal(".target aarch64\nnop // ra: defs=x31", 2, "aarch64 has no register 'x31'");
    expect_refusal(".target vax\nnop // ra: size=1", 1, "there is no emulator for the target 'vax'");
}

static const struct ra_emulator *no_emulator(struct ra_error *error) {
    ra_fail(error, RA_IO_ERROR, 0, "no emulator module");
    return nullptr;
}

static const struct ra_assembler *no_assembler(struct ra_error *error) {
    ra_fail(error, RA_IO_ERROR, 0, "no assembler module");
    return nullptr;
}

/* Line 1 has bytes, and line 2 only text. */
static struct ra_report *run_with(struct ra_equipment equipment) {
    static const char text[] = "Move // ra: uses=r1 size=4 bytes=0846\nmov r0, r1 // ra: uses=r1 size=4\n";
    struct ra_report *report = ra_report_new();
    struct ra_dump dump = {};
    bool checked[] = {true, true};
    cr_assert_eq(ra_dump_read(&dump, text, strlen(text), nullptr, nullptr), RA_OK);
    struct ra_execution *execution = ra_execution_new(&equipment, nullptr, "thumb2");
    for (uint32_t i = 0; i < 2; i++)
        cr_assert_eq(
            ra_execution_add_claims(execution, &dump, &dump.ops.at[i], &(struct ra_site){.line = i + 1}, i, nullptr),
            RA_OK);
    cr_assert_eq(ra_execution_finish(execution, 1, report, checked, nullptr), RA_OK);
    cr_expect_not(checked[1]);
    ra_execution_free(execution);
    ra_dump_free(&dump);
    return report;
}

Test(modules, without_the_emulator_sizes_are_still_checked) {
    struct ra_report *report = run_with((struct ra_equipment){no_emulator, ra_installed_equipment.assembler});
    cr_expect_str_eq(outcome_at(report, 1), "size-mismatch, unchecked: no emulator module");
    cr_expect_str_eq(outcome_at(report, 2), "size-mismatch, unchecked: no emulator module");
    ra_report_free(report);
}

Test(modules, without_the_assembler_a_witness_shows_bytes) {
    struct ra_report *report = run_with((struct ra_equipment){ra_installed_equipment.emulator, no_assembler});
    cr_expect_str_eq(outcome_at(report, 1), "hidden-write r0, size-mismatch");
    cr_expect_str_eq(outcome_at(report, 2), "unchecked: no assembler module");
    size_t count = 0;
    cr_expect(has_note(ra_report_findings(report, &count), "bytes 08 46"));
    ra_report_free(report);
}
