#include "oracle/execution/memory.h"

enum { STACK_REACH = 1 << 16 };

void ra_memory_reset(struct ra_memory *memory, const struct ra_contents *contents, uint64_t stack) {
    while (memory->cell_count)
        memory->slots[memory->cells[--memory->cell_count].slot] = 0;
    memory->contents = *contents;
    memory->stack = stack;
    memory->loads = memory->revisits = 0;
    memory->read_back = memory->overflowed = false;
}

static uint64_t first_contents(const struct ra_contents *contents, uint64_t cell_address) {
    uint64_t noise = ra_scramble(cell_address + contents->seed);
    return (noise >> 20 & 3) < contents->share ? contents->word : noise & contents->noise_mask;
}

/* The slot that holds this cell, or the empty one where it belongs. */
static uint32_t find_slot(const struct ra_memory *memory, uint64_t cell_address) {
    const uint32_t last = RA_COUNT_OF(memory->slots) - 1;
    uint32_t slot = (uint32_t)ra_scramble(cell_address) & last;
    while (memory->slots[slot] && memory->cells[memory->slots[slot] - 1].address != cell_address)
        slot = (slot + 1) & last;
    return slot;
}

/* The bytes of a cell that an access touches. It lies within one. */
static uint64_t touched(uint64_t address, unsigned size) {
    return UINT64_MAX >> (64 - 8 * size) << 8 * (address & 7);
}

static bool straddles(uint64_t address, unsigned size) {
    return (address & 7) + size > 8;
}

static void note_revisit(struct ra_memory *memory, uint64_t address, uint64_t bytes) {
    if (bytes && address - memory->stack + STACK_REACH >= 2 * (uint64_t)STACK_REACH)
        memory->revisits += (uint32_t)__builtin_popcountll(bytes) / 8;
}

static uint64_t load_within_cell(struct ra_memory *memory, uint64_t address, unsigned size) {
    uint64_t cell_address = address & ~(uint64_t)7, wanted = touched(address, size);
    uint64_t value = first_contents(&memory->contents, cell_address), stored = 0;
    uint32_t entry = memory->slots[find_slot(memory, cell_address)];
    if (entry) {
        struct ra_cell *cell = &memory->cells[entry - 1];
        stored = cell->written & wanted;
        cell->read_back |= stored;
        value = (value & ~stored) | (cell->value & stored);
    }
    if (stored) {
        memory->read_back = true;
        note_revisit(memory, address, stored);
    } else {
        memory->loads += ra_scramble(~address);
    }
    return (value & wanted) >> 8 * (address & 7);
}

uint64_t ra_memory_load(struct ra_memory *memory, uint64_t address, unsigned size) {
    if (!straddles(address, size))
        return load_within_cell(memory, address, size);
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= load_within_cell(memory, address + i, 1) << 8 * i;
    return value;
}

static void store_within_cell(struct ra_memory *memory, uint64_t address, unsigned size, uint64_t value) {
    uint64_t cell_address = address & ~(uint64_t)7, changed = touched(address, size);
    uint32_t slot = find_slot(memory, cell_address);
    if (!memory->slots[slot]) {
        memory->overflowed |= memory->cell_count == RA_MAX_CELLS;
        if (memory->overflowed)
            return;
        memory->cells[memory->cell_count++] = (struct ra_cell){.address = cell_address, .slot = slot};
        memory->slots[slot] = (uint16_t)memory->cell_count;
    }
    struct ra_cell *cell = &memory->cells[memory->slots[slot] - 1];
    note_revisit(memory, address, cell->written & changed);
    cell->value = (cell->value & ~changed) | (value << 8 * (address & 7) & changed);
    cell->written |= changed;
    cell->read_back &= ~changed;
}

void ra_memory_store(struct ra_memory *memory, uint64_t address, unsigned size, uint64_t value) {
    if (!straddles(address, size)) {
        store_within_cell(memory, address, size, value);
        return;
    }
    for (unsigned i = 0; i < size; i++)
        store_within_cell(memory, address + i, 1, value >> 8 * i);
}

/* The bytes of a cell that lie just below the stack pointer. */
static uint64_t below_stack(const struct ra_cell *cell, uint64_t stack) {
    uint64_t depth = stack - cell->address;
    return depth == 0 || depth > STACK_REACH ? 0 : touched(0, depth < 8 ? (unsigned)depth : 8);
}

uint64_t ra_memory_stores(const struct ra_memory *memory, uint64_t stack) {
    uint64_t digest = 0;
    for (const struct ra_cell *cell = memory->cells; cell < memory->cells + memory->cell_count; cell++) {
        uint64_t left = cell->written & ~cell->read_back & ~(memory->read_back ? below_stack(cell, stack) : 0);
        if (left)
            digest += ra_scramble(ra_scramble(ra_scramble(cell->address) + left) + (cell->value & left));
    }
    return digest;
}
