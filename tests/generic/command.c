/* `racheck alloc` and `racheck hash`, as users run them. */
#include "tests/cli/shell.h"

static void set_up(void) {
    shell_enter();
    put_file("before", ".target generic\n.function f\n%0, %1 = args\nret %1\n.function g\nret\n");
    put_file("after", ".target generic\n.function g\nret\n.function f\nr0, r1 = args\nret r1\n");
    put_file("before.s", "f:\nadd %0, r0, r1\nstr %0, [r2]\nb f\n");
    put_file("after.s", "f:\nadd r3, r0, r1\nstr r3, [r2]\nb f\n");
}

TestSuite(command, .init = set_up, .fini = shell_leave);

Test(command, alloc_pairs_functions_by_name) {
    expect_shell("racheck alloc before after", 0, "2 functions checked");
    expect_shell("sed 's/ret r1/ret r0/' after | racheck alloc before -", 1, "<stdin>:6: error: 'ret r0'");
}

Test(command, alloc_names_a_function_that_is_on_one_side) {
    expect_shell("sed 's/function g/function h/' after > renamed; racheck alloc before renamed", 1,
                 "before:5: error: function 'g' is missing after allocation [changed-code]");
    expect_shell("racheck alloc before renamed", 1, "renamed:2: error: function 'h' is new after allocation");
    expect_shell("printf '.function h\\nret [' | cat after - | racheck alloc before -", 2, "<stdin>:8: error: ");
}

Test(command, alloc_applies_declarations_to_both_files) {
    expect_shell("echo .callee_saved r1 | cat before - | racheck alloc - after", 1, "[wrong-value]");
    expect_shell(
        "echo .register r1 4 | cat before - > sized; echo .register r1 2 | cat after - | racheck alloc sized -", 2,
        "<stdin>:7: error: 'r1' was declared differently");
}

Test(command, alloc_takes_the_target_from_either_file_or_the_option) {
    expect_shell("sed 1d after > bare; racheck alloc before bare", 0, "2 functions checked");
    expect_shell("sed 1d before | racheck alloc --backend generic - bare", 0, "2 functions checked");
    expect_shell("echo .target thumb2 | cat - bare | racheck alloc before -", 2, "<stdin>:1: error: ");
}

Test(command, alloc_refuses_what_it_cannot_pair) {
    expect_shell("cat after after | racheck alloc before -", 2, "already a function 'g'");
    expect_shell("echo .target generic | racheck alloc before -", 2, "no function");
    expect_shell("racheck alloc before absent", 2, "absent: error: ");
    expect_shell("racheck alloc before after.mir", 2, ".mir");
    expect_shell("racheck alloc before.ll after.ll", 2, "not LLVM's IR");
}

Test(command, alloc_checks_listings_and_pairs_namesakes_in_order) {
    expect_shell("racheck alloc before.s after.s", 0, "1 function checked");
    expect_shell("sed 's/str r3/str r0/' after.s | racheck alloc before.s -", 1, "[wrong-value]");
    put_file("two.s", ".function f\nmovs r0, #1\nbx lr\n.function f\nstr r0, [r1]\nbx lr\n");
    expect_shell("racheck alloc two.s two.s", 0, "2 functions checked");
    expect_shell("head -3 two.s | racheck alloc two.s -", 1, "two.s:4: error: function 'f' is missing");
}

Test(command, results_do_not_depend_on_the_threads) {
    expect_shell("echo .target generic > many; seq 20000 | sed 's/.*/.function f&\\nr& = args\\nret r&/' >> many;"
                 "sed '/77$/s/^ret .*/ret R0/' many > faulty; for jobs in 1 4; do"
                 " racheck alloc -j $jobs --limit 0 many faulty > $jobs; racheck hash -j $jobs faulty >> $jobs; done;"
                 "cmp 1 4 && grep racheck: 1",
                 0, "200 findings");
}

Test(command, hash_prints_a_line_for_each_function) {
    expect_shell("racheck hash before | grep -cE '^[fg] [0-9a-f]{16}$'", 0, "2\n");
    expect_shell("racheck hash before > sums; racheck hash after | sort | cmp - sums", 0, "");
    expect_shell("racheck hash before.s > sums; racheck hash after.s | cmp - sums", 0, "");
    expect_shell("sed 's/str r3/str r0/' after.s | racheck hash - | cmp - sums", 1, "differ");
}

Test(command, hash_says_what_it_could_not_run) {
    expect_shell("sed 's/ret %1/ret %2/' before | racheck hash -", 0,
                 "<stdin>:4: warning: this op reads something undefined");
    expect_shell("printf 'f:\\nfrobnicate r0\\n' | racheck hash -", 3, "frobnicate");
}
