/* Saves a failing pair as generic dumps, which `racheck alloc` reads without LLVM. */
#ifndef MIR_REPLAY_H
#define MIR_REPLAY_H

#include "plugin/llvm/pair.h"

/* Adds a note to the report's latest finding that says how to replay it, or why it could not be saved. */
void mir_save_pair(const struct mir_pair *pair, const char *folder, const char *pass, struct ra_report *report);

#endif
