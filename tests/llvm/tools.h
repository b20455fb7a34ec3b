/* A folder for each test, with LLVM's tools and some IR in it.
 *
 * $LLC and $CLANG have the plugin loaded, $CORRUPTED is llc with the corrupting plugin too, and $BIN/llc has neither.
 * pressure.ll spills on every target. extend.ll zero-extends in place, and branch.ll has flags to lose. */
#ifndef TESTS_LLVM_TOOLS_H
#define TESTS_LLVM_TOOLS_H

#include "tests/cli/shell.h"

void tools_enter(void);

#define LLVM_SUITE(name) TestSuite(name, .init = tools_enter, .fini = shell_leave)

/* expect_shell, with the command formatted as by printf. */
const struct outcome *expect_run(int status, const char *text, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define CORRUPT BUILD_LINK "/tests/llvm/corrupt.so"

#endif
