#include "liveness/sets/symbols.h"

static bool is_symbol_character(char c) {
    return ra_is_letter(c) || ra_is_digit(c) || c == '_' || c == '.' || c == '$' || (unsigned char)c > '\x7f';
}

struct ra_view ra_take_symbol(struct ra_view *expression) {
    while (expression->length && !is_symbol_character(expression->at[0]))
        *expression = ra_view_after(*expression, 1);
    struct ra_view symbol = {expression->at, 0};
    while (symbol.length < expression->length && is_symbol_character(symbol.at[symbol.length]))
        symbol.length++;
    *expression = ra_view_after(*expression, symbol.length);
    return symbol;
}

bool ra_parse_number(struct ra_view text, unsigned base, uint64_t *number) {
    bool is_negative = ra_view_starts(text, "-");
    text = ra_view_trim(ra_view_after(text, is_negative || ra_view_starts(text, "+")));
    if (ra_view_starts(text, "0x")) {
        base = 16;
        text = ra_view_after(text, 2);
    }
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (unsigned)ra_hex_digit(text.at[i]);
        if (digit >= base)
            return false;
        value = value * base + digit;
    }
    *number = is_negative ? -value : value;
    return text.length > 0;
}

/* The size of each of a directive's values. Other directives count as one word that is no number. */
static uint32_t value_size(struct ra_view directive) {
    static const struct {
        const char *name;
        uint32_t size;
    } sizes[] = {{".byte", 1}, {".short", 2}, {".hword", 2}, {".2byte", 2}, {".word", 4},
                 {".long", 4}, {".4byte", 4}, {".int", 4},   {".quad", 8},  {".8byte", 8}};
    for (size_t i = 0; i < RA_COUNT_OF(sizes); i++)
        if (ra_view_is(directive, sizes[i].name))
            return sizes[i].size;
    return 0;
}

static bool add_data(struct ra_symbols *symbols, uint32_t index) {
    const struct ra_item *item = &symbols->code->items[index];
    struct ra_view whole = ra_view_trim(ra_item_text(item)), values = whole;
    uint32_t size = value_size(ra_view_take_word(&values));
    struct ra_datum datum = {.item = index, .size = size ? size : 4, .position = item->address};
    if (!item->has_address)
        datum.position =
            symbols->data.count ? ra_vec_last(&symbols->data)->position + ra_vec_last(&symbols->data)->size : 0;
    do {
        datum.text = size ? ra_view_take_until(&values, ',') : whole;
        datum.is_number = !item->symbol && ra_parse_number(datum.text, 10, &datum.number);
        if (!ra_vec_push(&symbols->data, datum))
            return false;
        datum.position += datum.size;
    } while (size && values.length);
    return true;
}

static uint64_t hash_of(struct ra_view name, uint32_t ordinal) {
    return XXH3_64bits_withSeed(name.at, name.length, ordinal);
}

/* The label that has so many of its name before it, or NULL. */
static struct ra_label *nth_label(const struct ra_symbols *symbols, struct ra_view name, uint32_t ordinal) {
    struct ra_probe probe = ra_index_probe(&symbols->by_name, hash_of(name, ordinal));
    for (uint32_t id; (id = ra_index_next(&symbols->by_name, &probe)) != RA_NONE;) {
        struct ra_label *label = &symbols->labels.at[id];
        if (label->ordinal == ordinal && ra_view_equal(name, ra_item_text(&symbols->code->items[label->item])))
            return label;
    }
    return nullptr;
}

static bool add_label(struct ra_symbols *symbols, uint32_t item) {
    struct ra_view name = ra_item_text(&symbols->code->items[item]);
    struct ra_label *first = nth_label(symbols, name, 0);
    struct ra_label label = {
        .item = item, .op = symbols->ops.count, .datum = RA_NONE, .ordinal = first ? ++first->repeats : 0};
    return ra_vec_push(&symbols->labels, label) &&
           ra_index_add(&symbols->by_name, hash_of(name, label.ordinal), symbols->labels.count - 1);
}

