/* Half of the time, edits an input by lines and words, which leaves it well formed far more often than bytes do. */
#include "tests/fuzz/fuzz.h"
#include "tests/generic/random/random.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
[[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

enum edit { SWAP_WORD, SWAP_WORD_ON_ONE_SIDE, COPY_LINE, COPY_LINE_TO_ONE_SIDE, DROP_LINE, EDIT_COUNT };

/* The run of characters without a separator, around a random one. */
static struct ra_view piece_of(struct ra_view text, const char *separators, struct random *random) {
    const char *start = text.at + below(random, (uint32_t)text.length), *end = start;
    while (start > text.at && !strchr(separators, start[-1]))
        start--;
    while (end < ra_view_end(text) && !strchr(separators, *end))
        end++;
    return ra_view_between(start, end);
}

static void put(struct ra_text *out, struct ra_view text) {
    ra_text_append(out, text.at, text.length);
}

static void put_with_other_word(struct ra_text *out, struct ra_view line, struct ra_view all, struct random *random) {
    static const char separators[] = " \t\n,:=<>{}\"";
    struct ra_view old = piece_of(line, separators, random), new = piece_of(all, separators, random);
    /* Words that start alike, such as two registers, most often fit the same place. */
    for (int tries = 8; tries && old.length && !(new.length && new.at[0] == old.at[0]); tries--)
        new = piece_of(all, separators, random);
    put(out, ra_view_between(line.at, old.at));
    put(out, new);
    put(out, ra_view_between(ra_view_end(old), ra_view_end(line)));
}

static void put_edited(struct ra_text *out, struct ra_view line, struct ra_view all, struct random *random) {
    bool has_sides = ra_view_find(all, "\n<") || ra_view_find(all, "\n>");
    enum edit edit = (enum edit)below(random, EDIT_COUNT);
    if (edit == DROP_LINE)
        return;
    if (edit == COPY_LINE || edit == COPY_LINE_TO_ONE_SIDE) {
        put(out, line);
        ra_text_put(out, edit == COPY_LINE || !has_sides ? "\n" : one_in(random, 2) ? "\n<" : "\n>");
        put(out, fuzz_unmarked(piece_of(all, "\n", random)));
        return;
    }
    if (edit == SWAP_WORD_ON_ONE_SIDE && has_sides && fuzz_unmarked(line).at == line.at) {
        ra_text_put(out, "<");
        put(out, line);
        ra_text_put(out, "\n>");
    }
    put_with_other_word(out, line, all, random);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    struct random random = seeded(seed);
    if (!size || one_in(&random, 2))
        return LLVMFuzzerMutate(data, size, capacity);
    struct ra_view all = {(const char *)data, size}, line = piece_of(all, "\n", &random);
    struct ra_text out = {};
    put(&out, ra_view_between(all.at, line.at));
    put_edited(&out, line, all, &random);
    put(&out, ra_view_between(ra_view_end(line), ra_view_end(all)));
    size = out.length < capacity ? out.length : capacity;
    memcpy(data, ra_text_string(&out), size);
    ra_text_free(&out);
    return size;
}
