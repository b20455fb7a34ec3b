#include "oracle/execution/places.h"

#include "ra/dump/view.h"

#include <stdio.h>

static struct ra_spot member(const struct ra_machine_type *type, uint32_t family, uint32_t index) {
    const struct ra_family *row = &type->families[family];
    return (struct ra_spot){(uint16_t)(row->offset + index * row->stride), row->size,
                            (uint16_t)ra_max(row->size, row->reach), (uint16_t)family};
}

/* The name's index in a numbered family, or RA_NONE. */
static uint32_t index_by_number(const struct ra_family *family, const char *name) {
    const char *pattern = family->names;
    for (; *pattern != '#'; pattern++, name++)
        if (ra_lower(*name) != *pattern)
            return RA_NONE;
    if (!ra_is_digit(*name))
        return RA_NONE;
    uint32_t number = 0;
    for (; ra_is_digit(*name) && number < 1000; name++)
        number = number * 10 + (uint32_t)(*name - '0');
    bool matches = ra_view_is(ra_view_of(name), pattern + 1) && number - family->first < family->count;
    return matches ? number - family->first : RA_NONE;
}

static uint32_t index_in_list(const struct ra_family *family, const char *name) {
    struct ra_view rest = ra_view_of(family->names);
    for (uint32_t index = 0; rest.length; index++) {
        struct ra_view word = ra_view_take_word(&rest);
        size_t same = 0;
        while (same < word.length && word.at[same] == ra_lower(name[same]))
            same++;
        if (same == word.length && !name[same])
            return index;
    }
    return RA_NONE;
}

bool ra_spot_find(const struct ra_machine_type *type, const char *name, struct ra_spot *place) {
    name += *name == '%' || *name == '$';
    for (uint32_t i = 0; i < type->family_count; i++) {
        const struct ra_family *family = &type->families[i];
        uint32_t index = strchr(family->names, '#') ? index_by_number(family, name) : index_in_list(family, name);
        if (index != RA_NONE) {
            *place = member(type, i, index);
            return true;
        }
    }
    return false;
}

bool ra_spot_in_family(const struct ra_machine_type *type, uint32_t family, uint32_t byte, struct ra_spot *place) {
    const struct ra_family *row = &type->families[family];
    if (byte < row->offset)
        return false;
    uint32_t index = row->stride ? (byte - row->offset) / row->stride : 0;
    *place = member(type, family, index);
    return index < row->count && ra_spot_holds(ra_spot_widened(*place), byte);
}

void ra_spot_name(const struct ra_machine_type *type, struct ra_spot place, char name[RA_MAX_PLACE_NAME]) {
    const struct ra_family *family = &type->families[place.family];
    uint32_t index = family->stride ? (uint32_t)(place.offset - family->offset) / family->stride : 0;
    const char *number = strchr(family->names, '#');
    if (number) {
        snprintf(name, RA_MAX_PLACE_NAME, "%.*s%u%s", (int)(number - family->names), family->names,
                 family->first + index, number + 1);
        return;
    }
    struct ra_view rest = ra_view_of(family->names), word = ra_view_take_word(&rest);
    while (index--)
        word = ra_view_take_word(&rest);
    snprintf(name, RA_MAX_PLACE_NAME, "%.*s", (int)word.length, word.at);
}

const struct ra_bank *ra_bank_at(const struct ra_machine_type *type, uint32_t byte) {
    const struct ra_bank *bank = type->banks, *last = bank + type->bank_count - 1;
    while (bank < last && byte - bank->offset >= (uint32_t)bank->count * bank->stride)
        bank++;
    return bank;
}

struct ra_spot ra_register_at(const struct ra_machine_type *type, uint32_t byte) {
    const struct ra_bank *bank = ra_bank_at(type, byte);
    return (struct ra_spot){(uint16_t)(byte - (byte - bank->offset) % bank->stride), bank->size, bank->size, 0};
}

void ra_mask_add_kind(struct ra_mask *mask, const struct ra_machine_type *type, enum ra_bank_kind kind) {
    for (const struct ra_bank *bank = type->banks; bank < type->banks + type->bank_count; bank++)
        if (bank->kind == kind)
            memset(mask->at + bank->offset, 0xff, (size_t)bank->count * bank->stride);
}
