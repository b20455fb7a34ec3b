/* How the allocation oracle's findings name ops, places and blocks. */
#ifndef RA_ALLOCATION_WORDING_H
#define RA_ALLOCATION_WORDING_H

#include "liveness/values/route.h"
#include "ra/report.h"

/* Its strings are kept by the report, so they last. */
struct ra_wording {
    const struct ra_route *route;
    struct ra_report *report;
    struct ra_text text;
};

const char *ra_words(struct ra_wording *wording, const char *format, ...) RA_PRINTF(2, 3);
const char *ra_place_words(struct ra_wording *wording, enum ra_side side, struct ra_place place);
/* A place, an immediate or a symbol. */
const char *ra_operand_words(struct ra_wording *wording, enum ra_side side, const struct ra_operand *operand);
const char *ra_block_words(struct ra_wording *wording, enum ra_side side, uint32_t block);

/* The site of an op, or with RA_NONE of the function. */
struct ra_site ra_op_site(struct ra_wording *wording, enum ra_side side, uint32_t op);
/* Adds "<lead>: <the op>" to the latest finding, at the op's line. */
void ra_note_op(struct ra_wording *wording, enum ra_side side, uint32_t op, const char *lead);

#endif
