/* Runs parts of the command in this process, on files that live in memory. */
#ifndef TESTS_FUZZ_COMMAND_H
#define TESTS_FUZZ_COMMAND_H

#include "cli/commands.h"
#include "tests/fuzz/fuzz.h"

/* Runs `command` on one or two files. `report` may be NULL. Returns whether the input was accepted. */
bool fuzz_command(enum ra_status (*command)(struct run *), struct options options, const struct ra_view *files,
                  uint32_t count, struct ra_report *report);

#endif
