/* One line on standard error that says how far long work has come. It appears only on a terminal, after a second. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdint.h>

/* Whether progress can be shown. */
bool progress_start(void);
/* Any thread may call it, as often as it likes. */
void progress_show(const char *what, uint32_t done, uint32_t total);
void progress_erase(void);

#endif
