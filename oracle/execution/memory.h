/* A guest's data memory. Every address can be read and written, and holds a function of the address until it is stored
 * to, so a run needs no set-up and the same run gives the same result. */
#ifndef ORACLE_EXECUTION_MEMORY_H
#define ORACLE_EXECUTION_MEMORY_H

#include "oracle/execution/machine.h"

/* What memory holds at first: noise, with `word` in `share` of every four 8-byte cells. */
struct ra_contents {
    uint64_t seed, word;
    uint64_t noise_mask;
    unsigned share;
};

enum { RA_MAX_CELLS = 4096 };

/* Eight aligned bytes that were stored to. The masks have 0xff for each byte. */
struct ra_cell {
    uint64_t address, value;
    uint64_t written, read_back;
    uint32_t slot;
};

/* A zeroed one is ready for ra_memory_reset. */
struct ra_memory {
    struct ra_contents contents;
    uint64_t stack;
    uint64_t loads;    /* a digest of the addresses whose first contents were read */
    uint32_t revisits; /* bytes, away from the stack, that the run stored and then touched again */
    bool read_back, overflowed;
    uint32_t cell_count;
    struct ra_cell cells[RA_MAX_CELLS];
    uint16_t slots[2 * RA_MAX_CELLS]; /* a hash table of 1 + an index into `cells` */
};

void ra_memory_reset(struct ra_memory *memory, const struct ra_contents *contents, uint64_t stack);
uint64_t ra_memory_load(struct ra_memory *memory, uint64_t address, unsigned size);
void ra_memory_store(struct ra_memory *memory, uint64_t address, unsigned size, uint64_t value);

/* A digest of what the run left in memory for others, or 0 for nothing. What it read back itself is no part of that,
 * and then neither is what lies below `stack`, its final stack pointer: it saved a register there. */
uint64_t ra_memory_stores(const struct ra_memory *memory, uint64_t stack);

#endif
