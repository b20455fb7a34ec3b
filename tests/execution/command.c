/* The execution and size oracles through the command. */
#include "tests/cli/shell.h"

static void set_up(void) {
    shell_enter();
    put_file("good.s", "cmp r0, #1\nit eq\nmoveq r0, r1\nbne .L2\ncmp r0, #1\n.L2:\nbx lr\n");
    put_file("bad.ops", "Move // ra: uses=r1 bytes=0846\n");
    put_file("true.ops", "Move // ra: defs=r0 uses=r1 bytes=0846\n");
}

TestSuite(execute, .init = set_up, .fini = shell_leave);

Test(execute, a_listing_runs_only_when_asked) {
    expect_shell("racheck good.s", 0, "6 ops checked, 0 unchecked; ran: sentinel (in part: a field that both");
    expect_shell("racheck --execute good.s", 0, "6 ops checked, 0 unchecked; ran: sentinel, execution, size;");
    expect_shell("echo 'svc #0' | racheck --execute good.s -", 3, "6 ops checked, 1 unchecked");
}

Test(execute, claims_always_run) {
    expect_shell("racheck --jobs 2 true.ops bad.ops", 1, "bad.ops:1: error: the op writes r0");
    expect_shell("echo 'nop // ra: defs=x0' | racheck -", 2, "<stdin>:1: error: thumb2 has no register 'x0'");
}

Test(execute, a_missing_module_is_named) {
    if (shell("test -e " INSTALLED_MODULE_DIR)->status == 0)
        cr_skip_test("an installed copy would be found");
    expect_shell("cp " BUILD_LINK "/racheck alone; env -u LD_LIBRARY_PATH ./alone true.ops", 3,
                 "racheck-unicorn.so is not installed");
}

Test(execute, a_low_limit_on_address_space_is_named) {
    if (shell("ulimit -v 900000; racheck --version")->status != 0)
        cr_skip_test("a sanitizer needs more than that");
    expect_shell("ulimit -v 900000; racheck true.ops", 3, "cannot start under this limit");
}

Test(execute, findings_come_in_line_order_across_oracles) {
    put_file("mixed.ops", ".target thumb2\nMove // ra: uses=r1 bytes=0846\n"
                          "mov r0, r1 // ra: defs=r0 uses=r1 bytes=0846\n"
                          ".rewrite defs=r0:r2,r1:r3 uses=r0:r4,r1:r5 -> defs=r2 uses=r3\n");
    expect_shell("racheck mixed.ops bad.ops | grep error: | cut -d: -f1,2 | xargs", 0,
                 "mixed.ops:2 mixed.ops:3 bad.ops:1");
}

Test(execute, an_assembler_error_is_a_whole_sentence) {
    expect_shell("echo 'add r0, r1, #0x12345 // ra: defs=r0 uses=r1' | racheck -", 3, "invalid instruction [");
}
