/* Runs a snippet on Unicorn.
 *
 * The guest has a block of code, which is put back after each run, and nothing else but the bus: every other address is
 * mapped as a device. Traps surround the snippet, which is quicker than asking Unicorn to stop at an address, and
 * leaves the flags exact. No exception is ever delivered, and system instructions are refused, so the guest cannot
 * reach the host or leave anything behind that restoring the context does not undo. */
#include "plugin/unicorn/isa.h"

#include <stdlib.h>
#include <string.h>

enum {
    CODE_ADDRESS = 0x1ac30000, /* executable on a Cortex-M, and far from every corner value */
    CODE_SIZE = 2 * RA_MAX_CODE,
    FIRST_START = 0x1000,
    MOVED_START = 0x2040,
    LOOKAHEAD = 32,
    MOST_REGISTERS = 80,
    REMEMBERED = 1024
};

struct processor {
    uc_engine *engine;
    uc_context *context;
};

/* A range of the bus. */
struct window {
    struct ra_machine *machine;
    uint64_t base;
};

struct inspected {
    uint32_t load, offset;
    struct instruction instruction;
};

/* How one stretch of a run stopped. */
struct stop {
    bool decided; /* the run's ending is known */
    bool is_call; /* the last instruction was a call to elsewhere */
    bool departed;
    uint64_t destination;
    bool signalled;
    uint32_t signal;
};

struct ra_machine {
    alignas(4096) uint8_t code[CODE_SIZE];
    uint8_t pristine[CODE_SIZE];
    uint32_t spoiled_start, spoiled_end; /* what the guest has stored to in `code` */
    alignas(16) uint8_t state[RA_STATE_SIZE];
    const struct isa *isa;
    struct processor processors[MOST_MODELS];
    unsigned model;
    struct window windows[2];
    int register_count, ids[MOST_REGISTERS];
    void *values[MOST_REGISTERS];
    uint16_t strides[MOST_REGISTERS];

    uint32_t load, start, length;
    struct inspected inspected[REMEMBERED];
    uint32_t constant_count;
    uint64_t constants[RA_MAX_CONSTANTS];

    const struct ra_bus *bus;
    struct ra_passage *run;
    struct instruction last; /* ORDINARY, with no length, at the start of a stretch */
    struct stop stop;
    uint32_t exclusive_stores; /* those that the run has begun */
};

static uint64_t address_of(const struct ra_machine *machine, uint32_t offset) {
    return (uint64_t)CODE_ADDRESS + machine->start + offset;
}

static void tell(struct ra_machine *machine, uint64_t value) {
    machine->run->told = ra_scramble(machine->run->told + value + 1);
}

static void end_run(struct ra_machine *machine, uc_engine *engine, enum ra_ending ending) {
    machine->stop.decided = true;
    machine->run->ending = ending;
    uc_emu_stop(engine);
}

static const struct instruction *inspect(struct ra_machine *machine, uint32_t offset, uint32_t size) {
    struct inspected *entry = &machine->inspected[offset % REMEMBERED];
    if (entry->load == machine->load && entry->offset == offset)
        return &entry->instruction;
    /* Unicorn gives a wild size for an instruction that it cannot translate. */
    *entry = (struct inspected){machine->load, offset, {.length = size < 16 ? size : 0}};
    machine->isa->inspect(machine->code + machine->start + offset, &entry->instruction);
    if (entry->instruction.immediate && machine->constant_count < RA_MAX_CONSTANTS)
        machine->constants[machine->constant_count++] = entry->instruction.immediate;
    return &entry->instruction;
}

static void read_state(struct ra_machine *machine, uc_engine *engine) {
    uc_reg_read_batch(engine, machine->ids, machine->values, machine->register_count);
    machine->isa->get_status(engine, machine->state);
}

static void show_step(struct ra_machine *machine, uc_engine *engine, uint32_t offset) {
    alignas(16) uint8_t shown[RA_STATE_SIZE];
    read_state(machine, engine);
    memcpy(shown, machine->state, sizeof shown);
    machine->bus->step(machine->bus->context, offset, shown);
    for (int i = 0; i < machine->register_count; i++) {
        const uint8_t *value = shown + ((uint8_t *)machine->values[i] - machine->state);
        if (memcmp(value, machine->values[i], machine->strides[i]) != 0)
            uc_reg_write(engine, machine->ids[i], value);
    }
}

static uint64_t low_bytes(uint64_t value, unsigned size) {
    return value & UINT64_MAX >> (64 - 8 * size);
}

