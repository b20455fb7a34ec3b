/* A toy machine, its backend for racheck, and a register allocator built on that backend's two tables. */
#ifndef TOY_H
#define TOY_H

#include <racheck/hook.h>

enum toy_opcode { TOY_CONST, TOY_ADD, TOY_LOAD, TOY_STORE, TOY_SPILL, TOY_RELOAD, TOY_OPCODE_COUNT };

/* r0 to r2 are allocated. r3 and r4 take reloads, and r5 a result on its way to a slot. */
enum { TOY_ALLOCATABLE = 3, TOY_USE_SCRATCH = 3, TOY_DEF_SCRATCH = 5, TOY_REGISTER_COUNT = 16 };
enum { TOY_MOST_OPS = 64, TOY_MOST_VALUES = 16 };

/*   const a, number    add a, b, c    load a, b    store a, b    spill a, number    reload a, number */
struct toy_op {
    uint32_t opcode;
    ra_reg a, b, c;
    int32_t number;
};

struct toy_function {
    const char *name;
    struct toy_op ops[TOY_MOST_OPS];
    uint32_t count;
};

/* With `drifts`, rewrite_op takes the value of a store for a def. */
const struct ra_backend *toy_backend(bool drifts);

/* Gives the function machine registers, in place. It may have a quarter of TOY_MOST_OPS. `hook` may be NULL. */
enum ra_status toy_allocate(const struct ra_backend *backend, struct toy_function *function, struct ra_hook *hook,
                            struct ra_report *report, struct ra_error *error);

/* Stores 1 at address 40 and 2 at address 22, with more values live than there are registers. */
struct toy_function toy_sample(void);

#endif
