/* Pairs the ordered ops and the edges of two functions, and so builds their route. */
#ifndef RA_ALLOCATION_LOCKSTEP_H
#define RA_ALLOCATION_LOCKSTEP_H

#include "oracle/allocation/changes.h"

/* Working memory. */
struct ra_lockstep {
    ra_ids fate[RA_SIDES]; /* by block: what comes of the jumps from its start */
    ra_ids node_at_op;     /* by op of the before side: the first node that starts there */
    struct ra_index other_nodes;
    ra_ids reported; /* by op of the after side */
    ra_ids chain;
    struct ra_clobber_check clobbers;
};

/* Reports `changed-code`. False if the sides part ways, so that there is no route, or if the effort ran out. */
bool ra_walk_in_lockstep(struct ra_lockstep *lockstep, struct ra_route *route, struct ra_wording *wording,
                         struct ra_effort *effort);
void ra_lockstep_free(struct ra_lockstep *lockstep);

#endif
