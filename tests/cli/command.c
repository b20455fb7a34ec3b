/* The command, as users run it. */
#include "tests/cli/shell.h"

#include <string.h>

static void set_up(void) {
    shell_enter();
    put_file("good.s", "add r0, r1, r2\nbx lr\nadd r0, r1, r2\n");
    put_file("moves.s", "mov r1, r2\nmov r3, r1\nmov r1, r2\n");
    put_file("unknown.s", "nop\nfrobnicate r0\n");
}

TestSuite(command, .init = set_up, .fini = shell_leave);

#define DRIFTING "TOY_FAULT=drift racheck --backend $TOY "

Test(command, exit_statuses) {
    expect_shell("racheck good.s", 0, "3 ops checked, 0 unchecked; ran: sentinel");
    expect_shell(DRIFTING "moves.s unknown.s", 1, "[role-drift]");
    expect_shell("echo 'add r0, [' | racheck good.s -", 2, "<stdin>:1: error: ");
    expect_shell("racheck unknown.s good.s", 3, "unknown.s:2: warning: unchecked op `frobnicate r0`");
}

Test(command, help_and_version) {
    expect_shell("racheck --help 2>/dev/null", 0, "Usage: racheck");
    expect_shell("racheck alloc -h", 0, "Usage: racheck");
    expect_shell("racheck --version", 0, "racheck " RA_VERSION "\n");
}

Test(command, bad_usage_names_the_cause) {
    static const char *const cases[][2] = {
        {"racheck", "needs a file"},
        {"racheck --frob good.s", "unknown option `--frob`"},
        {"racheck good.s --format", "--format needs a value"},
        {"racheck --format xml good.s", "text, json, sarif"},
        {"racheck --jobs 0 good.s", "--jobs takes a number"},
        {"racheck -O4 a.ll", "0, 1, 2, 3"},
        {"racheck alloc good.s", "two files"},
        {"racheck tables good.s", "takes no file"},
        {"racheck tables --print ops", "does not go with"},
        {"racheck tables --backend aarch64", "no built-in tables"},
        {"racheck --backend z80 good.s", "unknown backend `z80`"},
        {"racheck good.s --write-gaps", "needs a file"},
        {"racheck --explain drift", "unknown rule"},
        {"racheck - -", "only once"},
    };
    for (size_t i = 0; i < RA_COUNT_OF(cases); i++)
        cr_expect_str_empty(expect_shell(cases[i][0], 2, cases[i][1])->out);
}

Test(command, a_file_may_have_the_name_of_an_option_or_a_subcommand) {
    expect_shell("cp good.s ./-x; cp good.s tables; racheck ./tables -- -x", 0, "6 ops checked");
}

Test(command, bad_files_are_refused_by_name) {
    expect_shell("racheck missing.s", 2, "missing.s: error: cannot read it: No such file");
    expect_shell("racheck .", 2, "directory");
    expect_shell(": >empty.s; racheck good.s empty.s", 2, "empty.s:1: error: nothing to check");
    expect_shell("racheck $TOY", 2, "binary");
    expect_shell("racheck /dev/zero", 2, "binary");
    expect_shell("truncate -s 2G huge.s; racheck huge.s", 2, "larger than the limit");
    expect_shell("tr '\\0' x </dev/zero | racheck -", 2, "<stdin>:1: error: the line is longer");
    expect_shell("printf '.target generic\\n' | racheck -", 2, "racheck alloc BEFORE AFTER");
    expect_shell("printf '.target aarch64\\nnop\\n' | racheck --backend thumb2 -", 2,
                 ":1: error: the target is aarch64");
}

Test(command, a_repeated_op_gets_its_findings_on_each_line) {
    expect_shell(DRIFTING "moves.s | grep role-drift | cut -d: -f2 | xargs", 0, "1 2 3\n");
}

Test(command, long_text_is_capped_and_json_is_complete) {
    shell("yes 'mov r1, r2' | head -n 80 >many.s");
    expect_shell(DRIFTING "many.s", 1, "30 more findings not shown [role-drift]");
    expect_shell(DRIFTING "--limit 0 many.s | grep -c role-drift", 0, "80");
    expect_shell(DRIFTING "--format json many.s | grep -o '\"role-drift\"' | wc -l", 0, "80");
}

Test(command, a_repeated_unknown_op_does_not_hide_the_others) {
    expect_shell("{ yes frob | head -n 80; echo twiddle; } | racheck -", 3,
                 "<stdin>:81: warning: unchecked op `twiddle`");
}

