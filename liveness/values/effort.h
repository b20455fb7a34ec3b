/* A bound on the work, and so on the memory, that one function may cost. Past it the function is unchecked. */
#ifndef RA_LIVENESS_EFFORT_H
#define RA_LIVENESS_EFFORT_H

#include <stdint.h>

struct ra_effort {
    int64_t left;
    bool out_of_memory;
};

static inline bool ra_may_go_on(const struct ra_effort *effort) {
    return effort->left >= 0;
}

static inline bool ra_spend(struct ra_effort *effort, uint64_t units) {
    effort->left -= (int64_t)units;
    return ra_may_go_on(effort);
}

/* Passes on the result of an allocation, and ends all further work if it failed. */
static inline bool ra_allocated(struct ra_effort *effort, bool succeeded) {
    if (!succeeded) {
        effort->out_of_memory = true;
        effort->left = -1;
    }
    return succeeded;
}

#endif
