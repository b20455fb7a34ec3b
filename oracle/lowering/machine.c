#include "oracle/lowering/machine.h"

#include "liveness/sets/graph.h"
#include "ra/backend.h"

#include <stdio.h>
#include <string.h>

static ra_name intern_name(const struct ra_machine *machine, struct ra_vocabulary *vocabulary, ra_reg reg) {
    struct ra_spelling spare;
    const char *name = ra_register_name(machine->backend, reg, &spare);
    return ra_intern(vocabulary, name, strlen(name));
}

static bool has_bytes(const struct ra_machine *machine, ra_reg reg) {
    return machine->backend->registers && machine->backend->registers[reg].size &&
           reg != machine->convention.status_register;
}

/* By offset, and the largest first. */
static int compare_extents(const void *a, const void *b, void *context) {
    const struct ra_register *table = context;
    const struct ra_register *x = &table[*(const ra_reg *)a], *y = &table[*(const ra_reg *)b];
    if (x->offset != y->offset)
        return x->offset < y->offset ? -1 : 1;
    return x->size != y->size ? (x->size > y->size ? -1 : 1) : (x > y) - (x < y);
}

/* Registers that overlap, directly or through others, are all parts of one storage. */
static void declare_cluster(struct ra_machine *machine, struct ra_vocabulary *vocabulary, const ra_reg *members,
                            uint32_t count, uint32_t size) {
    const struct ra_register *table = machine->backend->registers;
    bool first_is_whole = table[members[0]].size == size;
    char spare[32];
    snprintf(spare, sizeof spare, "register_file_%u", table[members[0]].offset);
    ra_name name =
        first_is_whole ? intern_name(machine, vocabulary, members[0]) : ra_intern(vocabulary, spare, strlen(spare));
    struct ra_place whole = ra_declare_register(vocabulary, name, size);
    for (uint32_t i = 0; i < count; i++) {
        const struct ra_register *member = &table[members[i]];
        struct ra_place part = ra_bytes_of(whole, member->offset - table[members[0]].offset, member->size);
        if (i || !first_is_whole)
            part = ra_declare_alias(vocabulary, intern_name(machine, vocabulary, members[i]), &part, 1);
        machine->registers.at[members[i]] = (struct ra_machine_entry){.place = part, .size = member->size};
    }
}

/* Where equal registers tile a cluster, as singles do doubles, each is storage of its own, so findings name it. */
static bool declare_tiled(struct ra_machine *machine, struct ra_vocabulary *vocabulary, const ra_reg *members,
                          uint32_t count, uint32_t size) {
    enum { MOST_TILES = 16 };
    const struct ra_register *table = machine->backend->registers;
    uint32_t start = table[members[0]].offset, tile = table[members[count - 1]].size, tile_count = 0;
    struct ra_place tiles[MOST_TILES];
    for (uint32_t i = 0; i < count; i++) {
        const struct ra_register *member = &table[members[i]];
        if (member->size % tile || (member->size == tile && member->offset != start + tile * tile_count++) ||
            (member->offset - start) % tile)
            return false;
    }
    if (tile_count * tile != size || tile_count > MOST_TILES)
        return false;
    /* Backwards, each register comes after all its parts. */
    for (uint32_t i = count; i--;) {
        const struct ra_register *member = &table[members[i]];
        struct ra_place *first = &tiles[(member->offset - start) / tile];
        ra_name name = intern_name(machine, vocabulary, members[i]);
        if (member->size == tile)
            *first = ra_declare_register(vocabulary, name, tile);
        struct ra_place place =
            member->size == tile ? *first : ra_declare_alias(vocabulary, name, first, member->size / tile);
        machine->registers.at[members[i]] = (struct ra_machine_entry){.place = place, .size = member->size};
    }
    return true;
}

static void declare_clusters(struct ra_machine *machine, struct ra_vocabulary *vocabulary, ra_ids *sized) {
    const struct ra_register *table = machine->backend->registers;
    qsort_r(sized->at, sized->count, sizeof *sized->at, compare_extents, (void *)table);
    for (uint32_t first = 0, next; first < sized->count; first = next) {
        uint32_t start = table[sized->at[first]].offset, size = table[sized->at[first]].size;
        for (next = first + 1; next < sized->count && table[sized->at[next]].offset - start < size; next++)
            size = ra_max(size, table[sized->at[next]].offset - start + table[sized->at[next]].size);
        if (!declare_tiled(machine, vocabulary, &sized->at[first], next - first, size))
            declare_cluster(machine, vocabulary, &sized->at[first], next - first, size);
    }
}

static bool declare_places(struct ra_machine *machine, struct ra_vocabulary *vocabulary) {
    ra_ids sized = {};
    uint32_t count = machine->backend->register_count;
    if (!ra_vec_resize(&machine->registers, count) || !ra_vec_reserve(&sized, count))
        return false;
    for (ra_reg reg = 0; reg < count; reg++) {
        if (has_bytes(machine, reg)) {
            sized.at[sized.count++] = reg;
            continue;
        }
        static_assert(RA_STATUS_FLAGS == RA_WORD_BYTES, "the status register has a byte for each flag");
        struct ra_place place = ra_declare_register(vocabulary, intern_name(machine, vocabulary, reg), RA_WORD_BYTES);
        machine->registers.at[reg] = (struct ra_machine_entry){.place = place, .size = RA_WORD_BYTES};
    }
    if (sized.count)
        declare_clusters(machine, vocabulary, &sized);
    ra_vec_free(&sized);
    return true;
}

