/* A backend's registers, as places of the allocation oracle and as bits of a mask. */
#ifndef RA_ORACLE_LOWERING_MACHINE_H
#define RA_ORACLE_LOWERING_MACHINE_H

#include "ra/vec.h"

#include <racheck/function.h>
#include <racheck/meaning.h>

/* A set of watched registers. They do not overlap, and argument i of the convention is bit i. */
typedef uint64_t ra_mask;
enum { RA_MASK_BITS = 64, RA_STATUS_FLAGS = 8 };

struct ra_machine_entry {
    struct ra_place place;
    ra_mask mask; /* the watched registers that it overlaps */
    uint32_t size;
};

struct ra_machine {
    const struct ra_backend *backend;
    struct ra_convention convention; /* all RA_NO_REGISTER if the backend gives none */
    RA_VEC(struct ra_machine_entry) registers;
    ra_reg watched[RA_MASK_BITS];
    uint32_t watched_count;
    ra_mask arguments, results, run_starts, callee_saved, link, status;
    bool watches_all_it_must;
    uint32_t virtual_size; /* where a field has no class; 0 if allocatable registers differ in size */
    struct ra_place return_address, next_flags; /* registers that only the lowering has */
};

static inline ra_mask ra_bit(uint32_t index) {
    return (ra_mask)1 << index;
}

/* `convention` may be NULL. RA_BAD_BACKEND if it names registers that the backend lacks. */
enum ra_status ra_machine_declare(struct ra_machine *machine, const struct ra_backend *backend,
                                  const struct ra_convention *convention, struct ra_vocabulary *vocabulary,
                                  struct ra_error *error);

static inline ra_mask ra_mask_of(const struct ra_machine *machine, ra_reg reg) {
    return reg < machine->registers.count ? machine->registers.at[reg].mask : 0;
}

/* `size` bytes of a register from `first`; a size of 0 is all of it. */
struct ra_place ra_place_of(const struct ra_machine *machine, ra_reg reg, uint32_t first, uint32_t size);
/* 0 for a virtual register of unknown width. */
uint32_t ra_field_size(const struct ra_machine *machine, struct ra_field field);

#endif
