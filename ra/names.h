/* Interns byte strings as dense ids, from 0 in order of arrival. A zeroed table is empty. */
#ifndef RA_NAMES_H
#define RA_NAMES_H

#include "ra/index.h"
#include "ra/vec.h"

struct ra_name_entry {
    const char *text; /* NUL-terminated; never moves */
    size_t length;
};

struct ra_names {
    RA_VEC(struct ra_name_entry) entries;
    struct ra_index index;
    RA_VEC(char *) chunks;
    char *spare;
    size_t spare_size;
};

/* RA_NONE without memory. */
uint32_t ra_names_intern(struct ra_names *names, const void *text, size_t length);
/* RA_NONE if it was never interned. */
uint32_t ra_names_find(const struct ra_names *names, const void *text, size_t length);
void ra_names_free(struct ra_names *names);

static inline const char *ra_names_text(const struct ra_names *names, uint32_t id) {
    return names->entries.at[id].text;
}

#endif
