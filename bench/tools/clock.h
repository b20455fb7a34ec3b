/* For tools that time a part of their own work. The runner reads the figure from standard error. */
#ifndef BENCH_TOOLS_CLOCK_H
#define BENCH_TOOLS_CLOCK_H

#include <stdio.h>
#include <time.h>

static inline double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline void report_seconds(double seconds) {
    fprintf(stderr, "seconds=%.9f\n", seconds);
}

#endif
