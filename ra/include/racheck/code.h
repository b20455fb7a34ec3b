/* A function in a backend's own ops, laid out as its listing would be. Everything here is borrowed from the caller. */
#ifndef RACHECK_CODE_H
#define RACHECK_CODE_H

#include <racheck/backend.h>
#include <racheck/report.h>

enum ra_item_kind {
    RA_ITEM_OP,
    RA_ITEM_LABEL, /* `text` is its name */
    RA_ITEM_DATA   /* `text` is a directive among the ops, as `.word 5`: part of a literal pool or a branch table */
};

struct ra_item {
    enum ra_item_kind kind;
    uint32_t line;  /* for findings; 0 stands for the item's position, from 1 */
    const void *op; /* NULL for an op that the backend could not parse */
    /* Not NUL-terminated. An op may go without: findings then show what the backend prints. */
    const char *text;
    size_t length;
    /* On a call, tail call or return of the before side: the names of the argument or result registers that it really
     * reads, with commas between. NULL leaves that to be inferred. */
    const char *uses;
    size_t uses_length;
    /* In a disassembly: where the item lies, and the symbol of a relocation on it, if any. */
    bool has_address;
    uint64_t address;
    const char *symbol;
    size_t symbol_length;
};

struct ra_code {
    const char *name;
    const char *file; /* may be NULL */
    uint32_t line;
    const struct ra_item *items;
    size_t count;
};

/* Working memory for one backend, which must outlive it. One thread at a time may use it. */
struct ra_code_checker;

/* NULL without memory. */
RA_API struct ra_code_checker *ra_code_checker_new(const struct ra_backend *backend);
RA_API void ra_code_checker_free(struct ra_code_checker *checker);

/* The allocation oracle on a backend's own ops, with roles from reg_effect. It counts one function, checked or
 * unchecked. racheck/meaning.h says what each optional callback adds. */
RA_API enum ra_status ra_check_code(struct ra_code_checker *checker, const struct ra_code *before,
                                    const struct ra_code *after, struct ra_report *report, struct ra_error *error);

#endif
