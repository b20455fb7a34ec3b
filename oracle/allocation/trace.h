/* Follows one byte of the after side backwards along a counter-example, to tell how it got there. No verdict rests on
 * a trace, so one that would take too long is simply cut short. */
#ifndef RA_ALLOCATION_TRACE_H
#define RA_ALLOCATION_TRACE_H

#include "oracle/allocation/equality.h"

struct ra_tracer {
    const struct ra_equality *equality;
    struct ra_effort effort;
};

/* A point on the path: just before an op, or at the end of the node's stretch. */
struct ra_cursor {
    uint32_t node, op;
    uint32_t refutation; /* the rest of the counter-example */
    uint32_t hops;       /* edges since the read */
    bool before_edge;    /* the stretch's overwrites lie behind */
};

struct ra_byte {
    uint32_t storage, offset;
};

enum ra_write_kind {
    RA_WRITE_DEF,
    RA_WRITE_REST, /* a def zeroed or dropped the bytes beside it */
    RA_WRITE_CLOBBER,
    RA_WRITE_EDGE,
    RA_WRITE_NONE,   /* nothing since the entry */
    RA_WRITE_UNKNOWN /* the trace was cut short */
};

struct ra_write {
    enum ra_write_kind kind;
    struct ra_cursor at; /* just before the op */
    struct ra_byte byte;
    uint32_t op, operand;
    uint32_t position; /* of the byte in the operand */
};

/* False if the place is too narrow. */
bool ra_byte_of(const struct ra_function *function, struct ra_place place, uint32_t position, struct ra_byte *byte);

/* Moves to the end of the node before this one on the path. False at the entry. */
bool ra_cursor_hop(struct ra_tracer *tracer, struct ra_cursor *cursor);

struct ra_write ra_last_write(struct ra_tracer *tracer, struct ra_cursor from, struct ra_byte byte);
/* If the write copied the byte from a place, replaces it with the last write to that. */
bool ra_follow_copy(struct ra_tracer *tracer, struct ra_write *write);
/* What a copy or a phi wrote from; NULL for any other write. */
const struct ra_operand *ra_copied_operand(struct ra_tracer *tracer, const struct ra_write *write,
                                           struct ra_cursor *read_at);

#endif
