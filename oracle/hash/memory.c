#include "oracle/hash/memory.h"

#include <endian.h>
#include <string.h>

bool ra_hash_memory_init(struct ra_hash_memory *memory, const struct ra_function *function) {
    const struct ra_vocabulary *vocabulary = function->vocabulary;
    uint32_t roots = vocabulary->roots.count;
    uint32_t count = roots + function->variables.count;
    *memory =
        (struct ra_hash_memory){.function = function, .storages = calloc((size_t)count + 1, sizeof *memory->storages)};
    if (!memory->storages)
        return false;
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t size =
            i < roots ? vocabulary->registers.at[vocabulary->roots.at[i]].size : ra_variable_size(function, i - roots);
        memory->storages[i] = (struct ra_hash_storage){total, 0, size};
        total += size;
    }
    memory->cells = calloc(total + 1, sizeof *memory->cells);
    return memory->cells != nullptr;
}

void ra_hash_memory_free(struct ra_hash_memory *memory) {
    free(memory->storages);
    free(memory->cells);
    free(memory->history.at);
}

uint64_t ra_hash_pair(uint64_t first, uint64_t second) {
    const uint64_t words[] = {htole64(first), htole64(second)};
    return XXH3_64bits(words, sizeof words);
}

/* It depends on the register's name alone, in any letter case, as two files may number registers differently. */
static ra_cell entry_value(const struct ra_hash_memory *memory, uint32_t root) {
    const struct ra_vocabulary *vocabulary = memory->function->vocabulary;
    uint64_t hash = memory->run;
    for (const char *at = ra_name_text(vocabulary, vocabulary->registers.at[vocabulary->roots.at[root]].name); *at;
         at++)
        hash = ra_hash_pair(hash, (unsigned char)*at | ('a' - 'A'));
    return ra_cell_of_hash(hash);
}

static void fill(ra_cell *cells, uint32_t first, uint32_t end, ra_cell cell) {
    for (uint32_t i = first; i < end; i++)
        cells[i] = cell;
}

static void refresh(struct ra_hash_memory *memory, uint32_t number) {
    struct ra_hash_storage *storage = &memory->storages[number];
    ra_cell *cells = &memory->cells[storage->first_cell];
    storage->run = memory->run;
    if (number >= memory->function->vocabulary->roots.count) {
        fill(cells, 0, storage->size, RA_CELL_VACANT);
        return;
    }
    ra_cell first = entry_value(memory, number);
    for (uint32_t i = 0; i < storage->size; i++)
        cells[i] = first + i;
}

static inline ra_cell *cells_of(struct ra_hash_memory *memory, uint32_t storage) {
    if (memory->storages[storage].run != memory->run)
        refresh(memory, storage);
    return &memory->cells[memory->storages[storage].first_cell];
}

static void remember(struct ra_hash_memory *memory, uint32_t storage) {
    uint32_t size = memory->storages[storage].size;
    if (!ra_vec_reserve(&memory->history, (size_t)memory->history.count + size + 1)) {
        memory->failed = true;
        return;
    }
    memcpy(&memory->history.at[memory->history.count], cells_of(memory, storage), size * sizeof(ra_cell));
    memory->history.count += size;
    memory->history.at[memory->history.count++] = storage;
}

static void remember_place(struct ra_hash_memory *memory, struct ra_place place) {
    const struct ra_vocabulary *vocabulary = memory->function->vocabulary;
    if (!memory->keeps_history)
        return;
    if (ra_place_kind(place) != RA_PLACE_REGISTER) {
        remember(memory, vocabulary->roots.count + ra_place_number(place));
        return;
    }
    for (struct ra_span_walk walk = ra_register_spans(vocabulary, place); walk.left;)
        remember(memory, ra_span_next(&walk).storage);
}

void ra_hash_rewind(struct ra_hash_memory *memory, uint32_t length) {
    while (memory->history.count > length) {
        const struct ra_hash_storage *storage = &memory->storages[*ra_vec_last(&memory->history)];
        memory->history.count -= storage->size + 1;
        memcpy(&memory->cells[storage->first_cell], &memory->history.at[memory->history.count],
               storage->size * sizeof(ra_cell));
    }
}

/* A virtual register's cells lie least significant first, and a slot's by address. */
struct variable {
    ra_cell *cells;
    uint32_t size;
    bool is_reversed;
};

static inline struct variable variable_at(struct ra_hash_memory *memory, struct ra_place place) {
    const struct ra_function *function = memory->function;
    uint32_t storage = function->vocabulary->roots.count + ra_place_number(place);
    return (struct variable){cells_of(memory, storage), memory->storages[storage].size,
                             function->big_endian && ra_place_kind(place) == RA_PLACE_SLOT};
}