Test(command, jobs_change_neither_output_nor_order) {
    shell("for i in $(seq 9000); do echo \"add.w r1, r2, #$((i % 256))\"; echo \"b .L$i\"; echo frob$i; done >big.s");
    expect_shell("for files in big.s 'big.s good.s unknown.s big.s'; do\n"
                 "  cmp <(racheck -j1 --format json $files) <(racheck -j3 --format json $files) || exit\n"
                 "done; racheck -j3 big.s",
                 3, "18000 ops checked, 9000 unchecked");
    expect_shell("sed -i '9000s/.*/add r0, [/; 17000s/.*/sub r0, [/' big.s; racheck -j3 big.s", 2, "big.s:9000: error");
    expect_shell("racheck -j3 good.s big.s missing.s", 2, "big.s:9000: error");
}

Test(command, the_digest_does_not_depend_on_the_path) {
    expect_shell(
        "digest() { " DRIFTING "--format json $1 | grep -o '\"digest\": \"[0-9a-f]*'; }\n"
        "[ \"$(digest moves.s)\" = \"$(digest - <moves.s)\" ] && [ \"$(digest moves.s)\" != \"$(digest unknown.s)\" ]",
        0, "");
}

Test(command, a_lost_report_is_no_success) {
    expect_shell("racheck good.s >/dev/full", 2, "No space left");
    expect_shell("racheck --format json good.s >/dev/full", 2, "No space left");
    expect_shell("racheck --help >/dev/full", 2, "No space left");
    expect_shell("racheck good.s >&-", 2, "cannot write");
    expect_shell("mkfifo gate; racheck - <gate | { exec <&-; cat good.s >gate; }; exit ${PIPESTATUS[0]}", 2,
                 "Broken pipe");
}

Test(command, colour_is_for_terminals) {
    cr_expect_null(strchr(shell("racheck unknown.s")->out, '\033'));
    expect_shell("racheck --color always unknown.s", 3, "\033[1;33mwarning: ");
    expect_shell("TERM=xterm script -qec 'racheck unknown.s' /dev/null", 3, "\033[1;33mwarning: ");
    cr_expect_null(strchr(shell("NO_COLOR=1 TERM=xterm script -qec 'racheck unknown.s' /dev/null")->out, '\033'));
}

Test(command, long_work_shows_progress_on_a_terminal) {
    put_file("slow", "{ sleep 1.3; echo nop; } | racheck -j1 - good.s");
    expect_shell("TERM=xterm script -qec 'sh slow' /dev/null", 0, " of 2 files");
}

Test(command, users_text_stays_text) {
    const struct outcome *outcome = shell("printf '.function \\033[2J\\377\\nfrob\\n' >$'\\033.s'\n"
                                          "racheck $'\\033.s'; racheck --print ops $'\\033.s'; racheck $'\\033.t'");
    cr_expect(!strpbrk(outcome->out, "\033\377") && !strpbrk(outcome->err, "\033\377"));
    cr_expect_not_null(strstr(outcome->out, "\\x1b.s:2: warning: unchecked op `frob` in `\\x1b[2J\\xff`"));
}

Test(command, loads_a_backend_module) {
    expect_shell("cp $TOY .; racheck --backend toy.so moves.s", 0, "3 ops checked");
    expect_shell("racheck tables --backend $TOY", 0, "1 op checked");
    expect_shell(DRIFTING "tables", 1, "[role-drift]");
    expect_shell("printf '.target toy\\nmov r1, r2' | racheck --backend $TOY -", 0, "1 op checked");
}

Test(command, refuses_a_bad_backend_module) {
    expect_shell("TOY_FAULT=version racheck tables --backend $TOY", 2, "version 99");
    expect_shell("TOY_FAULT=null racheck tables --backend $TOY", 2, "returned NULL");
    expect_shell("racheck tables --backend missing.so", 2, "no such file");
    expect_shell("racheck tables --backend ./good.s", 2, "cannot load the backend");
    expect_shell("racheck tables --backend " BUILD_LINK "/libracheck.so", 2, "does not export racheck_backend");
    expect_shell("TOY_FAULT=no-op racheck --backend $TOY moves.s", 2, "moves.s:1: error: the backend's `parse`");
    expect_shell("TOY_FAULT=nonsense racheck --backend $TOY moves.s", 2, "moves.s:1: error: ");
}

