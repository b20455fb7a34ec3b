/* Has LLVM assemble many texts in one go. */
#ifndef PLUGIN_ASSEMBLER_BATCH_H
#define PLUGIN_ASSEMBLER_BATCH_H

#include "plugin/assembler/dialects.h"
#include "ra/names.h"
#include "ra/text.h"

/* One text, and what became of it. */
struct piece {
    const char *text;
    char condition[4];     /* of the IT instruction to put before it, or empty */
    bool is_alone;         /* it defines labels or has directives, which could affect its neighbours */
    bool has_near_symbols; /* the symbols that it leaves undefined are to be put just after it */

    bool failed;
    char error[160];
    uint32_t code, length; /* in the batcher's `code`, with the IT instruction */
    uint32_t size;         /* without it */
};

struct batcher {
    const struct dialect *dialect;
    struct ra_text code;
    struct ra_names undefined; /* the symbols that some text used and did not define */
    bool failed;               /* for want of memory */
};

/* Fills in the result of each piece. The order of `pieces` changes. */
void assemble_pieces(struct batcher *batcher, struct piece **pieces, uint32_t count);

/* Takes the next word that could be a symbol off `*rest`, and gives its length. NULL if there is none. */
const char *next_word(const char **rest, size_t *length);
/* Whether it is such as `1b` or `2f`. */
bool is_local_reference(const char *word, size_t length);

#endif
