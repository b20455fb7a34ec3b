/* What calls of rewrite_op show about one field.
 *
 * A rewrite_op can treat a field in four ways. Each call rules out those that would have given another result, so
 * the set that is left always holds the truth, if the truth is one of the four. A field is proved when only the habit
 * that reg_effect implies is left, at fault when that one is ruled out, and undecided otherwise. This holds for any
 * maps, which is why chosen probes and recorded calls are judged alike. */
#ifndef ORACLE_SENTINEL_HABITS_H
#define ORACLE_SENTINEL_HABITS_H

#include "ra/backend.h"

enum ra_habit {
    RA_FOLLOWS_USES = 1,
    RA_FOLLOWS_DEFS = 2,
    RA_FOLLOWS_BOTH = 4, /* and declines when they disagree */
    RA_STAYS = 8,
    RA_ANY_HABIT = 15
};

/* The habit that reg_effect implies. */
static inline unsigned ra_habit_of(unsigned field_flags) {
    if (field_flags & RA_IMPLICIT)
        return RA_STAYS;
    if (ra_is_rmw(field_flags))
        return RA_FOLLOWS_BOTH;
    return field_flags & RA_USE ? RA_FOLLOWS_USES : RA_FOLLOWS_DEFS;
}

/* The habits under which an accepted call turns `held` into `result`, when the maps send it to `as_use` and `as_def`.
 */
static inline unsigned ra_habits_fitting(ra_reg held, ra_reg as_use, ra_reg as_def, ra_reg result) {
    return (result == as_use ? RA_FOLLOWS_USES : 0U) | (result == as_def ? RA_FOLLOWS_DEFS : 0U) |
           (result == as_use && result == as_def ? RA_FOLLOWS_BOTH : 0U) | (result == held ? RA_STAYS : 0U);
}

/* Whether `habits` leave no room for a fault. On the register of a read-modify-write field both maps always agree, so
 * there a plain field need only be seen to move. */
static inline bool ra_habits_prove(unsigned field_flags, unsigned habits, bool on_rmw_register) {
    return habits == ra_habit_of(field_flags) || (on_rmw_register && !ra_is_rmw(field_flags) && !(habits & RA_STAYS));
}

#endif