static uint32_t width_of(struct variable variable, struct ra_place place) {
    if (place.size)
        return place.size;
    uint32_t width = variable.size;
    while (width > 1 && variable.cells[width - 1] == RA_CELL_VACANT)
        width--;
    return width;
}

uint32_t ra_hash_load(struct ra_hash_memory *memory, struct ra_place place, ra_cell *cells) {
    if (ra_place_kind(place) != RA_PLACE_REGISTER) {
        struct variable variable = variable_at(memory, place);
        uint32_t width = width_of(variable, place);
        for (uint32_t i = 0; i < width; i++)
            cells[i] = variable.cells[place.offset + (variable.is_reversed ? width - 1 - i : i)];
        return width;
    }
    for (struct ra_span_walk walk = ra_register_spans(memory->function->vocabulary, place); walk.left;) {
        struct ra_span span = ra_span_next(&walk);
        const ra_cell *from = cells_of(memory, span.storage) + span.offset;
        for (uint32_t i = 0; i < span.size; i++)
            *cells++ = from[i];
    }
    return place.size;
}

void ra_hash_store(struct ra_hash_memory *memory, struct ra_place place, const ra_cell *cells, uint32_t count) {
    remember_place(memory, place);
    if (ra_place_kind(place) != RA_PLACE_REGISTER) {
        struct variable variable = variable_at(memory, place);
        uint32_t width = place.size ? place.size : ra_min(count, variable.size);
        for (uint32_t i = 0; i < width; i++)
            variable.cells[place.offset + (variable.is_reversed ? width - 1 - i : i)] =
                i < count ? cells[i] : RA_CELL_UNDEFINED;
        if (!place.size)
            fill(variable.cells, width, variable.size, RA_CELL_VACANT);
        return;
    }
    uint32_t next = 0;
    for (struct ra_span_walk walk = ra_register_spans(memory->function->vocabulary, place); walk.left;) {
        struct ra_span span = ra_span_next(&walk);
        ra_cell *to = cells_of(memory, span.storage) + span.offset;
        for (uint32_t i = 0; i < span.size; i++, next++)
            to[i] = next < count ? cells[next] : RA_CELL_UNDEFINED;
    }
}

static void store_around(struct variable storage, uint32_t first, uint32_t end, unsigned flags, ra_cell dropped) {
    if (flags & RA_OPERAND_DROP_REST) {
        fill(storage.cells, 0, first, dropped);
        fill(storage.cells, end, storage.size, dropped);
    }
    if (flags & RA_OPERAND_ZERO_REST)
        fill(storage.cells, storage.is_reversed ? 0 : end, storage.is_reversed ? first : storage.size, 0);
}

void ra_hash_store_rest(struct ra_hash_memory *memory, const struct ra_operand *def) {
    struct ra_place place = def->place;
    if (!(def->flags & (RA_OPERAND_DROP_REST | RA_OPERAND_ZERO_REST)) || !place.size)
        return;
    remember_place(memory, place);
    if (ra_place_kind(place) != RA_PLACE_REGISTER) {
        store_around(variable_at(memory, place), place.offset, place.offset + place.size, def->flags, RA_CELL_VACANT);
        return;
    }
    for (struct ra_span_walk walk = ra_register_spans(memory->function->vocabulary, place); walk.left;) {
        struct ra_span span = ra_span_next(&walk);
        struct variable root = {cells_of(memory, span.storage), memory->storages[span.storage].size, false};
        store_around(root, span.offset, span.offset + span.size, def->flags, RA_CELL_UNDEFINED);
    }
}

const ra_cell *ra_hash_address(struct ra_hash_memory *memory, struct ra_place place) {
    if (ra_place_kind(place) != RA_PLACE_REGISTER) {
        struct variable variable = variable_at(memory, place);
        return &variable.cells[place.offset + (variable.is_reversed ? width_of(variable, place) - 1 : 0)];
    }
    struct ra_span_walk walk = ra_register_spans(memory->function->vocabulary, place);
    struct ra_span span = ra_span_next(&walk);
    return cells_of(memory, span.storage) + span.offset;
}

bool ra_hash_holds_entry_value(struct ra_hash_memory *memory, struct ra_place reg) {
    for (struct ra_span_walk walk = ra_register_spans(memory->function->vocabulary, reg); walk.left;) {
        struct ra_span span = ra_span_next(&walk);
        const ra_cell *cells = cells_of(memory, span.storage);
        ra_cell first = entry_value(memory, span.storage);
        for (uint32_t i = span.offset; i < (uint32_t)span.offset + span.size; i++)
            if (cells[i] != first + i)
                return false;
    }
    return true;
}