bool ra_symbols_collect(struct ra_symbols *symbols, const struct ra_code *code) {
    symbols->code = code;
    symbols->ops.count = symbols->labels.count = symbols->data.count = 0;
    ra_index_clear(&symbols->by_name);
    uint32_t settled_labels = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        enum ra_item_kind kind = code->items[i].kind;
        if (kind == RA_ITEM_LABEL) {
            if (!add_label(symbols, i))
                return false;
            continue;
        }
        for (uint32_t label = settled_labels; kind == RA_ITEM_DATA && label < symbols->labels.count; label++) {
            symbols->labels.at[label].op = RA_NONE;
            symbols->labels.at[label].datum = symbols->data.count;
        }
        settled_labels = symbols->labels.count;
        if (!(kind == RA_ITEM_DATA ? add_data(symbols, i) : ra_vec_push(&symbols->ops, i)))
            return false;
    }
    return true;
}

void ra_symbols_free(struct ra_symbols *symbols) {
    ra_vec_free(&symbols->ops);
    ra_vec_free(&symbols->labels);
    ra_vec_free(&symbols->data);
    ra_index_free(&symbols->by_name);
}

/* +1 for `1f`, -1 for `1b`, 0 for any other name. */
static int direction_of(struct ra_view name) {
    uint64_t number = 0;
    if (name.length < 2 || !ra_is_digit(name.at[0]) ||
        !ra_parse_number((struct ra_view){name.at, name.length - 1}, 10, &number))
        return 0;
    char last = ra_lower(name.at[name.length - 1]);
    return (last == 'f') - (last == 'b');
}

const struct ra_label *ra_find_label(const struct ra_symbols *symbols, struct ra_view name, uint32_t from) {
    int direction = direction_of(name);
    name.length -= direction != 0;
    const struct ra_label *first = nth_label(symbols, name, 0);
    if (!first || !direction)
        return first;
    uint32_t low = 0, high = first->repeats + 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (nth_label(symbols, name, middle)->item < from)
            low = middle + 1;
        else
            high = middle;
    }
    return nth_label(symbols, name, low - (direction < 0));
}

static uint64_t op_position(const struct ra_symbols *symbols, uint32_t op) {
    return symbols->code->items[symbols->ops.at[op]].address;
}

static uint64_t datum_position(const struct ra_symbols *symbols, uint32_t datum) {
    return symbols->data.at[datum].position;
}

/* The last of `count` ascending things that starts at or before `position`, or RA_NONE. */
static uint32_t last_up_to(const struct ra_symbols *symbols, uint32_t count, uint64_t position,
                           uint64_t (*position_of)(const struct ra_symbols *symbols, uint32_t index)) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (position_of(symbols, middle) <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

uint32_t ra_op_at_address(const struct ra_symbols *symbols, uint64_t address) {
    uint32_t op = last_up_to(symbols, symbols->ops.count, address, op_position);
    return op != RA_NONE && op_position(symbols, op) == address ? op : RA_NONE;
}

uint32_t ra_datum_at(const struct ra_symbols *symbols, uint64_t position) {
    uint32_t id = last_up_to(symbols, symbols->data.count, position, datum_position);
    return id != RA_NONE && position - datum_position(symbols, id) < symbols->data.at[id].size ? id : RA_NONE;
}

bool ra_read_data(const struct ra_symbols *symbols, uint64_t position, uint32_t size, uint64_t *value) {
    *value = 0;
    for (uint32_t i = 0; i < size && i < sizeof *value; i++) {
        uint32_t id = ra_datum_at(symbols, position + i);
        if (id == RA_NONE || !symbols->data.at[id].is_number)
            return false;
        const struct ra_datum *datum = &symbols->data.at[id];
        *value |= (datum->number >> 8 * (position + i - datum->position) & UINT8_MAX) << 8 * i;
    }
    return size <= sizeof *value;
}
