/* The fixture harness, on a stand-in for the command. */
#include "tests/cli/shell.h"

static void set_up(void) {
    shell_enter();
    put_file(
        "tool",
        "#!/bin/sh\necho \"$1\"\ngrep -q bad \"$2\" || exec cat \"$2\"\necho \"$2:1: error: it is bad\" >&2\nexit 2\n");
    shell("chmod +x tool; mkdir cases");
    put_file("cases/one.in", "text\n");
    put_file("cases/one.ops", "--print=ops\ntext\n");
}

TestSuite(harness, .init = set_up, .fini = shell_leave);

Test(harness, runs_each_phase_that_has_a_file) {
    put_file("cases/one.json", "--format=json\ntext\n");
    expect_shell("fixtures tool cases", 0, "2 run, 0 failed");
}

Test(harness, shows_the_first_difference) {
    put_file("cases/one.ops", "--print=ops\nother\n");
    expect_shell("fixtures tool cases", 1, "one.ops: line 2 differs\n  expected: other\n  actual:   text");
    put_file("cases/one.ops", "--print=ops\n");
    expect_shell("fixtures tool cases", 1, "expected: (the end)");
    put_file("cases/one.ops", "--print=ops\ntext\nmore\n");
    expect_shell("fixtures tool cases", 1, "actual:   (the end)");
}

Test(harness, takes_a_list_of_phases) {
    put_file("cases/one.json", "wrong\n");
    expect_shell("fixtures --phases ops,check tool cases", 0, "1 run");
    expect_shell("fixtures --phases json tool cases", 1, "one.json");
    expect_shell("fixtures --phases rewrite tool cases", 1, "no fixture for these phases");
    expect_shell("fixtures --phases parse tool cases", 2, "usage");
    expect_shell("fixtures no_tool cases", 2, "usage");
}

Test(harness, an_error_line_takes_any_wording_but_only_at_that_point) {
    put_file("cases/two.in", "bad\n");
    put_file("cases/two.ops", "--print=ops\nerror:\nexit 2\n");
    expect_shell("fixtures tool cases", 0, "0 failed");
    put_file("cases/two.ops", "--print=ops\ntwo.in:1: error:\nexit 2\n");
    expect_shell("fixtures tool cases", 0, "0 failed");
    put_file("cases/two.ops", "--print=ops\ntwo.in:2: error:\nexit 2\n");
    expect_shell("fixtures tool cases", 1, "line 2 differs");
    put_file("cases/two.ops", "error:\n--print=ops\nexit 2\n");
    expect_shell("fixtures tool cases", 1, "line 1 differs");
    put_file("cases/two.ops", "--print=ops\nerror:\n");
    expect_shell("fixtures tool cases", 1, "actual:   exit 2");
}

Test(harness, an_error_line_requires_an_error) {
    put_file("cases/one.ops", "--print=ops\nerror:\n");
    expect_shell("fixtures tool cases", 1, "line 2 differs");
}

Test(harness, regenerates_without_the_wording_of_errors) {
    put_file("cases/two.in", "bad\n");
    put_file("cases/two.check", "");
    expect_shell("fixtures --regenerate tool cases && fixtures tool cases", 0, "0 failed");
    cr_expect_str_eq(shell("cat cases/two.check")->out, "--format=text\ntwo.in:1: error:\nexit 2\n");
}

Test(harness, rejects_duplicate_inputs) {
    expect_shell("cp cases/one.in cases/two.in; cp cases/one.ops cases/two.ops; fixtures tool cases", 1,
                 "two.in: is a duplicate");
}

Test(harness, rejects_names_that_are_not_snake_case) {
    expect_shell("for name in Two two-way 2nd two_ a__b a.b; do echo $name >cases/$name.in; done\n"
                 "fixtures tool cases | grep -c snake_case",
                 0, "6");
}

Test(harness, rejects_files_that_would_test_nothing) {
    shell("touch cases/two.in cases/three.ops cases/one.opts");
    expect_shell("fixtures tool cases", 1, "two.in: has no expected file");
    expect_shell("fixtures tool cases", 1, "three.ops: has no input");
    expect_shell("fixtures tool cases", 1, "one.opts: has neither");
}
