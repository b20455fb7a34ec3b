/* A hash of each pure op's expression, for when commuting makes the search for a proof wander. */
#ifndef RA_ALLOCATION_OUTLINE_H
#define RA_ALLOCATION_OUTLINE_H

#include "liveness/values/values.h"

/* Fills `outlines`, by term. False without memory. */
bool ra_outline_terms(ra_ids *outlines, const struct ra_values *values, const struct ra_route *route);

/* Equal values mostly have equal outlines. */
uint32_t ra_slice_outline(const ra_ids *outlines, const struct ra_values *values, struct ra_slice slice);

/* True only of terms that cannot be equal. */
bool ra_outlines_differ(const ra_ids *outlines, uint32_t before_term, uint32_t after_term);

#endif
