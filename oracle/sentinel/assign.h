/* Picks registers for an op's fields that keep every constraint that reg_effect declares.
 *
 *     ra_wishes_fill(wishes, effect, RA_WISH_ANY);
 *     wishes[0] = (struct ra_wish){RA_WISH_SAME, 2};    the destination on the second source
 *     if (ra_assign(assigner, effect, wishes, RA_ASSIGN_WHOLE, to))
 *         op = backend->build(..., ra_case_assigned(of, effect, to)), or ra_assigner_rewrite(assigner, op, ...)
 */
#ifndef ORACLE_SENTINEL_ASSIGN_H
#define ORACLE_SENTINEL_ASSIGN_H

#include "oracle/sentinel/maps.h"
#include "oracle/sentinel/pools.h"

enum ra_wish_kind {
    RA_WISH_ANY,      /* stays if it can */
    RA_WISH_KEEP,     /* stays */
    RA_WISH_MOVE,     /* any register but its own */
    RA_WISH_REGISTER, /* the register `value` */
    RA_WISH_SAME      /* whichever register field `value` gets */
};

struct ra_wish {
    enum ra_wish_kind kind;
    uint32_t value;
};

enum ra_assign_flag {
    RA_ASSIGN_WHOLE = 1,  /* fields that hold one register go on sharing it, whatever their roles, as `build` needs */
    RA_ASSIGN_HIGH = 2,   /* try the highest numbers first */
    RA_ASSIGN_CROWDED = 4 /* fields may overlap unasked, where the op allows it */
};

/* The fields from `first` to `last`. */
struct ra_run {
    uint32_t first, last;
};

/* The field, and its neighbours that one of the flags in `links` joins to it. */
struct ra_run ra_run_around(const struct ra_effect *effect, uint32_t field, unsigned links);

/* One thread at a time may use an assigner. */
struct ra_assigner;

/* NULL without memory. */
struct ra_assigner *ra_assigner_new(const struct ra_backend *backend);
void ra_assigner_free(struct ra_assigner *assigner);

const struct ra_pools *ra_assigner_pools(const struct ra_assigner *assigner);

/* The allocatable registers of the field's class, or else of its bank. Empty for a virtual register. */
struct ra_registers ra_field_choices(const struct ra_assigner *assigner, struct ra_field field);

/* Whether no assignment changes the field: it is implicit, or reserved, or the only member of its class. */
bool ra_field_fixed(const struct ra_assigner *assigner, struct ra_field field);

void ra_wishes_fill(struct ra_wish *wishes, const struct ra_effect *effect, enum ra_wish_kind kind);

/* Fills in to[field], or returns false if a bounded search finds no way. Fixed fields stay, even under RA_WISH_MOVE.
 * Fields that one map entry renames get one register. Others overlap only where a wish or the op as it stands has
 * them do so. A list that ascends goes on ascending, as it may be a bit mask. */
bool ra_assign(struct ra_assigner *assigner, const struct ra_effect *effect, const struct ra_wish *wishes,
               unsigned flags, ra_reg *to);

/* Whether `to` keeps the order and the distinctness that the effect declares. Classes are not looked at. */
bool ra_constraints_hold(const struct ra_backend *backend, const struct ra_effect *effect, const ra_reg *to);
/* Whether the op as it stands keeps every constraint that its effect declares. */
bool ra_effect_legal(const struct ra_assigner *assigner, const struct ra_effect *effect);

/* Edits `maps` to carry out an assignment. */
void ra_maps_assign(struct ra_maps *maps, const struct ra_effect *effect, const ra_reg *to);

/* Has rewrite_op carry out an assignment. NULL if it declines; else for ra_op_release, unless it is `op` itself. */
void *ra_assigner_rewrite(struct ra_assigner *assigner, const void *op, const struct ra_effect *effect,
                          const ra_reg *to, void *scratch);

#endif
