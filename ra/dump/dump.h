/* An op dump, or a listing from a compiler or a disassembler, as flat arrays in the order of the file.
 *
 * The reader handles lines, labels, comments, directives and claims. An op's text is left to its backend, and equal
 * texts share an id, so each is parsed and checked once. Views point into the file's text, which must outlive the dump.
 */
#ifndef RA_DUMP_DUMP_H
#define RA_DUMP_DUMP_H

#include "ra/dump/view.h"
#include "ra/names.h"

static constexpr uint32_t RA_MAX_DUMP_ITEMS = 20000000U;
static constexpr uint32_t RA_MAX_OP_LENGTH = 65536U;
static constexpr uint32_t RA_MAX_CLAIMED_BYTES = 65536U;
static constexpr uint64_t RA_NO_ADDRESS = UINT64_MAX;

/* `count` items of one of the dump's arrays, from `first`. */
struct ra_range {
    uint32_t first, count;
};

/* What a backend believes about an op. Each range is of `listed`, in the order written, repeats included. */
struct ra_dump_effect {
    struct ra_range defs, uses, clobbers, early, rmw, implicit;
};

/* `// ra: defs=r0 uses=r1 size=4 bytes=8818`. A list that is left out is empty. */
struct ra_dump_claims {
    struct ra_dump_effect effect;
    bool has_bytes;            /* they may be none, for an op that encodes to nothing */
    uint32_t size;             /* the estimate, or RA_NONE */
    bool size_is_bound;        /* it was given as `size<=N` */
    struct ra_range untracked; /* of `listed`: what the `.untracked` lines above it name */
    struct ra_range rewrites;  /* of `rewrites` */
};

/* `.rewrite defs=r0:r10 uses=r0:r11 -> declined`: one call of the backend's rewrite_op. */
struct ra_dump_rewrite {
    uint32_t line;
    /* Of `listed`, two items (from, to) for each pair. No register is mapped twice, and those left out stay. */
    struct ra_range def_map, use_map;
    bool declined;
    struct ra_dump_effect result;
};

struct ra_dump_op {
    uint32_t line;
    uint32_t text;          /* in `texts`: trimmed, without label or comment. A claims line keeps its labels and `;`. */
    uint32_t claims;        /* in `claims`, or RA_NONE */
    bool is_a32;            /* the listing says that it is Arm code, not Thumb */
    struct ra_range bytes;  /* of `bytes`, in memory order: what a disassembler or the claims gave, if any */
    uint64_t address;       /* in a disassembly; otherwise RA_NO_ADDRESS */
    const char *relocation; /* the symbol that `objdump -r` shows for it, or NULL */
    const char *unreadable; /* why no backend can be asked about it (a macro, undecoded bytes), or NULL */
};

/* A numeric label such as `1` may repeat: `1b` and `1f` are the nearest before and after. */
struct ra_dump_label {
    struct ra_view name;
    uint32_t line;
    uint32_t next_op, next_datum; /* how many of each came before it in the file */
};

/* A data directive inside a function: part of a jump table or of a literal pool. */
struct ra_dump_datum {
    struct ra_view text; /* as written: `.byte (.LBB0_3-(.LCPI0_0+4))/2`, `.word 0x0a0b0c0d` */
    uint32_t line;
    uint32_t next_op;
    uint64_t address;       /* as for an op */
    const char *relocation; /* as for an op */
};

/* Every op lies in a function, and every function has an op. */
struct ra_dump_function {
    const char *name;   /* NULL for ops that come before any name */
    const char *member; /* the object file that a disassembler found it in, or NULL; names repeat across members */
    uint32_t line;
    struct ra_range ops, labels, data;
};

struct ra_dump {
    const char *target; /* from `.target`, in lower case, or NULL */
    uint32_t target_line;
    const char *file_format; /* from a disassembler's header, such as elf32-littlearm, or NULL */
    bool has_macros;         /* or aliases or includes, so an op may be written in words that no backend knows */

    RA_VEC(struct ra_dump_function) functions;
    RA_VEC(struct ra_dump_op) ops;
    RA_VEC(struct ra_dump_label) labels;
    RA_VEC(struct ra_dump_datum) data;
    RA_VEC(struct ra_dump_claims) claims;
    RA_VEC(struct ra_dump_rewrite) rewrites;
    RA_VEC(uint8_t) bytes;
    ra_ids listed; /* ids in `registers` */

    struct ra_names texts;
    struct ra_names registers; /* as first spelled: letter case does not tell registers apart */
    struct ra_names strings;   /* owns the other names */
};

/* What `.target` names, if that comes before the first op; otherwise empty. It reads only that far, so that the caller
 * can choose a reader and a backend. */
struct ra_view ra_dump_peek_target(const char *text, size_t size);

/* `comment_starts` is the backend's, or NULL. Free the dump whatever the status. */
enum ra_status ra_dump_read(struct ra_dump *dump, const char *text, size_t size, const char *comment_starts,
                            struct ra_error *error);
void ra_dump_free(struct ra_dump *dump);

/* NUL-terminated. */
static inline struct ra_view ra_dump_text(const struct ra_dump *dump, const struct ra_dump_op *op) {
    const struct ra_name_entry *entry = &dump->texts.entries.at[op->text];
    return (struct ra_view){entry->text, entry->length};
}

/* The name of item `index` of a range of `listed`. */
static inline const char *ra_dump_register(const struct ra_dump *dump, struct ra_range range, uint32_t index) {
    return ra_names_text(&dump->registers, dump->listed.at[range.first + index]);
}

#endif
