/* Values: what storage can hold, apart from where it is held. A value is a string of bytes, least significant first.
 * An atom is a value of any kind but a mix, and a mix is put together from bytes of atoms. */
#ifndef RA_LIVENESS_VALUES_H
#define RA_LIVENESS_VALUES_H

#include "liveness/values/route.h"

enum ra_value_kind {
    RA_VALUE_UNDEFINED,
    RA_VALUE_CONSTANT, /* source, part: the low and high halves of a signed 64-bit number */
    RA_VALUE_SYMBOL,   /* source: its name */
    RA_VALUE_ENTRY,    /* source: the root register */
    RA_VALUE_RESULT,   /* source: the step; part: which def */
    RA_VALUE_PURE,     /* source: the term; part: which def */
    RA_VALUE_PHI,      /* source: the node; part: the first of its slices, one for each predecessor */
    RA_VALUE_MIX       /* source: the first piece; part: how many */
};

/* The values that always exist. RA_ABSENT is undefined too: it is what lies past the end of a narrow value. The entry
 * value of root register n is RA_FIRST_ENTRY + n. */
enum { RA_UNDEFINED, RA_ABSENT, RA_ZERO, RA_FIRST_ENTRY };

struct ra_value {
    uint32_t source, part;
    /* Of two atoms that are both available somewhere, the one defined later has the higher rank. A node's phis have the
     * even rank 2 * depth_order, and its results the next. A pure value has the rank of its latest input. */
    uint32_t rank;
    uint16_t size;
    uint8_t kind;
};
static_assert(sizeof(struct ra_value) == 16, "there is a value for each def of both sides");

/* A value from some byte on. How many bytes is known from the operand that read it. */
struct ra_slice {
    uint32_t value, offset;
};

/* Neighbouring bytes of one atom. */
struct ra_run {
    uint32_t value, offset, size;
};

struct ra_piece {
    uint32_t value;
    uint16_t offset, size;
    uint16_t end; /* within the mix; pieces leave no gaps */
};

/* One execution of an opaque op, at its node. It has a slice for each input and a value for each def. */
struct ra_term {
    uint32_t op, first_slice, first_value;
    uint32_t node; /* or, for a term made by substitution, RA_MADE_FROM | the function's own term that it came from */
};

static constexpr uint32_t RA_MADE_FROM = 0x80000000U;

static inline bool ra_is_made(const struct ra_term *term) {
    return term->node >= RA_MADE_FROM;
}

struct ra_values {
    struct ra_effort *effort;
    RA_VEC(struct ra_value) values;
    RA_VEC(struct ra_piece) pieces;
    RA_VEC(struct ra_slice) slices;
    RA_VEC(struct ra_term) terms; /* of the before side, of the after side, then those made by substitution */
    uint32_t first_after_term;
};

/* Once the effort has run out, these calls return undefined values, and no result may be trusted. */
bool ra_values_reset(struct ra_values *values, const struct ra_vocabulary *vocabulary, struct ra_effort *effort);
void ra_values_free(struct ra_values *values);

static inline uint32_t ra_value_add(struct ra_values *values, struct ra_value value) {
    return ra_allocated(values->effort, ra_vec_push(&values->values, value)) ? values->values.count - 1 : RA_UNDEFINED;
}

static inline uint8_t ra_constant_byte(const struct ra_value *constant, uint32_t offset) {
    if (offset >= 8)
        return constant->part >> 31 ? UINT8_MAX : 0;
    return (uint8_t)((offset < 4 ? constant->source : constant->part) >> offset % 4 * 8);
}

struct ra_run ra_mix_run(const struct ra_values *values, const struct ra_value *mix, uint32_t offset);

/* The longest run, of at most `size` bytes, that starts `skip` bytes into the slice. */
static inline struct ra_run ra_run_at(const struct ra_values *values, struct ra_slice slice, uint32_t skip,
                                      uint32_t size) {
    const struct ra_value *value = &values->values.at[slice.value];
    uint32_t offset = slice.offset + skip;
    if (offset >= value->size)
        return (struct ra_run){RA_ABSENT, 0, size};
    struct ra_run run = {slice.value, offset, value->size - offset};
    if (value->kind == RA_VALUE_MIX)
        run = ra_mix_run(values, value, offset);
    run.size = ra_min(run.size, size);
    return run;
}

/* The rank of the latest atom in the slice. */
uint32_t ra_slice_rank(const struct ra_values *values, struct ra_slice slice, uint32_t size);

/* The slice's first `size` bytes, with nothing after them. */
struct ra_slice ra_slice_cut(struct ra_values *values, struct ra_slice slice, uint32_t size);

/* Puts a value together from its least significant byte up. Only one may be under way. */
struct ra_mixer {
    struct ra_values *values;
    uint32_t first_piece, size;
};

static inline struct ra_mixer ra_mix_begin(struct ra_values *values) {
    return (struct ra_mixer){values, values->pieces.count, 0};
}

void ra_mix_append(struct ra_mixer *mixer, struct ra_slice slice, uint32_t size);
/* The value, which may be longer than what was appended only if that was at least `enough` bytes. */
uint32_t ra_mix_end(struct ra_mixer *mixer, uint32_t enough);

#endif
