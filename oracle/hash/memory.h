/* The registers and slots of the execution hash, a byte at a time.
 *
 * A byte is a 64-bit cell, so that two different bytes are never equal by chance. Byte i of a made-up value is the
 * value's first cell plus i; a value therefore has any width that is asked of it. */
#ifndef RA_ORACLE_HASH_MEMORY_H
#define RA_ORACLE_HASH_MEMORY_H

#include "ra/function/function.h"

typedef uint64_t ra_cell;

/* Cells below these are the bytes of plain numbers, and those above are bytes of made-up values. */
enum {
    RA_CELL_UNDEFINED = 256,
    RA_CELL_VACANT /* undefined too, and past the end of what a virtual register or slot holds */
};

struct ra_hash_storage {
    size_t first_cell;
    uint32_t run; /* the cells are stale unless this is the current run */
    uint32_t size;
};

struct ra_hash_memory {
    const struct ra_function *function;
    struct ra_hash_storage *storages; /* the vocabulary's roots, then the function's variables */
    ra_cell *cells;
    uint32_t run;
    bool keeps_history;
    RA_VEC(ra_cell) history; /* before each store: the storage's cells, then its number */
    bool failed;
};

/* False without memory. It needs freeing either way. */
bool ra_hash_memory_init(struct ra_hash_memory *memory, const struct ra_function *function);
void ra_hash_memory_free(struct ra_hash_memory *memory);

/* An XXH3 of two numbers, the same in either byte order. */
uint64_t ra_hash_pair(uint64_t first, uint64_t second);

/* The first cell of the value that a hash stands for. */
static inline ra_cell ra_cell_of_hash(uint64_t hash) {
    return (hash | (uint64_t)1 << 63) & ~(uint64_t)(2 * RA_MAX_PLACE_BYTES - 1);
}

/* Gives each register a new entry value, and empties all else. */
static inline void ra_hash_next_run(struct ra_hash_memory *memory) {
    memory->run++;
}

/* Cells go in and out least significant first. `cells` has room for the place's size; the count is returned. */
uint32_t ra_hash_load(struct ra_hash_memory *memory, struct ra_place place, ra_cell *cells);
void ra_hash_store(struct ra_hash_memory *memory, struct ra_place place, const ra_cell *cells, uint32_t count);
/* Does what a def's flags say to the other bytes of its storage. */
void ra_hash_store_rest(struct ra_hash_memory *memory, const struct ra_operand *def);

/* Takes back the stores made since the history had this length. */
void ra_hash_rewind(struct ra_hash_memory *memory, uint32_t length);

/* The least significant byte. */
const ra_cell *ra_hash_address(struct ra_hash_memory *memory, struct ra_place place);
bool ra_hash_holds_entry_value(struct ra_hash_memory *memory, struct ra_place reg);

#endif
