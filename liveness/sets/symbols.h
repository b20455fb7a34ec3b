/* The labels and data of a function, and what its operands refer to. */
#ifndef RA_LIVENESS_SETS_SYMBOLS_H
#define RA_LIVENESS_SETS_SYMBOLS_H

#include "ra/dump/view.h"
#include "ra/index.h"
#include "ra/vec.h"

#include <racheck/code.h>

/* One value of a data directive. */
struct ra_datum {
    struct ra_view text;
    uint64_t number;
    uint64_t position; /* its address in a disassembly; otherwise the size of all the data before it */
    uint32_t item, size;
    bool is_number;
};

struct ra_label {
    uint32_t item;
    uint32_t op;      /* the op that it stands on, counted among ops; RA_NONE if it stands on data */
    uint32_t datum;   /* the datum that it stands on, or RA_NONE */
    uint32_t ordinal; /* how many labels of its name precede it */
    uint32_t repeats; /* of the first of a name, how many follow */
};

/* A zeroed one is empty. */
struct ra_symbols {
    const struct ra_code *code;
    ra_ids ops; /* the item of each */
    RA_VEC(struct ra_label) labels;
    RA_VEC(struct ra_datum) data;
    struct ra_index by_name;
};

static inline struct ra_view ra_item_text(const struct ra_item *item) {
    return (struct ra_view){item->text ? item->text : "", item->text ? item->length : 0};
}

static inline uint32_t ra_item_line(const struct ra_code *code, uint32_t item) {
    return code->items[item].line ? code->items[item].line : item + 1;
}

/* False without memory. */
bool ra_symbols_collect(struct ra_symbols *symbols, const struct ra_code *code);
void ra_symbols_free(struct ra_symbols *symbols);

/* The label that `name` means in item `from`, where `1b` and `1f` are the nearest `1` back and forward. Or NULL. */
const struct ra_label *ra_find_label(const struct ra_symbols *symbols, struct ra_view name, uint32_t from);
/* Each is RA_NONE if nothing lies there. */
uint32_t ra_op_at_address(const struct ra_symbols *symbols, uint64_t address);
uint32_t ra_datum_at(const struct ra_symbols *symbols, uint64_t position);
/* The `size` bytes at `position`, least significant first. False unless all are numbers. */
bool ra_read_data(const struct ra_symbols *symbols, uint64_t position, uint32_t size, uint64_t *value);

/* Takes the next name or number off an expression. Empty at its end. */
struct ra_view ra_take_symbol(struct ra_view *expression);
/* All of `text`, with an optional sign, in `base` unless it starts with 0x. */
bool ra_parse_number(struct ra_view text, unsigned base, uint64_t *number);

#endif
