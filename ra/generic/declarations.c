/* Names, registers and classes: how a dump declares them, and what a spelling refers to. */
#include "ra/generic/state.h"

static void check_vocabulary(struct ra_generic_reader *reader) {
    ra_scan_adopt(&reader->scanner, reader->vocabulary->status, &reader->vocabulary->error);
}

ra_name ra_read_new_name(struct ra_generic_reader *reader, struct ra_word word) {
    ra_name name = ra_intern(reader->vocabulary, word.text, word.length);
    check_vocabulary(reader);
    if (!ra_vec_reserve(&reader->roles, (size_t)name + 1)) {
        ra_scan_fail_memory(&reader->scanner);
        return 0;
    }
    while (reader->roles.count <= name)
        reader->roles.at[reader->roles.count++] = (struct ra_name_role){};
    return name;
}

static struct ra_word lowered(struct ra_generic_reader *reader, ra_name name) {
    struct ra_name_entry entry = reader->vocabulary->names.entries.at[name];
    struct ra_text *lower = &reader->lower;
    ra_text_clear(lower);
    ra_text_append(lower, entry.text, entry.length);
    if (lower->failed)
        ra_scan_fail_memory(&reader->scanner);
    for (uint32_t i = 0; i < lower->length; i++)
        lower->at[i] = ra_lower(lower->at[i]);
    return (struct ra_word){ra_text_string(lower), lower->length, true, 0};
}

static void lower_new_registers(struct ra_generic_reader *reader) {
    for (; reader->lowered_count < reader->vocabulary->registers.count; reader->lowered_count++) {
        struct ra_word lower = lowered(reader, reader->vocabulary->registers.at[reader->lowered_count].name);
        uint32_t id = ra_names_intern(&reader->lower_names, lower.text, lower.length);
        if (id < reader->register_of_lower.count)
            reader->register_of_lower.at[id] = RA_NONE;
        else if (id == RA_NONE || !ra_vec_push(&reader->register_of_lower, reader->lowered_count))
            ra_scan_fail_memory(&reader->scanner);
    }
}

/* The spelling of the known register that `name` refers to, or 0. */
static ra_name known_spelling(struct ra_generic_reader *reader, ra_name name) {
    const struct ra_vocabulary *vocabulary = reader->vocabulary;
    if (name < vocabulary->register_of_name.count && vocabulary->register_of_name.at[name] != RA_NONE)
        return name;
    lower_new_registers(reader);
    struct ra_word lower = lowered(reader, name);
    uint32_t id = ra_names_find(&reader->lower_names, lower.text, lower.length);
    if (id >= reader->register_of_lower.count)
        return 0;
    if (reader->register_of_lower.at[id] != RA_NONE)
        return vocabulary->registers.at[reader->register_of_lower.at[id]].name;
    ra_scan_fail(&reader->scanner, "'%.60s' could be any of several registers that differ only in letter case",
                 ra_name_text(vocabulary, name));
    return 0;
}

/* An undeclared register takes its name in lower case, so that no result depends on which spelling was read first. */
struct ra_place ra_read_new_register(struct ra_generic_reader *reader, ra_name name) {
    ra_name spelling = known_spelling(reader, name);
    if (!spelling)
        spelling = ra_read_new_name(reader, lowered(reader, name));
    if (reader->scanner.status != RA_OK)
        return (struct ra_place){};
    struct ra_place reg = ra_register_named(reader->vocabulary, spelling);
    check_vocabulary(reader);
    reader->roles.at[name].reg = reg;
    return reg;
}

struct ra_place ra_read_range(struct ra_generic_reader *reader, struct ra_place whole) {
    struct ra_scanner *scanner = &reader->scanner;
    ra_scan_require(scanner, '[');
    uint32_t start = ra_scan_count(scanner, RA_MAX_PLACE_BYTES, "a range's first byte, below 4096");
    ra_scan_require(scanner, ':');
    uint32_t end = ra_scan_count(scanner, RA_MAX_PLACE_BYTES, "a range's end, up to 4096");
    ra_scan_require(scanner, ']');
    if (end <= start)
        ra_scan_fail(scanner, "the range [%u:%u] holds no bytes: write [start:end]", start, end);
    else if (whole.size && end > whole.size)
        ra_scan_fail(scanner, "the range [%u:%u] is past the end of a register of %u bytes", start, end, whole.size);
    return ra_bytes_of(whole, start, end - start);
}

/* The class that `name` refers to, in its own spelling or in lower case, or 0. */
static uint16_t known_class(struct ra_generic_reader *reader, ra_name name) {
    uint16_t class = ra_class_named(reader->vocabulary, name);
    return class ? class : ra_class_named(reader->vocabulary, ra_read_new_name(reader, lowered(reader, name)));
}

uint16_t ra_read_class(struct ra_generic_reader *reader) {
    ra_name name = ra_read_name(reader, ra_scan_word(&reader->scanner, "a class or a register"));
    uint16_t class = known_class(reader, name);
    if (class || reader->scanner.status != RA_OK)
        return class;
    struct ra_place reg = ra_read_register(reader, name);
    if (reader->scanner.status != RA_OK)
        return 0;
    class = ra_declare_class(reader->vocabulary, reader->vocabulary->registers.at[reg.id].name, &reg, 1);
    check_vocabulary(reader);
    return class;
}

