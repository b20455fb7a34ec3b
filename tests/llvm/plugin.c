/* The plugin in a real llc: what it proves, and its options. */
#include "tests/llvm/tools.h"

#include <string.h>

LLVM_SUITE(plugin);

#define FAULT "$CORRUPTED -corrupt-after=machine-cp -corrupt=read-def -corrupt-at=SUB64rr pressure.ll"
#define PROVED "0 findings"

static void expect_proved_and_unchanged(const char *flags) {
    const struct outcome *outcome = expect_run(
        0, PROVED,
        "$LLC -racheck-strict -racheck-stats -filetype=obj %s && $BIN/llc -mtriple=x86_64 -filetype=obj %s -o plain && "
        "cmp out plain",
        flags, flags);
    cr_expect(strstr(outcome->err, "ran: sentinel, allocation"), "%s", outcome->err);
}

Test(plugin, proves_each_target_and_allocator_without_changing_the_object) {
    static const char *const triples[] = {"x86_64", "aarch64", "thumbv7em", "riscv64"};
    static const char *const ways[] = {"-O0", "-O2", "-regalloc=basic", "-regalloc=pbqp"};
    for (size_t i = 0; i < 16; i++) {
        char *flags = formatted("-mtriple=%s %s pressure.ll", triples[i / 4], ways[i % 4]);
        expect_proved_and_unchanged(flags);
        free(flags);
    }
}

Test(plugin, proves_other_targets_by_the_generic_hooks) {
    expect_proved_and_unchanged("-mtriple=powerpc64le pressure.ll");
    expect_proved_and_unchanged("-mtriple=powerpc64le branch.ll");
    expect_proved_and_unchanged("-mtriple=mips pressure.ll");
    expect_proved_and_unchanged("-mtriple=i686 pressure.ll");
}

Test(plugin, proves_code_that_unwinds) {
    put_file("unwind.ll", "declare void @use(i64)\n"
                          "declare i32 @__gxx_personality_v0(...)\n"
                          "define i64 @f(i64 %a, i64 %b) personality ptr @__gxx_personality_v0 {\n"
                          "  invoke void @use(i64 %a) to label %more unwind label %pad\n"
                          "more:\n"
                          "  invoke void @use(i64 %b) to label %done unwind label %pad\n"
                          "done:\n"
                          "  ret i64 %a\n"
                          "pad:\n"
                          "  %last = phi i64 [%a, %0], [%b, %more]\n"
                          "  %thrown = landingpad {ptr, i32} cleanup\n"
                          "  call void @use(i64 %last)\n"
                          "  resume {ptr, i32} %thrown\n"
                          "}\n");
    expect_proved_and_unchanged("-mtriple=x86_64-linux-gnu unwind.ll");
    expect_proved_and_unchanged("-mtriple=x86_64-linux-gnu -O0 unwind.ll");
    expect_proved_and_unchanged("-mtriple=aarch64-linux-gnu unwind.ll");
}

Test(plugin, a_lane_that_had_no_value_before_coalescing_may_be_lost) {
    put_file("lanes.ll", "define void @pick(ptr %from, ptr %to) {\n"
                         "  %row = load <5 x half>, ptr %from, align 4\n"
                         "  %x = shufflevector <5 x half> %row, <5 x half> poison, <2 x i32> <i32 0, i32 3>\n"
                         "  %y = shufflevector <5 x half> %row, <5 x half> poison, <2 x i32> <i32 1, i32 0>\n"
                         "  %d = fsub <2 x half> %x, %y\n"
                         "  %e = fmul <2 x half> %d, %y\n"
                         "  store <2 x half> %e, ptr %to\n"
                         "  ret void\n"
                         "}\n");
#define LANES "-mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp lanes.ll"
    expect_proved_and_unchanged(LANES);
    expect_run(1, "[wrong-value]", "$CORRUPTED -corrupt-after=virtregrewriter -corrupt=erase -corrupt-at=VINSH " LANES);
    /* A pair of files cannot tell, but for the lane that was written on its own. */
    expect_run(3, "a lane was lost",
               "$BIN/llc -stop-before=greedy -o before.mir " LANES
               " && $BIN/llc -stop-after=virtregrewriter -o after.mir " LANES " && racheck alloc before.mir after.mir");
    expect_run(1, "[wrong-value]", "sed /VINSH/d after.mir >bad.mir && racheck alloc before.mir bad.mir");
}

Test(plugin, is_silent_when_all_is_well) {
    cr_expect_str_empty(expect_run(0, "", "$LLC pressure.ll")->err);
}

Test(plugin, the_summary_names_what_lies_outside) {
    expect_run(0, "PHI elimination, two-address lowering, scheduling, frame lowering", "$LLC -racheck-stats extend.ll");
}

Test(plugin, a_finding_prints_mir_and_can_be_only_a_warning) {
    expect_run(1, "error: pressure.ll: racheck: 'renamable $", FAULT);
    expect_run(0, "warning: pressure.ll: racheck: ", FAULT " -racheck-warn");
}

Test(plugin, an_unchecked_function_fails_only_when_strict) {
    expect_run(0, "warning: extend.ll: racheck: unchecked function `extend`",
               "$LLC -stop-after=finalize-isel extend.ll");
    expect_run(1, "error: extend.ll: racheck: unchecked", "$LLC -racheck-strict -stop-after=finalize-isel extend.ll");
}

Test(plugin, each_module_appends_a_line_to_the_report) {
    expect_run(1, "", "$LLC -racheck-report=r.json extend.ll && " FAULT " -racheck-report=r.json");
    expect_run(0, "2", "wc -l <r.json");
    expect_run(1, "2 functions checked", "racheck summary r.json");
    expect_run(0, "machine-cp", "tail -n 1 r.json");
}

Test(plugin, a_report_that_cannot_be_written_fails_the_compile) {
    expect_run(1, "missing/r.json", "$LLC -racheck-warn -racheck-report=missing/r.json extend.ll");
}

Test(plugin, a_saved_pair_replays) {
    expect_run(1, "to replay: racheck alloc saved/f.machine-cp.", FAULT " -racheck-dump=saved");
    expect_run(1, "[wrong-value]", "racheck alloc saved/*.before.ops saved/*.after.ops");
    expect_run(1, "to replay: racheck alloc new/folder/f.", FAULT " -racheck-dump=new/folder");
    expect_run(1, "not saved in extend.ll/folder", FAULT " -racheck-dump=extend.ll/folder");
    expect_run(0, "", "$LLC -racheck-dump=unused pressure.ll && test ! -e unused");
}

Test(plugin, known_gaps_accept_a_finding_until_it_changes_or_goes) {
    expect_run(0, "", FAULT " -racheck-gaps=known.gaps -racheck-write-gaps");
    expect_run(0, "", "$LLC -racheck-gaps=known.gaps -racheck-write-gaps extend.ll");
    expect_run(1, "needs -racheck-gaps", "$LLC -racheck-write-gaps extend.ll");
    expect_run(0, "1 known gap", FAULT " -racheck-gaps=known.gaps -racheck-stats");
    expect_run(1, "[gap-stale]", "$LLC -racheck-gaps=known.gaps pressure.ll");
    expect_run(1, "error", FAULT " -corrupt-skip=1 -racheck-gaps=known.gaps");
    expect_run(0, "", "$LLC -racheck-gaps=known.gaps extend.ll");
    expect_run(1, "missing.gaps", "$LLC -racheck-gaps=missing.gaps extend.ll");
}
