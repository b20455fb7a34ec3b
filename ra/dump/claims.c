/* Claims, `.rewrite` records and `.untracked`: lists of register names under keys. */
#include "ra/dump/lines.h"
#include "ra/dump/reader.h"

#include <racheck/backend.h>

#include <stdio.h>

enum { LONGEST_REGISTER_NAME = 128, MOST_UNTRACKED = 4096, MOST_NUMBER_DIGITS = 9, TELLING_LENGTH = 100 };

enum key { DEFS, USES, CLOBBERS, EARLY, RMW, IMPLICIT, SIZE, SIZE_BOUND, BYTES, KEY_COUNT };
static const char *const key_names[KEY_COUNT] = {"defs",     "uses", "clobbers", "early", "rmw",
                                                 "implicit", "size", "size<",    "bytes"};

/* A place where keys may stand allows those before `end`. */
struct key_set {
    enum key end;
    const char *names;
};
static const struct key_set claim_keys = {KEY_COUNT, "defs, uses, clobbers, early, rmw, implicit, size or bytes"};
static const struct key_set result_keys = {SIZE, "`declined`, or defs, uses, clobbers, early, rmw or implicit"};
static const struct key_set map_keys = {CLOBBERS, "defs or uses"};

/* Whether `comment`, without its opening characters, starts with `ra:`; if so, that is taken off. */
static bool take_marker(struct ra_view *comment) {
    struct ra_view rest = ra_view_trim(*comment);
    if (!ra_view_starts(rest, "ra"))
        return false;
    rest = ra_view_trim(ra_view_after(rest, 2));
    if (!ra_view_starts(rest, ":") || ra_view_starts(rest, "::"))
        return false;
    *comment = ra_view_after(rest, 1);
    return true;
}

bool ra_find_claims(struct ra_view line, struct ra_view *before, struct ra_view *claims) {
    const char *end = ra_view_end(line);
    for (const char *at = line.at; (at = memchr(at, '/', (size_t)(end - at))); at++) {
        if (at + 1 == end || at[1] != '/')
            continue;
        *claims = ra_view_between(at + 2, end);
        if (take_marker(claims)) {
            *before = ra_view_trim(ra_view_between(line.at, at));
            *claims = ra_without_comment(*claims);
            return true;
        }
    }
    return false;
}

bool ra_refuse_misspelt_claims(struct ra_reader *reader, struct ra_view comment) {
    comment.length = comment.length > TELLING_LENGTH ? TELLING_LENGTH : comment.length;
    struct ra_view rest = ra_view_trim(ra_view_after(comment, ra_view_starts(comment, "//") ? 2 : 1));
    if (!ra_view_starts(rest, "ra") || rest.length == 2 || ra_is_letter(rest.at[2]) ||
        !(ra_view_find(rest, "defs=") || ra_view_find(rest, "uses=") || ra_view_find(rest, "size=")))
        return true;
    return ra_reader_fail(reader, "claims start with `// ra:`, not `%.*s`", RA_QUOTE(comment));
}

/* A value runs up to the next key, so it may be empty or have blanks after its commas. */
static struct ra_view take_value(struct ra_view *rest) {
    const char *stop = memchr(rest->at, '=', rest->length);
    if (stop) {
        while (stop > rest->at && ra_is_blank(stop[-1]))
            stop--;
        while (stop > rest->at && !ra_is_blank(stop[-1]) && stop[-1] != ',')
            stop--;
    }
    struct ra_view value = stop ? ra_view_between(rest->at, stop) : *rest;
    *rest = ra_view_after(*rest, value.length);
    return ra_view_trim(value);
}

/* A key that is not given keeps a NULL value. */
static bool split_keys(struct ra_reader *reader, struct ra_view text, const struct key_set *allowed,
                       struct ra_view values[KEY_COUNT]) {
    for (text = ra_view_trim(text); text.length;) {
        bool has_value = memchr(text.at, '=', text.length) != nullptr;
        struct ra_view name = ra_view_take_until(&text, '=');
        enum key key = 0;
        while (key < allowed->end && !ra_view_is(name, key_names[key]))
            key++;
        if (key == allowed->end)
            return ra_reader_fail(reader, "unknown key `%.*s`; expected %s, as key=value", RA_QUOTE(name),
                                  allowed->names);
        if (!has_value)
            return ra_reader_fail(reader, "`%s` needs `=` and a value", key_names[key]);
        if (values[key].at)
            return ra_reader_fail(reader, "`%s` is given twice", key_names[key]);
        values[key] = take_value(&text);
    }
    return true;
}

static bool list_register(struct ra_reader *reader, struct ra_view name) {
    if (!name.length)
        return ra_reader_fail(reader, "a register's name is missing");
    if (name.length > LONGEST_REGISTER_NAME)
        return ra_reader_fail(reader, "a register's name is longer than the limit of %d", LONGEST_REGISTER_NAME);
    for (size_t i = 0; i < name.length; i++)
        if (ra_is_blank(name.at[i]) || name.at[i] == ':' || name.at[i] == ';')
            return ra_reader_fail(reader, "`%.*s` is not one register; a list has commas, and a key has `=`",
                                  RA_QUOTE(name));
    struct ra_dump *dump = reader->dump;
    struct ra_view folded;
    if (!ra_reader_fold(reader, name, &folded))
        return false;
    uint32_t id = ra_names_intern(&reader->folded_registers, folded.at, folded.length);
    if (id == dump->registers.entries.count)
        id = ra_names_intern(&dump->registers, name.at, name.length);
    return ra_reader_had_memory(reader, id != RA_NONE && ra_vec_push(&dump->listed, id));
}

