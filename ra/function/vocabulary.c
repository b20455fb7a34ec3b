#include "ra/function/vocabulary.h"

#include <string.h>

enum { MAX_REGISTERS = 1000000 };

static const struct ra_place no_place = {UINT32_MAX, 0, 0};

struct ra_vocabulary *ra_vocabulary_new(void) {
    struct ra_vocabulary *vocabulary = calloc(1, sizeof *vocabulary);
    if (!vocabulary || ra_names_intern(&vocabulary->names, "", 0) == RA_NONE) {
        ra_vocabulary_free(vocabulary);
        return nullptr;
    }
    vocabulary->widest_register = RA_WORD_BYTES;
    return vocabulary;
}

void ra_vocabulary_free(struct ra_vocabulary *vocabulary) {
    if (!vocabulary)
        return;
    ra_names_free(&vocabulary->names);
    free(vocabulary->registers.at);
    free(vocabulary->spans.at);
    free(vocabulary->roots.at);
    free(vocabulary->register_of_name.at);
    free(vocabulary->class_of_name.at);
    free(vocabulary->classes.at);
    free(vocabulary->class_members.at);
    free(vocabulary);
}

enum ra_status ra_vocabulary_status(const struct ra_vocabulary *vocabulary, struct ra_error *error) {
    if (vocabulary->status != RA_OK && error)
        *error = vocabulary->error;
    return vocabulary->status;
}

static struct ra_place fail_memory(struct ra_vocabulary *vocabulary) {
    if (vocabulary->status == RA_OK)
        vocabulary->status = ra_fail_memory(&vocabulary->error);
    return no_place;
}

static struct ra_place refuse(struct ra_vocabulary *vocabulary, ra_name name, const char *problem) {
    if (vocabulary->status == RA_OK)
        vocabulary->status =
            ra_fail(&vocabulary->error, RA_BAD_INPUT, 0, "'%.60s' %s", ra_name_text(vocabulary, name), problem);
    return no_place;
}

static bool can_declare(struct ra_vocabulary *vocabulary, ra_name name) {
    if (!name || name >= vocabulary->names.entries.count)
        refuse(vocabulary, 0, "is no name for a register or a class");
    return vocabulary->status == RA_OK;
}

ra_name ra_intern(struct ra_vocabulary *vocabulary, const char *text, size_t length) {
    uint32_t name = ra_names_intern(&vocabulary->names, text, length);
    if (name != RA_NONE)
        return name;
    fail_memory(vocabulary);
    return 0;
}

static uint32_t find_register(const struct ra_vocabulary *vocabulary, ra_name name) {
    return name < vocabulary->register_of_name.count ? vocabulary->register_of_name.at[name] : RA_NONE;
}

static struct ra_place whole_register(const struct ra_vocabulary *vocabulary, uint32_t number) {
    return (struct ra_place){number, 0, vocabulary->registers.at[number].size};
}

static struct ra_place add_register(struct ra_vocabulary *vocabulary, struct ra_machine_register reg) {
    uint32_t number = vocabulary->registers.count;
    reg.lowest = vocabulary->spans.at[reg.first_span];
    if (number == MAX_REGISTERS)
        return refuse(vocabulary, reg.name, "is past the limit of 1000000 machine registers");
    if (!ra_ids_reach(&vocabulary->register_of_name, reg.name, RA_NONE) || !ra_vec_push(&vocabulary->registers, reg))
        return fail_memory(vocabulary);
    vocabulary->register_of_name.at[reg.name] = number;
    vocabulary->widest_register = (uint16_t)ra_max(vocabulary->widest_register, reg.size);
    return whole_register(vocabulary, number);
}

static struct ra_place add_root(struct ra_vocabulary *vocabulary, ra_name name, uint16_t size, bool is_declared) {
    struct ra_machine_register reg = {name, size, true, is_declared, vocabulary->spans.count, 1, {0}};
    if (!ra_vec_push(&vocabulary->spans, (struct ra_span){vocabulary->roots.count, 0, size}) ||
        !ra_vec_push(&vocabulary->roots, vocabulary->registers.count))
        return fail_memory(vocabulary);
    return add_register(vocabulary, reg);
}

struct ra_place ra_register_named(struct ra_vocabulary *vocabulary, ra_name name) {
    uint32_t number = find_register(vocabulary, name);
    if (number != RA_NONE)
        return whole_register(vocabulary, number);
    return can_declare(vocabulary, name) ? add_root(vocabulary, name, RA_WORD_BYTES, false) : no_place;
}

static struct ra_place refuse_change(struct ra_vocabulary *vocabulary, const struct ra_machine_register *reg) {
    return refuse(vocabulary, reg->name,
                  reg->is_declared ? "was declared differently before" : "was used before this declaration");
}

struct ra_place ra_declare_register(struct ra_vocabulary *vocabulary, ra_name name, uint32_t size) {
    if (!can_declare(vocabulary, name))
        return no_place;
    if (!size || size > RA_MAX_PLACE_BYTES)
        return refuse(vocabulary, name, "must have from 1 to 4096 bytes");
    uint32_t number = find_register(vocabulary, name);
    if (number == RA_NONE)
        return add_root(vocabulary, name, (uint16_t)size, true);
    struct ra_machine_register *reg = &vocabulary->registers.at[number];
    if (!reg->is_root || reg->size != size)
        return refuse_change(vocabulary, reg);
    reg->is_declared = true;
    return whole_register(vocabulary, number);
}