Test(command, a_crash_in_a_backend_names_the_op) {
    expect_shell("tail -n 2 moves.s | TOY_FAULT=crash racheck --backend $TOY -", 2,
                 "<stdin>:1: error: the backend crashed (SIGSEGV) when given `mov r3, r1`");
    expect_shell("TOY_FAULT=crash racheck tables --backend $TOY", 2, "when given `mov r3, r1`");
    expect_shell("TOY_FAULT=crash racheck --print effects --backend $TOY moves.s", 2,
                 "moves.s:2: error: the backend crashed");
    expect_shell("TOY_FAULT=recursion racheck -j2 --backend $TOY moves.s moves.s", 2,
                 "crashed (SIGSEGV) when given `mov ");
    expect_shell("TOY_FAULT=exit racheck --backend $TOY moves.s", 2, "ended the process when given `mov ");
}

Test(command, known_gaps_are_written_applied_and_go_stale) {
    expect_shell(DRIFTING "--write-gaps known.txt moves.s", 0, "known gaps");
    expect_shell(DRIFTING "--gaps again.txt --write-gaps moves.s && cmp known.txt again.txt", 0, "known gaps");
    expect_shell(DRIFTING "--gaps known.txt -j2 moves.s moves.s", 0, "known gaps");
    expect_shell("racheck --backend $TOY --gaps known.txt moves.s", 1, "[gap-stale]");
    expect_shell("racheck --gaps missing.txt good.s", 2, "missing.txt");
    expect_shell("cp good.s copy.s; racheck --write-gaps good.s copy.s; [ $? = 2 ] && cmp good.s copy.s", 0,
                 "good.s:1: error");
}

Test(command, summary_totals_reports_in_any_order) {
    shell("{ racheck --format json good.s; " DRIFTING
          "--format json moves.s; racheck --format json unknown.s; } >all.json");
    expect_shell("racheck summary all.json", 1, "3 findings; 7 ops checked, 1 unchecked");
    expect_shell("cmp <(racheck summary --format json all.json) <(tac all.json | racheck summary --format json -)", 0,
                 "");
    expect_shell("head -n 1 all.json | racheck summary -", 0, "3 ops checked");
    expect_shell("head -c -9 all.json | racheck summary -", 2, "<stdin>:3: error: ");
    expect_shell("echo '{}' | racheck summary -", 2, "no report");
    expect_shell("racheck summary /dev/zero", 2, "binary data");
    expect_shell("racheck summary .", 2, "cannot read it");
}

Test(command, summary_takes_a_report_longer_than_other_lines_may_be) {
    expect_shell("{ head -c 17000000 /dev/zero | tr '\\0' ' '; racheck --format json good.s; } | racheck summary -", 0,
                 "3 ops checked");
}

Test(command, takes_llvm_ir_from_a_pipe) {
    put_file("ir", "target triple = \"x86_64-linux-gnu\"\ndefine i32 @f(i32 %x) {\n  ret i32 %x\n}\n");
    bool has_plugin = shell("racheck --print-plugin")->status == 0;
    expect_shell("cat ir | racheck -", has_plugin ? 0 : 3,
                 has_plugin ? "1 function checked" : "racheck-llvm.so is not installed");
    expect_shell("printf 'BC\\300\\336' | racheck -", 2, "ends in .bc");
}

Test(command, explains_a_rule) {
    cr_expect_null(strstr(expect_shell("racheck --explain hidden-read", 0, "The usual fix: ")->out, "hidden-write"));
}

Test(command, what_it_prints_reads_back) {
    put_file("rich.s", "f: push {r4, lr}\nmovt r0, #1\numull r0, r1, r2, r3\nadds r0, r0, r1\nvadd.f32 s0, s1, s2\n");
    expect_shell("cmp <(racheck --print ops rich.s) <(racheck --print ops rich.s | racheck --print ops -)", 0, "");
    expect_shell("racheck --print rewrite rich.s | racheck -", 0, "5 ops checked");
    expect_shell("TOY_FAULT=drift racheck --backend $TOY --print rewrite moves.s | racheck -", 1, "<stdin>:");
}

Test(command, finds_its_modules_under_a_moved_prefix) {
    expect_shell("mkdir -p a/" BIN_DIR " a/" MODULE_DIR "; cp " BUILD_LINK "/racheck a/" BIN_DIR "; touch a/" MODULE_DIR
                 "/racheck-llvm.so\nmv a b; ln -s b/" BIN_DIR "/racheck link; ./link --print-plugin",
                 0, "/b/" MODULE_DIR "/racheck-llvm.so\n");
    if (shell("test -e " INSTALLED_MODULE_DIR)->status != 0)
        expect_shell("rm -r b/" MODULE_DIR "; ./link --print-plugin", 3, "racheck-llvm.so is not installed");
}
