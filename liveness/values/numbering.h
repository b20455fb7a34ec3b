/* Finds the value that each opaque op of one side reads. */
#ifndef RA_LIVENESS_NUMBERING_H
#define RA_LIVENESS_NUMBERING_H

#include "liveness/values/placement.h"
#include "liveness/values/values.h"

/* What numbering found on one side. */
struct ra_numbered {
    /* The term of each step. If the step returns, the term's slices go on with the exit reads. */
    ra_ids term_of_step;
    ra_ids first_term;     /* by depth order, and one more */
    uint32_t entry_slices; /* what the exit reads held at entry */
};

struct ra_undo {
    uint32_t storage, value;
};

/* Working memory, for one side after another. */
struct ra_numbering {
    struct ra_placement placement;
    ra_ids held;        /* by storage */
    ra_ids first_phi;   /* by node: the first of its phi values, those of the placement and then its own */
    ra_ids undo_height; /* by node, at its end */
    RA_VEC(struct ra_undo) undo;
    RA_VEC(struct ra_slice) sources; /* of the copy under way */
};

/* Fills in sides[side], the before side first. False if the effort ran out. */
bool ra_number_values(struct ra_numbering *numbering, const struct ra_route *route, enum ra_side side,
                      struct ra_exit_reads exit_reads, struct ra_values *values, struct ra_numbered *sides);
void ra_numbering_free(struct ra_numbering *numbering);

#endif