/* Joins neighbouring bytes, so that equal aliases have equal spans however they were put together. */
static void append_span(struct ra_vocabulary *vocabulary, struct ra_machine_register *alias, struct ra_span span) {
    struct ra_span *spans = &vocabulary->spans.at[alias->first_span];
    for (uint32_t i = 0; i < alias->span_count; i++)
        if (ra_spans_overlap(spans[i], span))
            refuse(vocabulary, alias->name, "holds the same byte twice");
    struct ra_span *last = alias->span_count ? &spans[alias->span_count - 1] : nullptr;
    if (last && last->storage == span.storage && last->offset + last->size == span.offset)
        last->size = (uint16_t)(last->size + span.size);
    else
        spans[alias->span_count++] = span;
    alias->size = (uint16_t)(alias->size + span.size);
}

/* Writes the alias's spans past the end of the vocabulary's. */
static bool gather_spans(struct ra_vocabulary *vocabulary, struct ra_machine_register *alias,
                         const struct ra_place *parts, size_t count) {
    if (!count)
        refuse(vocabulary, alias->name, "is made of nothing");
    for (size_t i = 0; i < count && vocabulary->status == RA_OK; i++) {
        struct ra_place part = parts[i];
        if (!ra_resolve_register(vocabulary, &part))
            refuse(vocabulary, alias->name, "must be made of bytes that machine registers have");
        else if (alias->size + part.size > (int)RA_MAX_PLACE_BYTES)
            refuse(vocabulary, alias->name, "must have from 1 to 4096 bytes");
        else if (!ra_vec_reserve(&vocabulary->spans, (size_t)alias->first_span + alias->span_count + part.size))
            fail_memory(vocabulary);
        else
            for (struct ra_span_walk walk = ra_register_spans(vocabulary, part); walk.left;)
                append_span(vocabulary, alias, ra_span_next(&walk));
    }
    return vocabulary->status == RA_OK;
}

struct ra_place ra_declare_alias(struct ra_vocabulary *vocabulary, ra_name name, const struct ra_place *parts,
                                 size_t count) {
    struct ra_machine_register alias = {.name = name, .is_declared = true, .first_span = vocabulary->spans.count};
    if (!can_declare(vocabulary, name) || !gather_spans(vocabulary, &alias, parts, count))
        return no_place;
    uint32_t number = find_register(vocabulary, name);
    if (number == RA_NONE) {
        vocabulary->spans.count += alias.span_count;
        return add_register(vocabulary, alias);
    }
    const struct ra_machine_register *reg = &vocabulary->registers.at[number];
    const struct ra_span *spans = vocabulary->spans.at;
    if (reg->span_count != alias.span_count ||
        memcmp(&spans[reg->first_span], &spans[alias.first_span], alias.span_count * sizeof *spans) != 0)
        return refuse_change(vocabulary, reg);
    return whole_register(vocabulary, number);
}

uint16_t ra_class_named(const struct ra_vocabulary *vocabulary, ra_name name) {
    return name < vocabulary->class_of_name.count ? (uint16_t)vocabulary->class_of_name.at[name] : 0;
}

static int compare_places(const void *a, const void *b) {
    return memcmp(a, b, sizeof(struct ra_place));
}

static bool same_members(struct ra_vocabulary *vocabulary, const struct ra_class *old, const struct ra_class *again) {
    if (old->member_count != again->member_count)
        return false;
    struct ra_place *members = &vocabulary->class_members.at[again->first_member];
    qsort(members, again->member_count, sizeof *members, compare_places);
    for (uint32_t i = 0; i < old->member_count; i++)
        if (!bsearch(&vocabulary->class_members.at[old->first_member + i], members, again->member_count,
                     sizeof *members, compare_places))
            return false;
    return true;
}

/* Writes the members past the end of the vocabulary's. */
static bool gather_members(struct ra_vocabulary *vocabulary, ra_name name, const struct ra_place *members,
                           size_t count) {
    if (!count)
        refuse(vocabulary, name, "is a class with no register");
    else if (!ra_vec_reserve(&vocabulary->class_members, vocabulary->class_members.count + count))
        fail_memory(vocabulary);
    for (size_t i = 0; i < count && vocabulary->status == RA_OK; i++) {
        struct ra_place *member = &vocabulary->class_members.at[vocabulary->class_members.count + i];
        *member = members[i];
        if (!ra_resolve_register(vocabulary, member))
            refuse(vocabulary, name, "may hold only machine registers");
    }
    return vocabulary->status == RA_OK;
}

uint16_t ra_declare_class(struct ra_vocabulary *vocabulary, ra_name name, const struct ra_place *members,
                          size_t count) {
    if (!can_declare(vocabulary, name) || !gather_members(vocabulary, name, members, count))
        return 0;
    struct ra_class class = {name, vocabulary->class_members.count, (uint32_t)count};
    uint16_t known = ra_class_named(vocabulary, name);
    if (known) {
        if (!same_members(vocabulary, &vocabulary->classes.at[known - 1], &class))
            refuse(vocabulary, name, "was declared differently before");
    } else if (vocabulary->classes.count == UINT16_MAX) {
        refuse(vocabulary, name, "is past the limit of 65535 classes");
    } else if (ra_ids_reach(&vocabulary->class_of_name, name, 0) && ra_vec_push(&vocabulary->classes, class)) {
        vocabulary->class_members.count += class.member_count;
        vocabulary->class_of_name.at[name] = vocabulary->classes.count;
    } else {
        fail_memory(vocabulary);
    }
    return ra_class_named(vocabulary, name);
}