static void garble(uc_engine *engine, const struct instruction *instruction) {
    for (unsigned i = 0; i < RA_COUNT_OF(instruction->garbles) && instruction->garbles[i].id; i++)
        put_register(engine, instruction->garbles[i].id, low_bytes(0x7d3a94c65e1b0856, instruction->garbles[i].size));
}

/* Whether the last instruction, which passed control to `address`, called code that is not part of the snippet. Before
 * it is linked, a call's target is the call itself or, where a call pushes, the next instruction. */
static bool calls_elsewhere(const struct ra_machine *machine, uint64_t address) {
    if (machine->last.kind != CALL)
        return false;
    uint64_t next = address_of(machine, machine->run->offset + machine->last.length);
    if (address == next)
        return machine->isa->pushed_by_call != 0;
    return address < next || address >= address_of(machine, machine->length);
}

static void depart(struct ra_machine *machine, uint64_t address) {
    if (machine->stop.departed || machine->stop.decided)
        return;
    machine->stop.departed = true;
    machine->stop.destination = address;
    machine->stop.is_call = calls_elsewhere(machine, address);
}

static void begin_instruction(struct ra_machine *machine, uc_engine *engine, uint32_t offset, uint32_t size) {
    const struct instruction *instruction = inspect(machine, offset, size);
    machine->last = *instruction;
    machine->exclusive_stores += instruction->kind == STORE_EXCLUSIVE;
    machine->run->offset = offset;
    machine->run->went_on = machine->run->called;
    machine->run->refusal = instruction->refusal;
    if (offset + instruction->length > machine->length)
        end_run(machine, engine, RA_TRUNCATED);
    else if (instruction->kind == REFUSED)
        end_run(machine, engine, RA_REFUSED);
    else if (++machine->run->steps > machine->bus->step_limit)
        end_run(machine, engine, RA_TOO_LONG);
    else if (machine->bus->step)
        show_step(machine, engine, offset);
    if (instruction->copy_to) {
        uint64_t value[2] = {};
        uc_reg_read(engine, instruction->copy_from, value);
        uc_reg_write(engine, instruction->copy_to, value);
    }
    for (unsigned i = 0; i < RA_COUNT_OF(instruction->reads) && instruction->reads[i].id; i++)
        tell(machine, low_bytes(get_register(engine, instruction->reads[i].id), instruction->reads[i].size));
}

static void on_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context) {
    struct ra_machine *machine = context;
    uint64_t offset = address - address_of(machine, 0);
    if (machine->stop.decided || machine->stop.departed) {
        uc_emu_stop(engine); /* Unicorn does not stop inside an IT block, so it may have to be asked again */
        return;
    }
    garble(engine, &machine->last);
    if (offset >= machine->length) {
        depart(machine, address);
        if (machine->spoiled_end) /* the trap that should be here may be gone */
            uc_emu_stop(engine);
    } else if (calls_elsewhere(machine, address)) {
        depart(machine, address);
        uc_emu_stop(engine);
    } else {
        begin_instruction(machine, engine, (uint32_t)offset, size);
    }
}

static void on_exception(uc_engine *engine, uint32_t number, void *context) {
    struct ra_machine *machine = context;
    machine->stop.signalled = true;
    machine->stop.signal = number;
    uc_emu_stop(engine);
}

/* The emulator does a store-exclusive as a compare-and-swap, so it fails if memory seems to have changed. */
static bool loses_race(const struct ra_machine *machine) {
    return machine->last.kind == STORE_EXCLUSIVE && machine->exclusive_stores == 1 && machine->bus->is_contended;
}

static uint64_t on_load(uc_engine *, uint64_t offset, unsigned size, void *context) {
    const struct window *window = context;
    const struct ra_bus *bus = window->machine->bus;
    return bus->load(bus->context, window->base + offset, size) ^ loses_race(window->machine);
}

static void on_store(uc_engine *, uint64_t offset, unsigned size, uint64_t value, void *context) {
    const struct window *window = context;
    const struct ra_bus *bus = window->machine->bus;
    if (!loses_race(window->machine))
        bus->store(bus->context, window->base + offset, size, value);
}

static bool touches_snippet(const struct ra_machine *machine, uint64_t address, int size) {
    return address < address_of(machine, machine->length) && address + (uint64_t)size > address_of(machine, 0);
}

