/* Runs work in child processes. Emulators and assemblers abort on some inputs; here that costs one answer, and never
 * the caller's process. The children are also how work is spread over the cores. */
#ifndef ORACLE_EXECUTION_ISOLATE_H
#define ORACLE_EXECUTION_ISOLATE_H

#include "oracle/sentinel/catalogue.h"
#include "ra/text.h"

struct ra_task {
    uint32_t count;
    uint32_t per_process; /* how many items a child takes on before it makes way for a fresh one */
    /* Called in a child, whose changes to memory the caller never sees. Appends any bytes to `answer`. */
    void (*answer)(void *context, uint32_t item, struct ra_text *answer);
    void *context;
    const struct ra_watch *watch; /* may be NULL; told how many items are done */
};

struct ra_reply {
    bool given; /* false if the item crashed its process, or ran out of time */
    uint32_t offset, length;
};

/* A zeroed one is empty. */
struct ra_answers {
    RA_VEC(struct ra_reply) items;
    struct ra_text bytes; /* with no alignment */
};

enum ra_status ra_isolate(const struct ra_task *task, unsigned jobs, struct ra_answers *answers,
                          struct ra_error *error);
void ra_answers_free(struct ra_answers *answers);

#endif