/* Takes the number off the end of a name. */
static bool take_number(struct ra_view *name, uint32_t *number) {
    uint32_t digits = 0, scale = 1;
    for (*number = 0; name->length && ra_is_digit(name->at[name->length - 1]); scale *= 10) {
        if (++digits > MOST_NUMBER_DIGITS)
            return false;
        *number += scale * (uint32_t)(name->at[--name->length] - '0');
    }
    return digits != 0;
}

/* One register, or a run such as r0-r3. */
static bool list_item(struct ra_reader *reader, struct ra_view item) {
    struct ra_view last = item;
    struct ra_view first = ra_view_take_until(&last, '-');
    uint32_t from, to;
    if (!take_number(&first, &from) || !take_number(&last, &to) || !ra_view_equal(first, last) ||
        first.length > LONGEST_REGISTER_NAME)
        return list_register(reader, item);
    if (from > to || to - from >= RA_MAX_FIELDS)
        return ra_reader_fail(reader, "`%.*s` must run upwards, over at most %u registers", RA_QUOTE(item),
                              RA_MAX_FIELDS);
    for (; from <= to; from++) {
        char name[LONGEST_REGISTER_NAME + 16];
        snprintf(name, sizeof name, "%.*s%u", (int)first.length, first.at, from);
        if (!list_register(reader, ra_view_of(name)))
            return false;
    }
    return true;
}

static bool list_pair(struct ra_reader *reader, struct ra_view item) {
    if (!ra_view_find(item, ":"))
        return ra_reader_fail(reader, "a map holds pairs such as r0:r10, not `%.*s`", RA_QUOTE(item));
    return list_register(reader, ra_view_take_until(&item, ':')) && list_register(reader, item);
}

static bool read_list(struct ra_reader *reader, struct ra_view text, bool of_pairs, struct ra_range *range) {
    const ra_ids *listed = &reader->dump->listed;
    *range = (struct ra_range){listed->count, 0};
    while (text.length && !ra_view_is(text, "-")) {
        struct ra_view item = ra_view_take_until(&text, ',');
        if (!(of_pairs ? list_pair(reader, item) : list_item(reader, item)))
            return false;
        range->count = listed->count - range->first;
        if (range->count > RA_MAX_FIELDS << of_pairs)
            return ra_reader_fail(reader, "a list is longer than the limit of %u registers", RA_MAX_FIELDS);
    }
    return true;
}

static bool read_map(struct ra_reader *reader, struct ra_view text, struct ra_range *map) {
    if (!read_list(reader, text, true, map))
        return false;
    uint32_t *listed = reader->dump->listed.at;
    uint32_t end = map->first;
    for (uint32_t pair = map->first; pair < map->first + map->count; pair += 2) {
        uint32_t earlier = map->first;
        while (earlier < end && listed[earlier] != listed[pair])
            earlier += 2;
        /* A script that prints a pair for each field repeats itself when two fields hold one register. */
        if (earlier < end && listed[earlier + 1] != listed[pair + 1])
            return ra_reader_fail(reader, "one map sends `%s` to two registers",
                                  ra_names_text(&reader->dump->registers, listed[pair]));
        if (earlier == end) {
            listed[end++] = listed[pair];
            listed[end++] = listed[pair + 1];
        }
    }
    map->count = end - map->first;
    return true;
}

static bool read_effect(struct ra_reader *reader, const struct ra_view values[KEY_COUNT],
                        struct ra_dump_effect *effect) {
    struct ra_range *lists[] = {[DEFS] = &effect->defs,   [USES] = &effect->uses, [CLOBBERS] = &effect->clobbers,
                                [EARLY] = &effect->early, [RMW] = &effect->rmw,   [IMPLICIT] = &effect->implicit};
    for (enum key key = 0; key < RA_COUNT_OF(lists); key++)
        if (!read_list(reader, values[key], false, lists[key]))
            return false;
    return true;
}

static bool read_size(struct ra_reader *reader, struct ra_view text, uint32_t *size) {
    int base = ra_view_starts(text, "0x") ? 16 : 10;
    struct ra_view digits = ra_view_after(text, base == 16 ? 2 : 0);
    bool is_number = digits.length != 0;
    *size = 0;
    for (size_t i = 0; i < digits.length && is_number; i++) {
        int digit = ra_hex_digit(digits.at[i]);
        *size = *size * (uint32_t)base + (uint32_t)digit;
        is_number = digit >= 0 && digit < base && *size <= RA_MAX_CLAIMED_BYTES;
    }
    return is_number || ra_reader_fail(reader, "`size` is a number of bytes up to %u, not `%.*s`", RA_MAX_CLAIMED_BYTES,
                                       RA_QUOTE(text));
}