/* A store into the block of code, as one relative to the program counter is, goes to the bus too. */
static bool on_forbidden(uc_engine *engine, uc_mem_type type, uint64_t address, int size, int64_t value,
                         void *context) {
    struct ra_machine *machine = context;
    if (type == UC_MEM_WRITE_PROT) {
        machine->bus->store(machine->bus->context, address, (unsigned)size, (uint64_t)value);
        uint32_t offset = (uint32_t)(address - CODE_ADDRESS);
        if (touches_snippet(machine, address, size)) {
            machine->run->refusal = "it stores into its own code";
            end_run(machine, engine, RA_REFUSED);
        }
        machine->spoiled_start = machine->spoiled_end ? ra_min(machine->spoiled_start, offset) : offset;
        machine->spoiled_end = ra_min(ra_max(machine->spoiled_end, offset + (uint32_t)size), CODE_SIZE);
    } else if (type == UC_MEM_FETCH_PROT || type == UC_MEM_FETCH_UNMAPPED) {
        depart(machine, address);
    }
    return type == UC_MEM_WRITE_PROT;
}

static void on_load_from_code(uc_engine *, uc_mem_type, uint64_t address, int size, int64_t, void *context) {
    struct ra_machine *machine = context;
    machine->run->read_itself |= touches_snippet(machine, address, size);
}

static bool add_hook(struct ra_machine *machine, uc_engine *engine, int type, void (*callback)(void)) {
    uc_hook hook;
    bool is_everywhere = type != UC_HOOK_MEM_READ; /* which a range that ends before it starts says */
    return uc_hook_add(engine, &hook, type, __extension__(void *) callback, machine, CODE_ADDRESS,
                       is_everywhere ? 0 : CODE_ADDRESS + CODE_SIZE) == UC_ERR_OK;
}

static bool map_window(uc_engine *engine, struct window *window, uint64_t end) {
    return uc_mmio_map(engine, window->base, end - window->base, on_load, window, on_store, window) == UC_ERR_OK;
}

static bool open_processor(struct ra_machine *machine, unsigned model) {
    const struct isa *isa = machine->isa;
    struct processor *processor = &machine->processors[model];
    if (processor->context)
        return true;
    if (uc_open(isa->arch, isa->mode, &processor->engine) != UC_ERR_OK)
        return false;
    uc_engine *engine = processor->engine;
    if (uc_ctl_set_cpu_model(engine, isa->models[model]) != UC_ERR_OK || uc_ctl_exits_enable(engine) != UC_ERR_OK ||
        uc_mem_map_ptr(engine, CODE_ADDRESS, CODE_SIZE, UC_PROT_READ | UC_PROT_EXEC, machine->code) != UC_ERR_OK ||
        !map_window(engine, &machine->windows[0], CODE_ADDRESS) ||
        !map_window(engine, &machine->windows[1], isa->type.word_size == 4 ? (uint64_t)1 << 32 : 0) ||
        !add_hook(machine, engine, UC_HOOK_CODE, (void (*)(void))on_instruction) ||
        !add_hook(machine, engine, UC_HOOK_INTR, (void (*)(void))on_exception) ||
        !add_hook(machine, engine, UC_HOOK_MEM_INVALID, (void (*)(void))on_forbidden) ||
        !add_hook(machine, engine, UC_HOOK_MEM_READ, (void (*)(void))on_load_from_code) ||
        uc_context_alloc(engine, &processor->context) != UC_ERR_OK)
        return false;
    if (isa->prepare)
        isa->prepare(engine, processor->context);
    uc_context_save(engine, processor->context);
    return true;
}

struct ra_machine *machine_open(const struct ra_machine_type *type) {
    struct ra_machine *machine = aligned_alloc(alignof(struct ra_machine), sizeof *machine);
    if (!machine)
        return nullptr;
    memset(machine, 0, sizeof *machine);
    const struct isa *isa = machine->isa = (const struct isa *)type;
    memset(machine->code, isa->trap_byte, CODE_SIZE);
    memset(machine->pristine, isa->trap_byte, CODE_SIZE);
    machine->windows[0] = (struct window){machine, 0};
    machine->windows[1] = (struct window){machine, CODE_ADDRESS + CODE_SIZE};
    for (const struct register_row *row = isa->rows; row < isa->rows + isa->row_count; row++) {
        for (int i = 0; i < row->count; i++) {
            machine->ids[machine->register_count] = row->first_id + i;
            machine->strides[machine->register_count] = row->stride;
            machine->values[machine->register_count++] = machine->state + row->offset + (ptrdiff_t)i * row->stride;
        }
    }
    if (open_processor(machine, 0))
        return machine;
    free(machine);
    return nullptr;
}

/* Writing to memory does not make Unicorn drop what it translated from there. */
static void renew_code(struct ra_machine *machine, uint32_t start, uint32_t end) {
    if (start >= end)
        return;
    memcpy(machine->code + start, machine->pristine + start, end - start);
    for (unsigned i = 0; i < MOST_MODELS; i++)
        if (machine->processors[i].context)
            uc_ctl_remove_cache(machine->processors[i].engine, (uint64_t)CODE_ADDRESS + start,
                                (uint64_t)CODE_ADDRESS + end);
}

