#include "ra/thumb2/mnemonic.h"

#include "ra/status.h"
#include "ra/thumb2/scan.h"

#include <endian.h>
#include <string.h>

#define KEY_SIZE sizeof(uint64_t)

/* Orders as the mnemonics do. */
static uint64_t key_of(const char padded[KEY_SIZE]) {
    uint64_t key;
    memcpy(&key, padded, KEY_SIZE);
    return be64toh(key);
}

static uint64_t unalias(uint64_t key) {
    static const char aliases[][2][KEY_SIZE] = {
        {"ldmia", "ldm"},   {"ldmfd", "ldm"},   {"ldmea", "ldmdb"}, {"stmia", "stm"},
        {"stmea", "stm"},   {"stmfd", "stmdb"}, {"cpy", "mov"},     {"vldmia", "vldm"},
        {"vstmia", "vstm"}, {"swi", "svc"},     {"asl", "lsl"},
    };
    for (size_t i = 0; i < RA_COUNT_OF(aliases); i++)
        if (key == key_of(aliases[i][0]))
            return key_of(aliases[i][1]);
    return key;
}

static bool find_key(uint64_t key, struct t2_mnemonic *out) {
    unsigned low = 0;
    for (unsigned span = T2_OPCODE_COUNT; span > 1; span -= span / 2)
        low += key_of(ra_thumb2_rows[low + span / 2 - 1].mnemonic) < key ? span / 2 : 0;
    out->first_row = out->end_row = low;
    while (out->end_row < T2_OPCODE_COUNT && key_of(ra_thumb2_rows[out->end_row].mnemonic) == key)
        out->end_row++;
    return out->end_row > low;
}

/* `name` has KEY_SIZE bytes to read, whatever its length. */
static bool find_rows(const char *name, size_t length, struct t2_mnemonic *out) {
    if (length == 0 || length >= KEY_SIZE)
        return false;
    uint64_t key = key_of(name) & ~(UINT64_MAX >> (8 * length));
    return find_key(key, out) || (unalias(key) != key && find_key(unalias(key), out));
}

static bool find_with_flags(const char *name, size_t length, struct t2_mnemonic *out) {
    if (find_rows(name, length, out))
        return true;
    if (length > 1 && name[length - 1] == 's' && find_rows(name, length - 1, out))
        for (unsigned row = out->first_row; row < out->end_row; row++)
            out->sets_flags |= (ra_thumb2_family_traits[ra_thumb2_rows[row].family] & T2_MAY_SET_FLAGS) != 0;
    return out->sets_flags;
}

/* Tries the two letters at `at` as the condition, and the rest as the mnemonic. */
static bool find_with_condition(const struct t2_name *name, size_t at, struct t2_mnemonic *out) {
    if (at == 0 || at + 2 > name->length ||
        !ra_thumb2_find_word(ra_thumb2_conditions, name->text + at, 2, &out->condition))
        return false;
    struct t2_name rest = *name;
    memcpy(rest.text + at, name->text + at + 2, name->length - at - 2);
    return find_with_flags(rest.text, name->length - 2, out);
}

static bool find_if_then(const struct t2_name *name, struct t2_mnemonic *out) {
    if (name->length > 5 || name->text[0] != 'i' || name->text[1] != 't' ||
        strspn(name->text + 2, "te") != name->length - 2)
        return false;
    for (size_t i = 2; i < name->length; i++)
        out->it_pattern = (uint8_t)(out->it_pattern << 1 | (name->text[i] == 'e'));
    return find_rows(name->text, 2, out);
}

static bool split_suffixes(const char *text, size_t length, struct t2_mnemonic *out) {
    if (length >= 2 && (length == 2 || text[2] == '.') && (t2_lower(text[1]) == 'w' || t2_lower(text[1]) == 'n')) {
        out->width = t2_lower(text[1]) == 'w' ? T2_WIDE : T2_NARROW;
        text += 2;
        length -= 2;
    }
    if (length >= sizeof out->types)
        return false;
    for (size_t i = 0; i < length; i++)
        out->types[i] = t2_lower(text[i]);
    return true;
}

bool ra_thumb2_split_mnemonic(const char *text, size_t length, struct t2_mnemonic *out) {
    struct t2_name name = {};
    *out = (struct t2_mnemonic){.it_pattern = 1};
    for (; name.length < length && text[name.length] != '.'; name.length++) {
        if (name.length == sizeof name.text - 1)
            return false;
        name.text[name.length] = t2_lower(text[name.length]);
    }
    if (name.length == 0 || !split_suffixes(text + name.length, length - name.length, out))
        return false;
    /* Before unified syntax, the condition came after the third letter: `ldreqb`, `addeqs`. */
    return find_if_then(&name, out) || find_with_flags(name.text, name.length, out) ||
           (name.length > 2 && find_with_condition(&name, name.length - 2, out)) || find_with_condition(&name, 3, out);
}

static bool take_text(const char **types, const char *text) {
    size_t length = strlen(text);
    if (strncmp(*types, text, length) != 0)
        return false;
    *types += length;
    return true;
}

static bool match_optional_width(const char *types, struct t2_op *op, bool *precision_known) {
    static const struct t2_word widths[] = {
        {".32", false}, {".64", true}, {".f32", false}, {".f64", true}, {nullptr, 0}};
    uint8_t is_double = false;
    *precision_known = *types;
    if (*types && !ra_thumb2_find_word(widths, types, strlen(types), &is_double))
        return false;
    op->is_double = is_double && strpbrk(ra_thumb2_rows[op->opcode].syntax, "fv");
    return true;
}

static bool take_integer_type(const char **types, unsigned allowed, struct t2_op *op) {
    size_t length = strcspn(*types, ".");
    bool found = ra_thumb2_find_word(ra_thumb2_integer_types, *types, length, &op->integer_type);
    *types += length;
    return found && (allowed >> op->integer_type & 1);
}

bool ra_thumb2_match_types(const char *types, struct t2_op *op, bool *precision_known) {
    const char *pattern = ra_thumb2_rows[op->opcode].types;
    if (*pattern == '*')
        return match_optional_width(types, op, precision_known);
    *precision_known = true;
    for (; *pattern; pattern++) {
        if (*pattern == 'F') {
            op->is_double = take_text(&types, "f64");
            if (!op->is_double && !take_text(&types, "f32"))
                return false;
        } else if (ra_thumb2_types_of(*pattern)) {
            if (!take_integer_type(&types, ra_thumb2_types_of(*pattern), op))
                return false;
        } else if (*types++ != *pattern) {
            return false;
        }
    }
    return *types == '\0';
}