static bool read_bytes(struct ra_reader *reader, struct ra_view text, struct ra_range *range) {
    struct ra_dump *dump = reader->dump;
    *range = (struct ra_range){dump->bytes.count, 0};
    for (struct ra_view rest = text; rest.length; rest = ra_view_trim(ra_view_after(rest, 2))) {
        int high = ra_hex_digit(rest.at[0]), low = rest.length > 1 ? ra_hex_digit(rest.at[1]) : -1;
        if (high < 0 || low < 0)
            return ra_reader_fail(reader, "`bytes` is two hex digits for each byte, in memory order, not `%.*s`",
                                  RA_QUOTE(text));
        if (++range->count > RA_MAX_CLAIMED_BYTES)
            return ra_reader_fail(reader, "`bytes` is longer than the limit of %u bytes", RA_MAX_CLAIMED_BYTES);
        if (!ra_reader_had_memory(reader, ra_vec_push(&dump->bytes, (uint8_t)(high << 4 | low))))
            return false;
    }
    return true;
}

bool ra_read_claims(struct ra_reader *reader, struct ra_view text) {
    struct ra_dump *dump = reader->dump;
    struct ra_dump_op *op = ra_vec_last(&dump->ops);
    struct ra_view values[KEY_COUNT] = {};
    struct ra_dump_claims claims = {
        .size = RA_NONE, .untracked = reader->untracked, .rewrites.first = dump->rewrites.count};
    if (!split_keys(reader, text, &claim_keys, values) || !read_effect(reader, values, &claims.effect))
        return false;
    if (values[SIZE].at && values[SIZE_BOUND].at)
        return ra_reader_fail(reader, "`size` is given twice");
    claims.size_is_bound = values[SIZE_BOUND].at != nullptr;
    struct ra_view size = values[claims.size_is_bound ? SIZE_BOUND : SIZE];
    if (size.at && !read_size(reader, size, &claims.size))
        return false;
    if (values[BYTES].at && !read_bytes(reader, values[BYTES], &op->bytes))
        return false;
    claims.has_bytes = values[BYTES].at || op->bytes.count;
    op->claims = dump->claims.count;
    return ra_reader_had_memory(reader, ra_vec_push(&dump->claims, claims));
}

bool ra_read_rewrite(struct ra_reader *reader, struct ra_view text) {
    struct ra_dump *dump = reader->dump;
    if (!dump->ops.count || ra_vec_last(&dump->ops)->claims == RA_NONE || reader->scope == RA_SCOPE_NONE ||
        ra_vec_last(&dump->functions)->ops.first == dump->ops.count)
        return ra_reader_fail(reader, "`.rewrite` must follow an op that has claims (`// ra: defs=... uses=...`)");
    const char *arrow = ra_view_find(text, "->");
    if (!arrow)
        return ra_reader_fail(reader, "`.rewrite` needs `->`, then `declined` or the result's registers");
    struct ra_view outcome = ra_view_trim(ra_view_between(arrow + 2, ra_view_end(text)));
    struct ra_view maps[KEY_COUNT] = {}, result[KEY_COUNT] = {};
    struct ra_dump_rewrite rewrite = {.line = reader->line, .declined = ra_view_is(outcome, "declined")};
    if (!split_keys(reader, ra_view_between(text.at, arrow), &map_keys, maps) ||
        !read_map(reader, maps[DEFS], &rewrite.def_map) || !read_map(reader, maps[USES], &rewrite.use_map))
        return false;
    if (!rewrite.declined &&
        !(split_keys(reader, outcome, &result_keys, result) && read_effect(reader, result, &rewrite.result)))
        return false;
    ra_vec_last(&dump->claims)->rewrites.count++;
    return ra_reader_had_memory(reader, ra_vec_push(&dump->rewrites, rewrite));
}

/* Earlier claims keep their range, so a longer set is a new range: the names that are new, then the old ones. */
bool ra_read_untracked(struct ra_reader *reader, struct ra_view text) {
    ra_ids *listed = &reader->dump->listed;
    struct ra_range named, old = reader->untracked;
    if (!read_list(reader, text, false, &named))
        return false;
    listed->count = named.first;
    for (uint32_t i = 0; i < named.count; i++) {
        uint32_t id = listed->at[named.first + i];
        if (!ra_reader_had_memory(reader, ra_ids_reach(&reader->is_untracked, id, false)))
            return false;
        if (!reader->is_untracked.at[id])
            listed->at[listed->count++] = id;
        reader->is_untracked.at[id] = true;
    }
    if (listed->count == named.first)
        return true;
    if (listed->count - named.first + old.count > MOST_UNTRACKED)
        return ra_reader_fail(reader, "more registers are untracked than the limit of %d", MOST_UNTRACKED);
    for (uint32_t i = 0; i < old.count; i++)
        if (!ra_reader_had_memory(reader, ra_vec_push(listed, listed->at[old.first + i])))
            return false;
    reader->untracked = (struct ra_range){named.first, listed->count - named.first};
    return true;
}