void machine_load(struct ra_machine *machine, const uint8_t *code, uint32_t length, bool moved) {
    memset(machine->pristine + machine->start, machine->isa->trap_byte, machine->length);
    renew_code(machine, machine->start, machine->start + machine->length + LOOKAHEAD);
    machine->start = moved ? MOVED_START : FIRST_START;
    machine->length = length;
    memcpy(machine->pristine + machine->start, code, length);
    renew_code(machine, machine->start, machine->start + length + LOOKAHEAD);
    machine->load++;
    machine->model = machine->constant_count = 0;
}

uint32_t machine_constants(const struct ra_machine *machine, const uint64_t **values) {
    *values = machine->constants;
    return machine->constant_count;
}

static bool was_signalled(const struct stop *stop, uint32_t signals) {
    return stop->signalled && stop->signal < 32 && signals >> stop->signal & 1;
}

/* Stands in for a callee that does nothing. */
static void return_from_call(struct ra_machine *machine, uc_engine *engine) {
    int stack = machine->isa->pushed_by_call;
    machine->run->called = true;
    if (machine->stop.destination - address_of(machine, 0) > machine->length)
        tell(machine, machine->stop.destination);
    if (!stack)
        return;
    uint64_t top = get_register(engine, stack);
    machine->bus->load(machine->bus->context, top, machine->isa->type.word_size);
    put_register(engine, stack, top + machine->isa->type.word_size);
}

/* Says how the run ended, or returns false if it goes on after the last instruction. */
static bool conclude(struct ra_machine *machine, uc_engine *engine, uc_err error) {
    const struct stop *stop = &machine->stop;
    struct ra_passage *run = machine->run;
    if (stop->decided)
        return true;
    bool undefined = error == UC_ERR_INSN_INVALID || was_signalled(stop, machine->isa->undefined_signals);
    if (!stop->departed && machine->last.kind != WAIT) {
        uint64_t pc = get_register(engine, machine->isa->pc);
        if (was_signalled(stop, machine->isa->fetch_signals) ||
            (error == UC_ERR_INSN_INVALID && pc != address_of(machine, run->offset)))
            depart(machine, pc);
    }
    if (stop->is_call)
        return_from_call(machine, engine);
    if (stop->is_call || (!stop->departed && machine->last.kind == WAIT))
        return false;
    if (!stop->departed)
        run->ending = undefined && machine->last.kind != TRAP ? RA_UNDEFINED : RA_TRAPPED;
    else
        run->ending = stop->destination == address_of(machine, machine->length) ? RA_ENDED : RA_LEFT;
    if (run->ending == RA_LEFT)
        tell(machine, stop->destination);
    return true;
}

static void run_on_model(struct ra_machine *machine, const uint8_t *state) {
    const struct isa *isa = machine->isa;
    uc_engine *engine = machine->processors[machine->model].engine;
    *machine->run = (struct ra_passage){};
    machine->exclusive_stores = 0;
    memcpy(machine->state, state, isa->type.state_size);
    uc_context_restore(engine, machine->processors[machine->model].context);
    uc_reg_write_batch(engine, machine->ids, machine->values, machine->register_count);
    isa->put_status(engine, state);
    for (uint32_t offset = 0;; offset = machine->run->offset + machine->last.length) {
        machine->stop = (struct stop){};
        machine->last = (struct instruction){};
        if (conclude(machine, engine, uc_emu_start(engine, address_of(machine, offset) | isa->pc_bits, 0, 0, 0)))
            break;
    }
    read_state(machine, engine);
    renew_code(machine, machine->spoiled_start, machine->spoiled_end);
    machine->spoiled_end = 0;
}

void machine_run(struct ra_machine *machine, const struct ra_bus *bus, uint8_t *state, struct ra_passage *run) {
    machine->bus = bus;
    machine->run = run;
    run_on_model(machine, state);
    if (run->ending <= RA_LEFT && machine->isa->finish) {
        run->refusal = machine->isa->finish(machine->processors[machine->model].engine, state, machine->state);
        run->ending = run->refusal ? RA_REFUSED : run->ending;
    }
    if (run->ending == RA_UNDEFINED && machine->model + 1 < machine->isa->model_count &&
        open_processor(machine, machine->model + 1)) {
        machine->model++;
        run->ending = RA_RESTARTED;
    }
    memcpy(state, machine->state, machine->isa->type.state_size);
}
