/* Saves a failing pair as generic dumps, which `racheck alloc` replays without the compiler that made it. */
#ifndef RA_PLUGIN_REPLAY_H
#define RA_PLUGIN_REPLAY_H

#include "ra/function/function.h"
#include "ra/report.h"

/* Makes the folder if need be. `pass` goes into the files' names, and may be NULL. A pair that cannot be saved is still
 * a finding, so the report's latest finding gets a note either way: how to replay it, or why it was not saved. */
void ra_save_pair(const struct ra_function *before, const struct ra_function *after, const char *folder,
                  const char *pass, struct ra_report *report);

#endif
