#include "oracle/hash/ops.h"

#include <endian.h>

/* Keeps apart the kinds of input. */
enum { VALUE, NUMBER, SYMBOL, IGNORED };

static uint64_t hash_name(const struct ra_hash_machine *machine, ra_name name) {
    const struct ra_name_entry *entry = &machine->function->vocabulary->names.entries.at[name];
    return XXH3_64bits(entry->text, entry->length);
}

static bool is_undefined(ra_cell cell) {
    return cell == RA_CELL_UNDEFINED || cell == RA_CELL_VACANT;
}

/* What follows a cell within one value: the next made-up byte, or a number's sign. */
static ra_cell cell_after(ra_cell cell) {
    if (cell < RA_CELL_UNDEFINED)
        return cell >= 0x80 ? 0xff : 0;
    return is_undefined(cell) ? cell : cell + 1;
}

static void note_undefined(struct ra_hash_machine *machine, const struct ra_op *op) {
    if (!machine->read_undefined)
        machine->undefined_tag = op->tag;
    machine->read_undefined = true;
}

/* Only the cells that break from those before them count, so one value hashes alike at any width. */
static uint64_t hash_use(struct ra_hash_machine *machine, const struct ra_op *op, struct ra_place place) {
    uint32_t count = ra_hash_load(&machine->memory, place, machine->cells);
    uint64_t hash = VALUE;
    for (uint32_t i = 0; i < count; i++) {
        ra_cell cell = machine->cells[i];
        if (i && cell == cell_after(machine->cells[i - 1]))
            continue;
        if (is_undefined(cell))
            note_undefined(machine, op);
        hash = ra_hash_pair(hash + i, cell);
    }
    return hash;
}

static uint64_t hash_input(struct ra_hash_machine *machine, const struct ra_op *op, const struct ra_operand *input) {
    switch (input->kind) {
    case RA_OPERAND_IMMEDIATE:
        return ra_hash_pair(NUMBER, (uint64_t)input->immediate);
    case RA_OPERAND_SYMBOL:
        return ra_hash_pair(SYMBOL, hash_name(machine, input->symbol));
    case RA_OPERAND_UNDEF:
        note_undefined(machine, op);
        return IGNORED;
    default:
        return input->flags & RA_OPERAND_DOUBTFUL ? IGNORED : hash_use(machine, op, input->place);
    }
}

static void order_commuting_inputs(const struct ra_function *function, const struct ra_op *op, uint64_t *inputs) {
    const struct ra_operand *second = ra_nth_use(function, op, 1);
    if (!second)
        return;
    uint64_t *low = &inputs[ra_nth_use(function, op, 0) - &function->operands.at[op->inputs]];
    uint64_t *high = &inputs[second - &function->operands.at[op->inputs]];
    if (le64toh(*low) > le64toh(*high)) {
        uint64_t swapped = *low;
        *low = *high;
        *high = swapped;
    }
}

/* An ordered op also depends on when it runs, as a load does. */
static uint64_t hash_op(struct ra_hash_machine *machine, const struct ra_op *op) {
    enum { LEADING_WORDS = 3 };
    uint32_t count = op->clobbers - op->inputs;
    if (!ra_vec_reserve(&machine->words, LEADING_WORDS + count)) {
        machine->memory.failed = true;
        return 0;
    }
    uint64_t *words = machine->words.at;
    words[0] = htole64(machine->memory.run);
    words[1] = htole64(op->kind == RA_OP_ORDERED ? machine->steps : 0);
    words[2] = htole64(hash_name(machine, op->name));
    for (uint32_t i = 0; i < count; i++)
        words[LEADING_WORDS + i] = htole64(hash_input(machine, op, &machine->function->operands.at[op->inputs + i]));
    if (op->flags & RA_OP_COMMUTATIVE)
        order_commuting_inputs(machine->function, op, &words[LEADING_WORDS]);
    return XXH3_64bits(words, (LEADING_WORDS + (size_t)count) * sizeof *words);
}

static void spoil(struct ra_hash_machine *machine, struct ra_place place) {
    ra_hash_store(&machine->memory, place, nullptr, 0);
}

static void spoil_clobbers(struct ra_hash_machine *machine, const struct ra_op *op) {
    for (uint32_t i = op->clobbers; i < op->targets; i++)
        spoil(machine, machine->function->operands.at[i].place);
}

static void store_rests(struct ra_hash_machine *machine, const struct ra_op *op) {
    for (uint32_t i = op->defs; i < op->inputs; i++)
        ra_hash_store_rest(&machine->memory, &machine->function->operands.at[i]);
}

