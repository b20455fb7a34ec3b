/* The names, machine registers and classes that the two sides of an allocation share. */
#ifndef RA_FUNCTION_VOCABULARY_H
#define RA_FUNCTION_VOCABULARY_H

#include "ra/names.h"

#include <racheck/function.h>

/* Bytes of one storage. In the vocabulary that is a root: a register with storage of its own. */
struct ra_span {
    uint32_t storage;
    uint16_t offset, size;
};

static inline bool ra_spans_overlap(struct ra_span a, struct ra_span b) {
    return a.storage == b.storage && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

struct ra_machine_register {
    ra_name name;
    uint16_t size;
    bool is_root, is_declared;
    uint32_t first_span, span_count; /* least significant first */
    struct ra_span lowest;           /* the first of them, at hand */
};

struct ra_class {
    ra_name name;
    uint32_t first_member, member_count;
};

struct ra_vocabulary {
    struct ra_names names;
    RA_VEC(struct ra_machine_register) registers; /* by the number in a place's id */
    RA_VEC(struct ra_span) spans;
    ra_ids roots;                    /* storage -> register */
    ra_ids register_of_name;         /* RA_NONE, or past the end, for other names */
    ra_ids class_of_name;            /* 0, or past the end, for other names */
    RA_VEC(struct ra_class) classes; /* class n is at n - 1 */
    RA_VEC(struct ra_place) class_members;
    uint16_t widest_register;
    enum ra_status status;
    struct ra_error error;
};

static inline enum ra_place_kind ra_place_kind(struct ra_place place) {
    return (enum ra_place_kind)(place.id >> 30);
}

static inline uint32_t ra_place_number(struct ra_place place) {
    return place.id & RA_MAX_PLACE_NUMBER;
}

static inline const char *ra_name_text(const struct ra_vocabulary *vocabulary, ra_name name) {
    return ra_names_text(&vocabulary->names, name);
}

/* Walks the storage under a register's place, least significant bytes first. */
struct ra_span_walk {
    const struct ra_span *next;
    uint32_t skip, left;
};

static inline struct ra_span_walk ra_register_spans(const struct ra_vocabulary *vocabulary, struct ra_place place) {
    const struct ra_machine_register *reg = &vocabulary->registers.at[ra_place_number(place)];
    return (struct ra_span_walk){&vocabulary->spans.at[reg->first_span], place.offset, place.size};
}

/* Only while `left` is not 0. */
static inline struct ra_span ra_span_next(struct ra_span_walk *walk) {
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the builder keeps a place within its spans */
    while (walk->skip >= walk->next->size)
        walk->skip -= walk->next++->size;
    struct ra_span span = *walk->next++;
    span.offset = (uint16_t)(span.offset + walk->skip);
    span.size = (uint16_t)ra_min(span.size - walk->skip, walk->left);
    walk->skip = 0;
    walk->left -= span.size;
    return span;
}

/* Whether the place is bytes of a register of this vocabulary. A size of 0 is replaced by the register's. */
static inline bool ra_resolve_register(const struct ra_vocabulary *vocabulary, struct ra_place *place) {
    if (place->id >= vocabulary->registers.count)
        return false;
    uint16_t size = vocabulary->registers.at[place->id].size;
    if (!place->size)
        place->size = size;
    return place->offset + place->size <= size;
}

/* 0 if no class has this name. */
uint16_t ra_class_named(const struct ra_vocabulary *vocabulary, ra_name name);

#endif