/* Returns its bits, or 0 if there is no room for it. */
static ra_mask watch(struct ra_machine *machine, ra_reg reg) {
    if (reg == RA_NO_REGISTER)
        return 0;
    if (!machine->registers.at[reg].mask && machine->watched_count < RA_MASK_BITS) {
        for (ra_reg other = 0; other < machine->registers.count; other++)
            if (ra_registers_overlap(machine->backend, reg, other))
                machine->registers.at[other].mask |= ra_bit(machine->watched_count);
        machine->watched[machine->watched_count++] = reg;
    }
    machine->watches_all_it_must &= machine->registers.at[reg].mask != 0;
    return machine->registers.at[reg].mask;
}

static void watch_registers(struct ra_machine *machine) {
    const struct ra_convention *convention = &machine->convention;
    machine->watches_all_it_must = true;
    for (uint32_t i = 0; i < convention->argument_count; i++) {
        ra_mask mask = watch(machine, convention->arguments[i].reg);
        machine->arguments |= mask;
        machine->results |= convention->arguments[i].also_result ? mask : 0;
        machine->run_starts |= convention->arguments[i].begins_run || !i ? mask : 0;
    }
    machine->link = watch(machine, convention->link_register);
    machine->status = watch(machine, convention->status_register);
    for (ra_reg reg = 0; reg < machine->registers.count; reg++)
        if ((ra_register_flags(machine->backend, reg) & RA_REGISTER_CALLEE_SAVED) && reg != convention->stack_pointer)
            machine->callee_saved |= watch(machine, reg);
    for (ra_reg reg = 0; reg < machine->registers.count && machine->watched_count < RA_MASK_BITS; reg++)
        if (ra_register_allocatable(machine->backend, reg))
            watch(machine, reg);
}

static uint32_t common_size(const struct ra_machine *machine) {
    uint32_t size = 0;
    for (ra_reg reg = 0; reg < machine->registers.count; reg++) {
        if (!ra_register_allocatable(machine->backend, reg))
            continue;
        if (size && size != machine->registers.at[reg].size)
            return 0;
        size = machine->registers.at[reg].size;
    }
    return size;
}

static bool is_sound(const struct ra_backend *backend, const struct ra_convention *convention) {
    enum { WIDEST_WORD = 64, LARGEST_RED_ZONE = 1 << 16 };
    const ra_reg special[] = {convention->stack_pointer, convention->link_register, convention->program_counter,
                              convention->status_register};
    for (size_t i = 0; i < RA_COUNT_OF(special); i++)
        if (special[i] != RA_NO_REGISTER && special[i] >= backend->register_count)
            return false;
    if (convention->argument_count > RA_MAX_ARGUMENT_REGISTERS ||
        (convention->argument_count && !convention->arguments))
        return false;
    for (uint32_t i = 0; i < convention->argument_count; i++) {
        if (convention->arguments[i].reg >= backend->register_count)
            return false;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (ra_registers_overlap(backend, convention->arguments[i].reg, convention->arguments[earlier].reg))
                return false;
    }
    return convention->red_zone <= LARGEST_RED_ZONE && convention->word_size <= WIDEST_WORD &&
           (convention->word_size || convention->stack_pointer == RA_NO_REGISTER);
}

static struct ra_place declare_named(struct ra_vocabulary *vocabulary, const char *name, uint32_t size) {
    return ra_declare_register(vocabulary, ra_intern(vocabulary, name, strlen(name)), size);
}

enum ra_status ra_machine_declare(struct ra_machine *machine, const struct ra_backend *backend,
                                  const struct ra_convention *convention, struct ra_vocabulary *vocabulary,
                                  struct ra_error *error) {
    static const struct ra_convention none = RA_NO_CONVENTION;
    ra_vec_free(&machine->registers);
    *machine = (struct ra_machine){.backend = backend, .convention = convention ? *convention : none};
    if (!is_sound(backend, &machine->convention))
        return ra_fail(error, RA_BAD_BACKEND, 0,
                       "%s: the calling convention has an unknown register, overlapping arguments or a wrong size",
                       ra_backend_name(backend));
    if (!declare_places(machine, vocabulary))
        return ra_fail_memory(error);
    watch_registers(machine);
    machine->virtual_size = common_size(machine);
    if (machine->link)
        machine->return_address =
            declare_named(vocabulary, "return_address", machine->registers.at[machine->convention.link_register].size);
    if (machine->status)
        machine->next_flags = declare_named(vocabulary, "next_flags", RA_STATUS_FLAGS);
    enum ra_status status = ra_vocabulary_status(vocabulary, error);
    return status == RA_BAD_INPUT ? RA_BAD_BACKEND : status;
}

struct ra_place ra_place_of(const struct ra_machine *machine, ra_reg reg, uint32_t first, uint32_t size) {
    struct ra_place whole = ra_is_virtual(reg) ? ra_virtual(reg & ~RA_VIRTUAL) : machine->registers.at[reg].place;
    return size ? ra_bytes_of(whole, first, size) : whole;
}

uint32_t ra_field_size(const struct ra_machine *machine, struct ra_field field) {
    if (!ra_is_virtual(field.reg))
        return machine->registers.at[field.reg].size;
    const struct ra_register_class *of = field.reg_class ? &machine->backend->classes[field.reg_class - 1] : nullptr;
    return of && of->member_count ? machine->registers.at[of->members[0]].size : machine->virtual_size;
}
