#include "cli/progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_DELAY_MS = 1000, INTERVAL_MS = 100 };

static atomic_int_least64_t next_due_ms;
static atomic_bool is_shown;

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool progress_start(void) {
    const char *terminal = getenv("TERM");
    next_due_ms = now_ms() + FIRST_DELAY_MS;
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void progress_show(const char *what, uint32_t done, uint32_t total) {
    int_least64_t due = next_due_ms, now = now_ms();
    if (now < due || !atomic_compare_exchange_strong(&next_due_ms, &due, now + INTERVAL_MS))
        return;
    is_shown = true;
    fprintf(stderr, "\rracheck: %u of %u %s\033[K", done, total, what);
}

void progress_erase(void) {
    if (atomic_exchange(&is_shown, false))
        fputs("\r\033[K", stderr);
}
