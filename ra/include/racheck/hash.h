/* The execution hash: runs a function on made-up values, and folds all that it can be seen to do into one number.
 * A correct allocation has its source's hash on any machine. Equal hashes are evidence, not proof. */
#ifndef RACHECK_HASH_H
#define RACHECK_HASH_H

#include <racheck/function.h>

struct ra_hash {
    uint64_t value;
    /* An op read bytes that hold nothing. An allocation may put anything there, so its hash may rightly differ. */
    bool read_undefined;
    uint32_t undefined_tag; /* of the first such op */
};

/* RA_BAD_INPUT if the function is not finished. */
RA_API enum ra_status ra_hash_function(const struct ra_function *function, struct ra_hash *hash);

#endif
