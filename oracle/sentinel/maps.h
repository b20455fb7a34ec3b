/* A use map and a def map over every register, edited for one call and then restored.
 * Edits are logged, so a call costs what it edits and not what the backend has. */
#ifndef ORACLE_SENTINEL_MAPS_H
#define ORACLE_SENTINEL_MAPS_H

#include "ra/backend.h"

enum ra_side { RA_USES, RA_DEFS, RA_SIDES };

/* An op's fields, and a few more for the register under study. */
enum { RA_MAX_EDITS = RA_MAX_FIELDS + 8 };

struct ra_edited_map {
    struct ra_map map;
    ra_reg *machine, *base;
    uint32_t edit_count;
    ra_reg edits[RA_MAX_EDITS];
    struct ra_rename virtuals[RA_MAX_EDITS];
};

struct ra_maps {
    struct ra_edited_map side[RA_SIDES];
};

/* Makes both the identity. False without memory; free the maps either way. */
bool ra_maps_init(struct ra_maps *maps, uint32_t register_count);
void ra_maps_free(struct ra_maps *maps);

/* Changes what ra_maps_restore restores. */
void ra_maps_set_base(struct ra_maps *maps, enum ra_side side, ra_reg from, ra_reg to);

/* Between restores, a side takes edits of at most RA_MAX_EDITS different registers. */
void ra_maps_set(struct ra_maps *maps, enum ra_side side, ra_reg from, ra_reg to);
/* Sets the sides through which a field with these flags is renamed. */
void ra_maps_set_role(struct ra_maps *maps, unsigned flags, ra_reg from, ra_reg to);
void ra_maps_restore(struct ra_maps *maps);

static inline ra_reg ra_maps_get(const struct ra_maps *maps, enum ra_side side, ra_reg reg) {
    return ra_map_get(&maps->side[side].map, reg);
}

static inline void *ra_maps_rewrite(const struct ra_maps *maps, const struct ra_backend *backend, const void *op,
                                    void *scratch) {
    return backend->rewrite_op(backend->context, op, &maps->side[RA_USES].map, &maps->side[RA_DEFS].map, scratch);
}

/* Releases what rewrite_op made of `op`, which may be `op` itself. */
static inline void ra_rewritten_release(const struct ra_backend *backend, const void *op, void *result,
                                        const void *scratch) {
    if (result != op)
        ra_op_release(backend, result, scratch);
}

#endif
