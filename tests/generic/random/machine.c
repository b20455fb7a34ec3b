#include "tests/generic/random/machine.h"

#include <stdio.h>
#include <string.h>

ra_name machine_name(const struct machine *machine, const char *text) {
    return ra_intern(machine->vocabulary, text, strlen(text));
}

static ra_name numbered_name(const struct machine *machine, const char *stem, uint32_t number) {
    char text[24];
    snprintf(text, sizeof text, "%s%u", stem, number);
    return machine_name(machine, text);
}

/* A narrower register is a part of a root, and a wider one is made of roots. */
static struct ra_place declare_register(const struct machine *machine, uint32_t unit, uint32_t width) {
    static const char *const stems[] = {[1] = "s", [2] = "d", [4] = "q"};
    if (!machine->has_lanes)
        return ra_register_named(machine->vocabulary, numbered_name(machine, "r", unit));
    ra_name name = numbered_name(machine, stems[width], unit / width);
    uint32_t root = machine->root_width;
    if (width == root)
        return ra_declare_register(machine->vocabulary, name, width * unit_bytes(machine));
    struct ra_place parts[WIDEST];
    size_t count = 0;
    for (uint32_t at = unit; at < unit + width; at += root)
        parts[count++] = ra_bytes_of(machine->registers[root][at - at % root], at % root * unit_bytes(machine),
                                     ra_min(width, root) * unit_bytes(machine));
    return ra_declare_alias(machine->vocabulary, name, parts, count);
}

static void declare_width(struct machine *machine, uint32_t width) {
    struct ra_place *registers = machine->registers[width];
    for (uint32_t unit = 0; unit < machine->register_units; unit += width)
        registers[unit] = declare_register(machine, unit, width);
    struct ra_place low[LOW_UNITS];
    for (uint32_t unit = 0; unit < LOW_UNITS; unit += width)
        low[unit / width] = registers[unit];
    uint16_t *classes = machine->classes[width];
    classes[LOW] = ra_declare_class(machine->vocabulary, numbered_name(machine, "low", width), low, LOW_UNITS / width);
    classes[FIXED_FIRST] = ra_declare_class(machine->vocabulary, numbered_name(machine, "first", width),
                                            &registers[fixed_unit(FIXED_FIRST)], 1);
    classes[FIXED_SECOND] = ra_declare_class(machine->vocabulary, numbered_name(machine, "second", width),
                                             &registers[fixed_unit(FIXED_SECOND)], 1);
}

static void declare(struct machine *machine) {
    machine->vocabulary = ra_vocabulary_new();
    must(machine->vocabulary);
    declare_width(machine, machine->root_width);
    for (uint32_t width = 1; width <= WIDEST && machine->has_lanes; width *= 2)
        if (width != machine->root_width)
            declare_width(machine, width);
}

void machine_plain(struct machine *machine) {
    *machine = (struct machine){.register_units = 16, .root_width = 1};
    declare(machine);
}

void machine_random(struct machine *machine, struct random *random) {
    *machine = (struct machine){.has_lanes = !one_in(random, 3)};
    machine->big_endian = one_in(random, 2);
    machine->register_units = (uint8_t)(LOW_UNITS + WIDEST * (1 + below(random, 4)));
    machine->root_width = (uint8_t)(machine->has_lanes ? 1 << below(random, 3) : 1);
    machine->callee_saved_count = (uint8_t)below(random, 3);
    declare(machine);
}

void machine_free(struct machine *machine) {
    ra_vocabulary_free(machine->vocabulary);
}

struct ra_place machine_place(const struct machine *machine, uint32_t unit, uint32_t width) {
    if (unit < machine->register_units)
        return machine->registers[width][unit];
    unit -= machine->register_units;
    if (!machine->has_lanes)
        return ra_slot(unit);
    uint32_t position = machine->big_endian ? WIDEST - unit % WIDEST - width : unit % WIDEST;
    return ra_bytes_of(ra_slot(unit / WIDEST), position * unit_bytes(machine), width * unit_bytes(machine));
}
