/* Where a register's name lies in a machine's state, and what to call a part of the state. */
#ifndef ORACLE_EXECUTION_PLACES_H
#define ORACLE_EXECUTION_PLACES_H

#include "oracle/execution/machine.h"

#include <string.h>

enum { RA_MAX_PLACE_NAME = 32 };

struct ra_spot {
    uint16_t offset, size, reach; /* as in struct ra_family, but `reach` is never below `size` */
    uint16_t family;
};

/* A set of bytes of the state: each is 0 or 0xff. */
struct ra_mask {
    uint8_t at[RA_STATE_SIZE];
};

/* False if the machine has no register of this name, in any letter case. */
bool ra_spot_find(const struct ra_machine_type *type, const char *name, struct ra_spot *place);

/* The member of a family that a write to `byte` would be a write to. False if there is none. */
bool ra_spot_in_family(const struct ra_machine_type *type, uint32_t family, uint32_t byte, struct ra_spot *place);
void ra_spot_name(const struct ra_machine_type *type, struct ra_spot place, char name[RA_MAX_PLACE_NAME]);

/* The bank and the whole register that hold a byte of some register. */
const struct ra_bank *ra_bank_at(const struct ra_machine_type *type, uint32_t byte);
struct ra_spot ra_register_at(const struct ra_machine_type *type, uint32_t byte);

static inline bool ra_spot_holds(struct ra_spot place, uint32_t byte) {
    return byte - place.offset < place.size;
}

/* Whether its family names the bytes on either side too, as that of the two halves of a double does. */
static inline bool ra_spot_is_tile(const struct ra_machine_type *type, struct ra_spot place) {
    return type->families[place.family].stride == place.size;
}

static inline bool ra_spot_differs(struct ra_spot place, const uint8_t *a, const uint8_t *b) {
    return memcmp(a + place.offset, b + place.offset, place.size) != 0;
}

/* The place with all that a write to it may change. */
static inline struct ra_spot ra_spot_widened(struct ra_spot place) {
    place.size = place.reach;
    return place;
}

static inline void ra_mask_add(struct ra_mask *mask, struct ra_spot place) {
    memset(mask->at + place.offset, 0xff, place.size);
}

static inline bool ra_mask_meets(const struct ra_mask *mask, struct ra_spot place) {
    return memchr(mask->at + place.offset, 0xff, place.size) != nullptr;
}

static inline bool ra_mask_covers(const struct ra_mask *mask, struct ra_spot place) {
    return memchr(mask->at + place.offset, 0, place.size) == nullptr;
}

/* Adds every register of this kind. */
void ra_mask_add_kind(struct ra_mask *mask, const struct ra_machine_type *type, enum ra_bank_kind kind);

#endif
