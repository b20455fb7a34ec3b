/* Faults put into each stage of a real llc. */
#include "tests/llvm/tools.h"

#include <string.h>

LLVM_SUITE(stages);

static void expect_caught(const char *flags, const char *after, const char *blamed, const char *rule) {
    char *naming = formatted("after the pass `%s`", blamed);
    const struct outcome *outcome = expect_run(1, naming, "$CORRUPTED -corrupt-after=%s %s", after, flags);
    cr_expect(strstr(outcome->err, rule), "%s: no %s in:\n%s", flags, rule, outcome->err);
    free(naming);
}

Test(stages, a_wrong_operand_is_blamed_on_its_stage) {
    static const char *const passes[][2] = {{"register-coalescer", "register-coalescer"},
                                            {"rename-independent-subregs", "rename-independent-subregs"},
                                            {"virtregrewriter", "greedy"},
                                            {"stack-slot-coloring", "stack-slot-coloring"},
                                            {"machine-cp", "machine-cp"},
                                            {"machinelicm", "machinelicm"}};
    for (size_t i = 0; i < sizeof passes / sizeof passes[0]; i++)
        expect_caught("-corrupt=read-def -corrupt-at=SUB64rr pressure.ll", passes[i][0], passes[i][1], "[wrong-value]");
}

#define LOST_SPILL "-corrupt=erase -corrupt-in-slot pressure.ll -corrupt-at="

Test(stages, each_allocator_is_named) {
    expect_caught(LOST_SPILL "MOV64mr -regalloc=basic", "virtregrewriter", "regallocbasic", "[wrong-value]");
    expect_caught(LOST_SPILL "MOV64mr -regalloc=pbqp", "virtregrewriter", "pbqp", "[wrong-value]");
    expect_caught(LOST_SPILL "MOV64mr -O0", "regallocfast", "regallocfast", "[wrong-value]");
}

Test(stages, a_lost_spill_is_found_on_each_target) {
    static const char *const flags[] = {LOST_SPILL "STRXui -mtriple=aarch64", LOST_SPILL "t2STRi12 -mtriple=thumbv7em",
                                        LOST_SPILL "STD -mtriple=powerpc64le"};
    for (size_t i = 0; i < 2; i++)
        expect_caught(flags[i], "virtregrewriter", "greedy", "[wrong-value]");
    expect_caught(LOST_SPILL "SD -mtriple=riscv64", "stack-slot-coloring", "stack-slot-coloring", "[wrong-value]");
    /* On other targets an unknown pass may have rules of its own. */
    expect_run(0, "the pass corrupt-code changes code", "$CORRUPTED -corrupt-after=virtregrewriter %s", flags[2]);
}

Test(stages, a_lost_zero_extension_is_found) {
    static const char flags[] = "-corrupt=become -corrupt-at=MOV32rr -corrupt-with=COPY extend.ll";
    expect_caught(flags, "register-coalescer", "register-coalescer", "[wrong-value]");
    expect_caught(flags, "virtregrewriter", "greedy", "[wrong-value]");
    expect_caught("-corrupt=erase -corrupt-at=MOV32rr extend.ll", "machine-cp", "machine-cp", "[wrong-value]");
}

Test(stages, flags_lost_to_rematerialisation_are_found) {
    expect_caught("-corrupt=precede -corrupt-at=JCC_1 -corrupt-with=MOV32r0 branch.ll", "virtregrewriter", "greedy",
                  "$eflags");
}

Test(stages, faults_of_slots_are_found) {
    static const char pass[] = "stack-slot-coloring";
    expect_caught("-corrupt=other-slot -corrupt-in-slot -corrupt-at=SUB64rm pressure.ll", pass, pass, "[wrong-value]");
    expect_caught("-corrupt=shrink-slot -corrupt-in-slot -corrupt-at=MOV64mr pressure.ll", pass, pass,
                  "[broken-constraint]");
    expect_caught("-corrupt=become -corrupt-in-slot -corrupt-at=MOV64mr -corrupt-with=MOV32mr pressure.ll", pass, pass,
                  "[wrong-value]");
}

Test(stages, a_lost_store_is_changed_code) {
    expect_caught("-corrupt=erase -corrupt-at=CALL64pcrel32 extend.ll", "machinelicm", "machinelicm", "[changed-code]");
}

Test(stages, flags_that_contradict_the_descriptor_are_found) {
    static const char *const edits[][2] = {
        {"flip-role -corrupt-at=MOV64rm", "[role-drift]"},
        {"untie -corrupt-at=SUB64rr", "[spurious-decline]"},
        {"drop-implicit -corrupt-at=SUB64rr", "$eflags"},
    };
    for (size_t i = 0; i < sizeof edits / sizeof edits[0]; i++)
        expect_run(1, edits[i][1],
                   "$CORRUPTED -corrupt-after=machinelicm -stop-after=machinelicm -corrupt=%s pressure.ll",
                   edits[i][0]);
}

Test(stages, a_pipeline_that_stops_early_is_checked_as_far_as_it_goes) {
    expect_caught(LOST_SPILL "MOV64mr -stop-after=virtregrewriter", "virtregrewriter", "greedy", "[wrong-value]");
    expect_run(0, "no stage of register allocation", "$LLC -stop-after=finalize-isel pressure.ll");
}

Test(stages, a_pipeline_that_starts_late_is_checked) {
    expect_run(0, "", "$BIN/llc -mtriple=x86_64 -stop-before=greedy pressure.ll -o p.mir");
    expect_caught("-corrupt=erase -corrupt-in-slot -corrupt-at=MOV64mr -start-before=greedy p.mir", "virtregrewriter",
                  "greedy", "[wrong-value]");
    expect_run(0, "1 function checked, 0 unchecked",
               "$LLC -racheck-stats -run-pass=racheck,greedy,virtregrewriter,racheck p.mir");
}
