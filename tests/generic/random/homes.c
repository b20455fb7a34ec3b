#include "tests/generic/random/allocator.h"

#include <string.h>

void forget(struct allocator *allocator, variable_set variables) {
    for (uint32_t i = 0; i < MOST_VARIABLES; i++)
        if (variables & only(i))
            memset(allocator->homes.of[i], NOWHERE, HOME_COUNT);
}

void set_home(struct allocator *allocator, uint32_t variable, uint32_t unit) {
    allocator->homes.of[variable][unit < allocator->machine->register_units ? IN_REGISTER : IN_SLOT] = unit;
}

void lock_units(struct allocator *allocator, uint32_t unit, uint32_t width, enum lock lock) {
    for (uint32_t i = unit; i < unit + width; i++)
        allocator->locks[i] |= lock;
}

uint32_t free_units(struct allocator *allocator, uint32_t width, bool register_will_do) {
    static const uint8_t idle[WIDEST];
    uint8_t busy[UNIT_COUNT];
    memcpy(busy, allocator->locks, sizeof busy);
    for (uint32_t i = 0; i < allocator->source->variable_count; i++)
        for (uint32_t home = 0; home < HOME_COUNT; home++)
            if (allocator->homes.of[i][home] != NOWHERE)
                memset(&busy[allocator->homes.of[i][home]], 1, width_of(allocator, i));
    uint32_t registers = allocator->machine->register_units;
    uint32_t start = below(allocator->random, registers / width) * width;
    for (uint32_t i = 0; i < registers && register_will_do; i += width)
        if (memcmp(&busy[(start + i) % registers], idle, width) == 0)
            return (start + i) % registers;
    for (uint32_t unit = registers + start % (2 * WIDEST); unit < UNIT_COUNT; unit += width)
        if (memcmp(&busy[unit], idle, width) == 0)
            return unit;
    abort();
}

void emit_move(struct allocator *allocator, uint32_t to, uint32_t from, uint32_t width) {
    uint32_t step = width > 1 && one_in(allocator->random, 4) ? width / 2 : width;
    for (uint32_t lane = 0; lane < width && to != from; lane += step)
        program_copy(allocator->out, machine_place(allocator->machine, to + lane, step),
                     machine_place(allocator->machine, from + lane, step));
}

uint32_t fetch(struct allocator *allocator, uint32_t variable) {
    const uint8_t *homes = allocator->homes.of[variable];
    if (homes[IN_REGISTER] != NOWHERE || homes[IN_SLOT] != NOWHERE)
        return ra_min(homes[IN_REGISTER], homes[IN_SLOT]);
    const struct variable *wanted = &allocator->source->variables[variable];
    must(is_derived(wanted));
    struct ra_operand chosen[MOST_TERMS] = {};
    for (uint32_t i = 0; i < wanted->recipe.term_count; i++) {
        const struct term *input = &wanted->recipe.terms[i];
        if (input->kind == RA_OPERAND_USE)
            chosen[i].place = machine_place(allocator->machine, fetch(allocator, input->variable), input->width);
    }
    uint32_t unit = free_units(allocator, wanted->width, true);
    chosen[0].place = machine_place(allocator->machine, unit, wanted->width);
    source_emit(allocator->source, &wanted->recipe, chosen, allocator->out);
    set_home(allocator, variable, unit);
    return unit;
}

void vacate(struct allocator *allocator, uint32_t unit, uint32_t width) {
    for (uint32_t i = 0; i < allocator->source->variable_count; i++) {
        uint8_t *homes = allocator->homes.of[i];
        uint32_t home = unit < allocator->machine->register_units ? IN_REGISTER : IN_SLOT;
        uint32_t from = homes[home];
        if (from == NOWHERE || !units_overlap(from, width_of(allocator, i), unit, width))
            continue;
        bool is_last_copy = homes[HOME_COUNT - 1 - home] == NOWHERE;
        bool can_go = !(allocator->needed & only(i)) ||
                      (is_derived(&allocator->source->variables[i]) && !one_in(allocator->random, 4));
        uint32_t refuge = is_last_copy && !can_go
                              ? free_units(allocator, width_of(allocator, i), one_in(allocator->random, 3))
                              : NOWHERE;
        homes[home] = NOWHERE;
        if (refuge != NOWHERE) {
            emit_move(allocator, refuge, from, width_of(allocator, i));
            set_home(allocator, i, refuge);
        }
    }
}