static void make_up(ra_cell *cells, uint32_t count, uint64_t hash) {
    for (uint32_t i = 0; i < count; i++)
        cells[i] = ra_cell_of_hash(hash) + i;
}

static bool is_allocated(const struct ra_operand *operand) {
    return operand->kind != RA_OPERAND_UNDEF && ra_place_kind(operand->place) != RA_PLACE_VIRTUAL;
}

/* As on a machine, an op that works in place cannot leave its result anywhere else. */
static bool breaks_tie(struct ra_hash_machine *machine, const struct ra_op *op, const struct ra_operand *def) {
    if (!(def->flags & RA_OPERAND_TIED) || !is_allocated(def))
        return false;
    const struct ra_operand *use = ra_nth_use(machine->function, op, def->link);
    return is_allocated(use) &&
           ra_hash_address(&machine->memory, def->place) != ra_hash_address(&machine->memory, use->place);
}

uint64_t ra_hash_run_opaque(struct ra_hash_machine *machine, const struct ra_op *op) {
    const struct ra_operand *operands = machine->function->operands.at;
    for (uint32_t i = op->defs; i < op->inputs; i++)
        if ((operands[i].flags & (RA_OPERAND_EARLY | RA_OPERAND_TIED)) == RA_OPERAND_EARLY &&
            is_allocated(&operands[i]))
            spoil(machine, operands[i].place);
    uint64_t hash = hash_op(machine, op);
    spoil_clobbers(machine, op);
    store_rests(machine, op);
    for (uint32_t i = op->defs; i < op->inputs; i++) {
        uint32_t count =
            breaks_tie(machine, op, &operands[i]) ? 0 : ra_place_size(machine->function, operands[i].place);
        make_up(machine->cells, count, ra_hash_pair(hash, i - op->defs));
        ra_hash_store(&machine->memory, operands[i].place, machine->cells, count);
    }
    return hash;
}

static void stage(struct ra_hash_machine *machine, const struct ra_operand *def, const struct ra_operand *source) {
    if (!ra_vec_reserve(&machine->staged, (size_t)machine->staged.count + 1 + RA_MAX_PLACE_BYTES)) {
        machine->memory.failed = true;
        return;
    }
    ra_cell *cells = &machine->staged.at[machine->staged.count + 1];
    uint32_t count = source->kind == RA_OPERAND_UNDEF ? 0 : ra_place_size(machine->function, def->place);
    if (source->kind == RA_OPERAND_USE) {
        count = ra_hash_load(&machine->memory, source->place, cells);
    } else if (source->kind == RA_OPERAND_SYMBOL) {
        make_up(cells, count, hash_name(machine, source->symbol));
    } else {
        for (uint32_t i = 0; i < count; i++)
            cells[i] = i < sizeof(uint64_t) ? (uint64_t)source->immediate >> 8 * i & 0xff : cell_after(cells[i - 1]);
    }
    machine->staged.at[machine->staged.count] = count;
    machine->staged.count += 1 + count;
}

/* Stores what was staged into the defs of these ops. */
static void commit(struct ra_hash_machine *machine, const struct ra_op *ops, uint32_t count) {
    const ra_cell *staged = machine->staged.at;
    for (const struct ra_op *op = ops; op < ops + count && !machine->memory.failed; op++) {
        store_rests(machine, op);
        for (uint32_t i = op->defs; i < op->inputs; i++, staged += 1 + *staged)
            ra_hash_store(&machine->memory, machine->function->operands.at[i].place, staged + 1, (uint32_t)*staged);
    }
    machine->staged.count = 0;
}

void ra_hash_run_copy(struct ra_hash_machine *machine, const struct ra_op *op) {
    const struct ra_operand *operands = machine->function->operands.at;
    for (uint32_t i = 0; i < op->inputs - op->defs; i++)
        stage(machine, &operands[op->defs + i], &operands[op->inputs + i]);
    spoil_clobbers(machine, op);
    commit(machine, op, 1);
}

uint32_t ra_hash_take_edge(struct ra_hash_machine *machine, uint32_t from, const struct ra_op *op, uint32_t target) {
    const struct ra_function *function = machine->function;
    const struct ra_operand *operands = function->operands.at;
    for (uint32_t i = target + 1; i < op->end && operands[i].kind == RA_OPERAND_OVERWRITE; i++)
        spoil(machine, operands[i].place);
    const struct ra_block *block = &function->blocks.at[operands[target].block];
    for (uint32_t i = block->first_op; i < block->body; i++)
        stage(machine, &operands[function->ops.at[i].defs], ra_phi_input(function, &function->ops.at[i], from));
    commit(machine, &function->ops.at[block->first_op], block->body - block->first_op);
    return operands[target].block;
}
