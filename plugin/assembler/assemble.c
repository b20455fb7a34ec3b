/* Assembles ops that were printed out of context: each may need another dialect, an IT block, or its labels. */
#include "plugin/assembler/assemble.h"

#include "plugin/assembler/batch.h"
#include "ra/dump/view.h"

#include <stdio.h>

struct op {
    struct piece piece;
    bool is_refused, is_assembled;
    uint32_t code, length;
    struct ra_sizes sizes;
    char error[sizeof((struct piece *)0)->error]; /* the first, which is of the likeliest dialect */
};

struct work {
    struct batcher batcher;
    struct op *ops;
    struct piece **chosen;
    uint32_t count;
};

/* Others could read files, or change how the rest of the source is read. */
static bool is_allowed_directive(struct ra_view word) {
    static const char *const allowed[] = {
        ".byte",   ".short",  ".hword",        ".half",       ".word",   ".long",    ".int",    ".quad",
        ".dword",  ".xword",  ".2byte",        ".4byte",      ".8byte",  ".float",   ".double", ".inst",
        ".inst.n", ".inst.w", ".insn",         ".align",      ".balign", ".p2align", ".option", ".ltorg",
        ".syntax", ".thumb",  ".intel_syntax", ".att_syntax", ".rept",   ".endr",    ".space",  ".zero"};
    for (size_t i = 0; i < RA_COUNT_OF(allowed); i++)
        if (ra_view_is(word, allowed[i]))
            return true;
    return false;
}

/* Looks at how each statement starts. */
static void screen(struct op *op) {
    const char *text = op->piece.text;
    op->piece.is_alone = strstr(text, "/*") || strpbrk(text, "\"'\\");
    while (*text) {
        size_t length = 0;
        const char *end = text + strcspn(text, ";\r\n"), *word = next_word(&text, &length);
        if (!word || word >= end) {
            text = end + (*end != 0);
            continue;
        }
        char follower = text[strspn(text, " \t")];
        op->piece.is_alone |= follower == ':' || follower == '=' || *word == '.';
        if (follower == ':')
            continue;
        if (*word == '.' && !is_allowed_directive((struct ra_view){word, length})) {
            snprintf(op->error, sizeof op->error, "the directive %.*s is not allowed in an op", (int)length, word);
            op->is_refused = true;
        }
        text = end;
    }
}

/* If the op's first instruction failed for want of an IT block, takes the condition from the end of its mnemonic. */
static bool wants_it_block(const struct work *, struct piece *piece) {
    size_t length = strcspn(piece->text, " \t.;\n");
    if (!piece->failed || length < 3 || !strstr(piece->error, "must be in IT block"))
        return false;
    memcpy(piece->condition, piece->text + length - 2, 2);
    return true;
}

static bool wants_near_symbols(const struct work *work, struct piece *piece) {
    const char *rest = piece->text;
    size_t length = 0;
    for (const char *word; !piece->has_near_symbols && (word = next_word(&rest, &length));)
        piece->has_near_symbols =
            is_local_reference(word, length) || ra_names_find(&work->batcher.undefined, word, length) != RA_NONE;
    return piece->has_near_symbols;
}

static void take_result(struct op *op, bool replaces_code) {
    const struct piece *piece = &op->piece;
    if (piece->failed) {
        if (!op->error[0] || piece->condition[0])
            memcpy(op->error, piece->error, sizeof op->error);
        return;
    }
    if (replaces_code || !op->is_assembled) {
        op->code = piece->code;
        op->length = piece->length;
    }
    op->sizes.least = op->is_assembled ? ra_min(op->sizes.least, piece->size) : piece->size;
    op->sizes.most = ra_max(op->sizes.most, piece->size);
    op->is_assembled = true;
}

/* Assembles those of the first `count` chosen pieces that `wants`, which may be NULL, accepts. */
static void assemble_round(struct work *work, uint32_t count, bool (*wants)(const struct work *, struct piece *)) {
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct piece *piece = work->chosen[i];
        if (wants && !wants(work, piece))
            continue;
        work->chosen[i] = work->chosen[taken];
        work->chosen[taken++] = piece;
    }
    assemble_pieces(&work->batcher, work->chosen, taken);
    for (uint32_t i = 0; i < taken; i++)
        take_result((struct op *)work->chosen[i], !work->batcher.dialect->only_measures);
}

static void try_dialect(struct work *work, const struct dialect *dialect) {
    uint32_t count = 0;
    for (struct op *op = work->ops; op < work->ops + work->count; op++) {
        if (op->is_refused || (op->is_assembled && !dialect->only_measures) ||
            (dialect->foreign && strpbrk(op->piece.text, dialect->foreign)))
            continue;
        op->piece.has_near_symbols = false;
        work->chosen[count++] = &op->piece;
    }
    work->batcher.dialect = dialect;
    assemble_round(work, count, nullptr);
    if (dialect->has_it_blocks)
        assemble_round(work, count, wants_it_block);
    /* Left undefined, a label gives the op its longest form; put nearby, its shortest, and one that can be run. */
    assemble_round(work, count, wants_near_symbols);
    ra_names_free(&work->batcher.undefined);
}

bool assemble(const char *target, const char *const *texts, uint32_t count, ra_take_assembled *take, void *context) {
    struct work work = {
        .ops = calloc(count, sizeof *work.ops), .chosen = calloc(count, sizeof *work.chosen), .count = count};
    work.batcher.failed = !work.ops || !work.chosen;
    for (uint32_t i = 0; i < count && !work.batcher.failed; i++) {
        work.ops[i].piece.text = texts[i] + strspn(texts[i], " \t");
        screen(&work.ops[i]);
    }
    size_t dialect_count = 0;
    const struct dialect *dialects = dialects_of(target, &dialect_count);
    dialects_start();
    for (size_t i = 0; i < dialect_count && !work.batcher.failed; i++)
        try_dialect(&work, &dialects[i]);
    for (uint32_t i = 0; i < count && !work.batcher.failed; i++) {
        const struct op *op = &work.ops[i];
        struct ra_assembled assembled = {.error = op->error[0] ? op->error : "there is no assembler for the target"};
        if (op->is_assembled)
            assembled = (struct ra_assembled){nullptr, (const uint8_t *)ra_text_string(&work.batcher.code) + op->code,
                                              op->length, op->sizes};
        take(context, &assembled);
    }
    free(work.ops);
    free(work.chosen);
    ra_text_free(&work.batcher.code);
    return !work.batcher.failed;
}
