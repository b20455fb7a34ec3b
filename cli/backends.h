/* Which backend reads a file, and what its bytes run on. */
#ifndef CLI_BACKENDS_H
#define CLI_BACKENDS_H

#include "cli/input.h"

/* Sets run->backend from --backend. A module stays loaded. */
enum ra_status backends_load(struct run *run);

/* `backend` comes back NULL for a target that has none built in, and `target` for a module that names none. */
enum ra_status backends_choose(struct run *run, const struct input *input, const struct ra_backend **backend,
                               const char **target);

#endif
