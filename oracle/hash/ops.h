/* What each kind of op does to the registers and slots of the execution hash. */
#ifndef RA_ORACLE_HASH_OPS_H
#define RA_ORACLE_HASH_OPS_H

#include "oracle/hash/memory.h"

/* Allocation failure sticks in the memory. */
struct ra_hash_machine {
    const struct ra_function *function;
    struct ra_hash_memory memory;
    uint64_t steps; /* the ordered ops begun so far */
    bool read_undefined;
    uint32_t undefined_tag;
    RA_VEC(ra_cell) staged; /* of copies under way: each source's count of cells, then the cells */
    RA_VEC(uint64_t) words; /* of one op, to be hashed */
    ra_cell cells[RA_MAX_PLACE_BYTES];
};

/* Returns the hash of the op's name and inputs, from which its results are made. */
uint64_t ra_hash_run_opaque(struct ra_hash_machine *machine, const struct ra_op *op);
void ra_hash_run_copy(struct ra_hash_machine *machine, const struct ra_op *op);
/* Runs the overwrites and phis of an edge, and returns the block that it leads to. `target` is an operand of `op`. */
uint32_t ra_hash_take_edge(struct ra_hash_machine *machine, uint32_t from, const struct ra_op *op, uint32_t target);

#endif
