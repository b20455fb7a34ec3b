/* The coalescer may leave a value in a lane of a tuple that had none, and record only in its live ranges that nothing
 * needs it. The allocator then loses that spare lane, and the code before it gives no sign that it may. */
#ifndef MIR_LANES_H
#define MIR_LANES_H

#include "plugin/llvm/pair.h"

/* Whether the findings of the pair's latest check are all of that kind. */
bool mir_may_have_lost_spare_lanes(const struct mir_pair *pair, const struct ra_report *report);

/* Replaces them with the reason for leaving the function unchecked. */
void mir_doubt_lanes(const struct mir_function *after, struct ra_report *report);

/* For a pair that lacks the code from before the coalescer: does that, unless they are faults whichever lanes are
 * spare. */
enum ra_status mir_excuse_spare_lanes(struct mir_pair *pair, struct ra_report *report);

#endif
