#include "oracle/sentinel/maps.h"

bool ra_maps_init(struct ra_maps *maps, uint32_t register_count) {
    bool ok = true;
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        struct ra_edited_map *edited = &maps->side[side];
        edited->machine = malloc(((size_t)register_count * 2 + 1) * sizeof *edited->machine);
        if (!edited->machine) {
            ok = false;
            continue;
        }
        edited->base = edited->machine + register_count;
        edited->map = (struct ra_map){edited->machine, register_count, edited->virtuals, 0, 0};
        edited->edit_count = 0;
        for (ra_reg reg = 0; reg < register_count; reg++)
            ra_maps_set_base(maps, side, reg, reg);
    }
    return ok;
}

void ra_maps_free(struct ra_maps *maps) {
    for (enum ra_side side = 0; side < RA_SIDES; side++)
        free(maps->side[side].machine);
}

void ra_maps_set_base(struct ra_maps *maps, enum ra_side side, ra_reg from, ra_reg to) {
    maps->side[side].base[from] = maps->side[side].machine[from] = to;
}

static void set_virtual(struct ra_edited_map *edited, ra_reg from, ra_reg to) {
    uint32_t i = 0;
    while (i < edited->map.virtual_count && edited->virtuals[i].from != from)
        i++;
    edited->virtuals[i] = (struct ra_rename){from, to};
    edited->map.virtual_count += i == edited->map.virtual_count;
}

/* Drops the log's repeats, and the edits that were undone by later ones. */
static void compact(struct ra_edited_map *edited) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < edited->edit_count; i++) {
        ra_reg reg = edited->edits[i];
        bool needed = edited->machine[reg] != edited->base[reg];
        for (uint32_t k = 0; k < kept && needed; k++)
            needed = edited->edits[k] != reg;
        if (needed)
            edited->edits[kept++] = reg;
    }
    edited->edit_count = kept;
}

void ra_maps_set(struct ra_maps *maps, enum ra_side side, ra_reg from, ra_reg to) {
    struct ra_edited_map *edited = &maps->side[side];
    if (ra_is_virtual(from)) {
        set_virtual(edited, from, to);
        return;
    }
    if (edited->edit_count == RA_MAX_EDITS)
        compact(edited);
    edited->edits[edited->edit_count++] = from;
    edited->machine[from] = to;
}

void ra_maps_set_role(struct ra_maps *maps, unsigned flags, ra_reg from, ra_reg to) {
    if (flags & RA_USE)
        ra_maps_set(maps, RA_USES, from, to);
    if (flags & RA_WRITES)
        ra_maps_set(maps, RA_DEFS, from, to);
}

void ra_maps_restore(struct ra_maps *maps) {
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        struct ra_edited_map *edited = &maps->side[side];
        for (uint32_t i = 0; i < edited->edit_count; i++)
            edited->machine[edited->edits[i]] = edited->base[edited->edits[i]];
        edited->edit_count = edited->map.virtual_count = 0;
    }
}
