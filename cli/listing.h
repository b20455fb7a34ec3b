/* A dump or a listing, with its backend and each distinct op parsed once. Threads may share one. */
#ifndef CLI_LISTING_H
#define CLI_LISTING_H

#include "cli/input.h"
#include "ra/dump/dump.h"

#include <racheck/code.h>

/* What the backend made of one text of the dump. */
struct parsed_text {
    void *op;          /* NULL if it was not parsed */
    char *refusal;     /* why it could not be, or NULL if that was not tried */
    uint32_t first_op; /* the first op that wanted it parsed, or RA_NONE */
};

struct listing {
    const char *file;
    struct ra_dump dump;
    const struct ra_backend *backend; /* NULL for a target that has none, and for a dump of its own tables */
    const char *target;               /* what the bytes run on; NULL if nothing here may be assembled or executed */
    struct parsed_text *parsed;       /* for each of dump.texts */
    char *storage;
};

enum listing_parse {
    PARSE_UNCLAIMED, /* the text of a claims line is only a label */
    PARSE_ALL
};

/* Refuses a file with no op. `input` must outlive the listing. Free it whatever the status. */
enum ra_status listing_read(struct run *run, const struct input *input, enum listing_parse which,
                            struct listing *listing);
void listing_free(struct listing *listing);

/* The backend's op for dump.ops.at[index], or NULL, and then `why_not` (which may be NULL) gets the reason. */
const void *listing_op(const struct listing *listing, uint32_t index, const char **why_not);

struct ra_site listing_site(const struct listing *listing, uint32_t index);

/* Room for one function's items. A zeroed one is empty. */
struct code_buffer {
    RA_VEC(struct ra_item) items;
    struct ra_names uses;
    struct ra_text scratch;
};

/* dump.functions.at[index] in the backend's ops, valid until `buffer` is next used. False without memory. */
bool listing_code(const struct listing *listing, uint32_t index, struct code_buffer *buffer, struct ra_code *code);
void code_buffer_free(struct code_buffer *buffer);

#endif