static struct ra_word scan_register_name(struct ra_scanner *scanner) {
    if (!ra_starts_word(scanner->at))
        ra_scan_expected(scanner, "a machine register");
    return ra_scan_word(scanner, "a machine register");
}

static void read_list(struct ra_generic_reader *reader) {
    struct ra_scanner *scanner = &reader->scanner;
    reader->listed.count = 0;
    do {
        struct ra_place reg = ra_read_register(reader, ra_read_name(reader, scan_register_name(scanner)));
        if (*scanner->at == '[')
            reg = ra_read_range(reader, reg);
        if (!ra_vec_push(&reader->listed, reg))
            ra_scan_fail_memory(scanner);
    } while (ra_scan_take(scanner, ','));
}

static void declare_register(struct ra_generic_reader *reader) {
    struct ra_scanner *scanner = &reader->scanner;
    struct ra_word word = scan_register_name(scanner);
    ra_name name = ra_read_name(reader, word);
    ra_name known = word.is_quoted ? 0 : known_spelling(reader, name);
    if (known)
        name = known;
    else
        reader->roles.at[name].reg.size = 0; /* until now it may have stood for another spelling */
    if (ra_scan_take(scanner, '=')) {
        read_list(reader);
        if (scanner->status == RA_OK)
            ra_declare_alias(reader->vocabulary, name, reader->listed.at, reader->listed.count);
    } else {
        uint32_t size = ra_scan_count(scanner, RA_MAX_PLACE_BYTES, "'=', or a size in bytes up to 4096");
        if (scanner->status == RA_OK)
            ra_declare_register(reader->vocabulary, name, size);
    }
}

static void declare_class(struct ra_generic_reader *reader) {
    ra_name name = ra_read_name(reader, ra_scan_word(&reader->scanner, "the class's name"));
    ra_scan_require(&reader->scanner, '=');
    read_list(reader);
    if (reader->scanner.status == RA_OK)
        ra_declare_class(reader->vocabulary, name, reader->listed.at, reader->listed.count);
}

static void declare_callee_saved(struct ra_generic_reader *reader) {
    read_list(reader);
    for (uint32_t i = 0; i < reader->listed.count; i++)
        if (!ra_vec_push(&reader->callee_saved, reader->listed.at[i]))
            ra_scan_fail_memory(&reader->scanner);
}

static void declare_byte_order(struct ra_generic_reader *reader) {
    struct ra_scanner *scanner = &reader->scanner;
    struct ra_word word = ra_scan_word(scanner, "'big' or 'little'");
    enum ra_byte_order order = ra_word_is(word, "big") ? RA_ORDER_BIG : RA_ORDER_LITTLE;
    if (order == RA_ORDER_LITTLE && !ra_word_is(word, "little"))
        ra_scan_fail(scanner, "the byte order must be 'big' or 'little'");
    else if (reader->byte_order != RA_ORDER_UNSAID && reader->byte_order != order)
        ra_scan_fail(scanner, "the byte order was declared differently before");
    reader->byte_order = order;
}

static void declare(struct ra_generic_reader *reader, struct ra_lines lines, bool registers) {
    if (!ra_scan_line(&reader->scanner, &lines))
        return;
    enum ra_generic_directive directive = ra_scan_directive(&reader->scanner);
    if ((directive == RA_GENERIC_REGISTER) != registers)
        return;
    if (directive == RA_GENERIC_REGISTER)
        declare_register(reader);
    else if (directive == RA_GENERIC_CLASS)
        declare_class(reader);
    else if (directive == RA_GENERIC_CALLEE_SAVED)
        declare_callee_saved(reader);
    else
        declare_byte_order(reader);
    check_vocabulary(reader);
    ra_scan_end(&reader->scanner);
}

static int compare_registers(const void *a, const void *b) {
    const struct ra_place *left = a;
    const struct ra_place *right = b;
    if (left->id != right->id)
        return left->id < right->id ? -1 : 1;
    return left->offset != right->offset ? left->offset - right->offset : left->size - right->size;
}

/* Both files, and each function of a file, may well repeat the list. */
static void drop_repeated_callee_saved(struct ra_generic_reader *reader) {
    struct ra_place *saved = reader->callee_saved.at;
    if (!reader->callee_saved.count)
        return;
    qsort(saved, reader->callee_saved.count, sizeof *saved, compare_registers);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < reader->callee_saved.count; i++)
        if (compare_registers(&saved[kept - 1], &saved[i]) != 0)
            saved[kept++] = saved[i];
    reader->callee_saved.count = kept;
}

enum ra_status ra_generic_declare(struct ra_generic_reader *reader, const struct ra_generic_dump *dumps, size_t count,
                                  size_t *at_fault, struct ra_error *error) {
    /* Registers go first: any other mention of one would fix its size. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count && reader->scanner.status == RA_OK; i++) {
            *at_fault = i;
            for (uint32_t j = 0; j < dumps[i].declarations.count; j++)
                declare(reader, dumps[i].declarations.at[j], pass == 0);
        }
    }
    drop_repeated_callee_saved(reader);
    return ra_read_outcome(reader, error);
}
