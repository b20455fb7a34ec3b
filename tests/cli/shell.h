/* Shell commands in a folder of the test's own, with the built programs on PATH. $TOY is the toy backend's module. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

#include "tests/cli/harness/process.h"

#include <criterion/criterion.h>

/* A link in that folder to the build folder, whose own path may hold spaces. */
#define BUILD_LINK "./.build"

void shell_enter(void);
void shell_leave(void);

/* Each of these results lasts until the next command. */
const struct outcome *shell(const char *command);
/* Requires this exit status, and `text` somewhere in what the command prints. */
const struct outcome *expect_shell(const char *command, int status, const char *text);

void put_file(const char *name, const char *text);

#define SHELL_SUITE(name) TestSuite(name, .init = shell_enter, .fini = shell_leave)

#endif
