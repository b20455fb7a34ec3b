/* What every oracle needs of a backend: checked calls of its callbacks, and defaults for those that it lacks. */
#ifndef RA_BACKEND_H
#define RA_BACKEND_H

#include "ra/text.h"

#include <racheck/backend.h>

enum { RA_MAX_OP_SIZE = 1 << 24, RA_MAX_OP_TEXT = 1 << 16 };

/* Sets of enum ra_field_flag. */
enum { RA_WRITES = RA_DEF | RA_CLOBBER, RA_ROLES = RA_USE | RA_WRITES };

static inline bool ra_is_rmw(unsigned field_flags) {
    return (field_flags & RA_USE) && (field_flags & RA_WRITES);
}

/* Refuses a wrong version, a missing table and a malformed register or class. All else here assumes that it passed. */
enum ra_status ra_backend_validate(const struct ra_backend *backend, struct ra_error *error);

/* Never NULL. */
static inline const char *ra_backend_name(const struct ra_backend *backend) {
    return backend->name ? backend->name : "backend";
}

static inline bool ra_is_virtual(ra_reg reg) {
    return (reg & RA_VIRTUAL) != 0;
}

/* These two take a machine register. */
static inline unsigned ra_register_bank(const struct ra_backend *backend, ra_reg reg) {
    return backend->registers ? backend->registers[reg].bank : 0;
}

static inline unsigned ra_register_flags(const struct ra_backend *backend, ra_reg reg) {
    return backend->registers ? backend->registers[reg].flags : 0;
}

/* Whether an allocator would rename from or to it. */
static inline bool ra_register_allocatable(const struct ra_backend *backend, ra_reg reg) {
    return ra_is_virtual(reg) || !(ra_register_flags(backend, reg) & (RA_REGISTER_RESERVED | RA_REGISTER_UNTRACKED));
}

/* A register overlaps itself. */
static inline bool ra_registers_overlap(const struct ra_backend *backend, ra_reg a, ra_reg b) {
    if (a == b || !backend->registers || ra_is_virtual(a | b))
        return a == b;
    const struct ra_register *x = &backend->registers[a], *y = &backend->registers[b];
    return x->size && y->size && x->offset < (uint64_t)y->offset + y->size && y->offset < (uint64_t)x->offset + x->size;
}

/* Room for a name that the backend does not give. */
struct ra_spelling {
    char text[16];
};

/* The table's name, or "r7" or "%7" in `spare`. */
const char *ra_register_name(const struct ra_backend *backend, ra_reg reg, struct ra_spelling *spare);
/* The register of this name in any letter case, or RA_NONE. It scans the table. */
ra_reg ra_backend_register_named(const struct ra_backend *backend, const char *name, size_t length);

/* Room for one op, which free releases. NULL without memory. */
void *ra_op_scratch_new(const struct ra_backend *backend);

/* Releases what a callback returned when given `scratch`. `op` may be NULL. */
static inline void ra_op_release(const struct ra_backend *backend, void *op, const void *scratch) {
    if (op && op != scratch && backend->free_op)
        backend->free_op(backend->context, op);
}

/* Appends the op's text, cut at RA_MAX_OP_TEXT. False, with nothing appended, if the backend has no printer. */
bool ra_op_print(const struct ra_backend *backend, const void *op, struct ra_text *text);

/* RA_BAD_BACKEND unless the count and each register, role and class are in range. */
enum ra_status ra_effect_validate(const struct ra_backend *backend, const struct ra_effect *effect,
                                  struct ra_error *error);
/* Calls reg_effect and validates its answer. An op that is not modelled has no fields. */
enum ra_status ra_op_effect(const struct ra_backend *backend, const void *op, struct ra_effect *effect, bool *modelled,
                            struct ra_error *error);

/* "use", "def", "read-modify-write" or "clobber". */
const char *ra_role_name(unsigned field_flags);
/* Appends "defs=r0 uses=r0,r1 rmw=r0", in field order and without the keys that are empty. */
void ra_effect_print(const struct ra_backend *backend, const struct ra_effect *effect, struct ra_text *text);

#endif
