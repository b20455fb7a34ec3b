/* LLVM describes an instruction twice: liveness reads the flags on its operands, and the rest of the backend reads its
 * descriptor. Here reg_effect knows only the flags and rewrite_op only the descriptor, so the oracle compares them.
 *
 * A shape is an opcode with those flags. Its op has a virtual register in each register field. What the descriptor does
 * not describe is no part of it: the tail of a variadic instruction, optional defs, and added implicit operands. */
#include "plugin/llvm/shapes.h"

#include "plugin/llvm/pair.h"
#include "plugin/llvm/print.h"

#include <racheck/tables.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FIELDS = 32, MOST_TIED = 8, MOST_IMPLICIT = 16 };

struct shape {
    uint32_t defs;           /* a bit for each field that is flagged as one */
    uint16_t missing[2];     /* a bit for each of the descriptor's implicit uses and defs that no operand covers */
    uint8_t ties[MOST_TIED]; /* by def: 1 + the field that is flagged as tied to it */
};
static_assert(sizeof(struct shape) == sizeof((struct mir_opcode *)0)->sound_shape, "an opcode remembers one shape");

struct op {
    struct shape shape;
    uint32_t opcode;
    ra_reg registers[MOST_FIELDS];
};

struct mir_shapes {
    struct mir_target *target;
    struct ra_register *registers;
    struct ra_backend backend;
    struct ra_op_checker *checker;
    struct ra_text text;
};

static uint32_t field_count(const struct mir_opcode *opcode) {
    uint32_t count = opcode->facts.operand_count;
    return ra_min(count && (opcode->facts.flags & MIR_VARIADIC) ? count - 1 : count, MOST_FIELDS);
}

static bool holds_register(const struct mir_opcode *opcode, uint32_t field) {
    const struct mir_field_facts *facts = &opcode->fields[field].facts;
    return !facts->is_optional_def && (facts->reg_class != MIR_NO_CLASS || field < opcode->facts.def_count ||
                                       facts->tie || (opcode->role == MIR_COPY));
}

static const uint16_t *implicit_registers(const struct mir_opcode *opcode, bool are_defs, uint32_t *count) {
    *count = ra_min(are_defs ? opcode->facts.implicit_def_count : opcode->facts.implicit_use_count, MOST_IMPLICIT);
    return are_defs ? opcode->facts.implicit_defs : opcode->facts.implicit_uses;
}

static bool is_flagged_as_tied_use(const struct shape *shape, uint32_t field) {
    return memchr(shape->ties, (int)field + 1, sizeof shape->ties) != nullptr;
}

static bool reg_effect(void *context, const void *untyped, struct ra_effect *effect) {
    const struct op *op = untyped;
    const struct mir_opcode *opcode = ((struct mir_shapes *)context)->target->opcodes[op->opcode];
    for (uint32_t i = 0; i < field_count(opcode); i++) {
        if (!holds_register(opcode, i) || is_flagged_as_tied_use(&op->shape, i))
            continue;
        bool is_tied = i < MOST_TIED && op->shape.ties[i];
        ra_effect_add(effect, op->registers[i], is_tied ? RA_RMW : op->shape.defs >> i & 1 ? RA_DEF : RA_USE);
    }
    for (int are_defs = 0; are_defs < 2; are_defs++) {
        uint32_t count;
        const uint16_t *registers = implicit_registers(opcode, are_defs, &count);
        for (uint32_t i = 0; i < count; i++)
            if (!(op->shape.missing[are_defs] >> i & 1))
                ra_effect_add(effect, registers[i], RA_IMPLICIT | (are_defs ? RA_DEF : RA_USE));
    }
    return true;
}

/* The def that the descriptor ties a field to, or RA_NONE. */
static uint32_t described_tie(const struct mir_opcode *opcode, uint32_t field) {
    uint32_t def = opcode->fields[field].facts.tie - 1U;
    return def < MOST_TIED ? def : RA_NONE;
}

static void *rewrite_op(void *context, const void *untyped, const struct ra_map *uses, const struct ra_map *defs,
                        void *scratch) {
    struct op *op = memcpy(scratch, untyped, sizeof *op);
    const struct mir_opcode *opcode = ((struct mir_shapes *)context)->target->opcodes[op->opcode];
    for (uint32_t i = 0; i < field_count(opcode); i++) {
        if (!holds_register(opcode, i))
            continue;
        op->registers[i] = ra_map_get(i < opcode->facts.def_count ? defs : uses, op->registers[i]);
        if (described_tie(opcode, i) != RA_NONE && op->registers[described_tie(opcode, i)] != op->registers[i])
            return nullptr;
    }
    op->shape.missing[0] = op->shape.missing[1] = 0;
    return op;
}

static size_t print(void *context, const void *untyped, char *text, size_t capacity) {
    struct mir_shapes *shapes = context;
    const struct op *op = untyped;
    const struct mir_opcode *opcode = shapes->target->opcodes[op->opcode];
    struct mir_operand operands[MOST_FIELDS + 2 * MOST_IMPLICIT];
    uint32_t count = 0;
    for (; count < field_count(opcode); count++)
        operands[count] = holds_register(opcode, count)
                              ? (struct mir_operand){.kind = MIR_VIRTUAL,
                                                     .number = op->registers[count] & ~RA_VIRTUAL,
                                                     .flags = op->shape.defs >> count & 1 ? MIR_DEF : 0}
                              : (struct mir_operand){.kind = MIR_SYMBOL};
    for (int are_defs = 1; are_defs >= 0; are_defs--) {
        uint32_t listed;
        const uint16_t *registers = implicit_registers(opcode, are_defs, &listed);
        for (uint32_t i = 0; i < listed; i++)
            if (!(op->shape.missing[are_defs] >> i & 1))
                operands[count++] = (struct mir_operand){
                    .kind = MIR_REGISTER, .number = registers[i], .flags = MIR_IMPLICIT | (are_defs ? MIR_DEF : 0)};
    }
    ra_text_clear(&shapes->text);
    mir_print_instruction(&shapes->text, shapes->target, nullptr, op->opcode, operands, count);
    return (size_t)snprintf(text, capacity, "%s", ra_text_string(&shapes->text));
}

struct mir_shapes *mir_shapes_new(struct mir_target *target) {
    struct mir_shapes *shapes = calloc(1, sizeof *shapes);
    if (!shapes)
        return nullptr;
    shapes->target = target;
    shapes->registers = calloc(target->facts.register_count, sizeof *shapes->registers);
    for (uint32_t reg = 0; shapes->registers && reg < target->facts.register_count; reg++)
        shapes->registers[reg] = (struct ra_register){.name = reg ? mir_register_name(target->machine, reg) : "noreg",
                                                      .flags = RA_REGISTER_RESERVED};
    shapes->backend = (struct ra_backend){.version = RA_BACKEND_VERSION,
                                          .flags = RA_BACKEND_FLAT_OPS,
                                          .name = "llvm",
                                          .context = shapes,
                                          .op_size = sizeof(struct op),
                                          .register_count = target->facts.register_count,
                                          .reg_effect = reg_effect,
                                          .rewrite_op = rewrite_op,
                                          .registers = shapes->registers,
                                          .print = print};
    if (shapes->registers && ra_op_checker_new(&shapes->backend, &shapes->checker, nullptr) == RA_OK)
        return shapes;
    mir_shapes_free(shapes);
    return nullptr;
}

void mir_shapes_free(struct mir_shapes *shapes) {
    if (!shapes)
        return;
    ra_op_checker_free(shapes->checker);
    ra_text_free(&shapes->text);
    free(shapes->registers);
    free(shapes);
}

/* The rewriter may merge a register into a wider one, and a target may narrow it. */
static bool has_operand_for(const struct mir_machine *machine, const struct mir_operand *operands, uint32_t count,
                            uint32_t reg, bool is_def) {
    for (int is_exact = 1; is_exact >= 0; is_exact--)
        for (uint32_t i = count; i-- > 0;)
            if (operands[i].kind == MIR_REGISTER && (operands[i].flags & MIR_DEF) == is_def &&
                (is_exact ? operands[i].number == reg : mir_overlap(machine, operands[i].number, reg)))
                return true;
    return false;
}

static struct shape shape_of(const struct mir_shapes *shapes, const struct mir_opcode *opcode,
                             const struct mir_operand *operands, uint32_t count) {
    struct shape shape = {};
    uint32_t fields = ra_min(field_count(opcode), count);
    for (uint32_t i = 0; i < fields; i++) {
        if (!(operands[i].flags & MIR_DEF) || !holds_register(opcode, i))
            continue;
        shape.defs |= 1U << i;
        if (i < MOST_TIED && operands[i].tie <= fields)
            shape.ties[i] = (uint8_t)operands[i].tie;
    }
    uint32_t described = ra_min(opcode->facts.operand_count, count);
    if ((opcode->facts.flags & (MIR_CALL | MIR_ADJUSTED)) ||
        mir_are_as_listed(&opcode->facts, operands + described, count - described))
        return shape;
    for (int are_defs = 0; are_defs < 2; are_defs++) {
        uint32_t listed;
        const uint16_t *registers = implicit_registers(opcode, are_defs, &listed);
        for (uint32_t i = 0; i < listed; i++)
            if (!has_operand_for(shapes->target->machine, operands, count, registers[i], are_defs))
                shape.missing[are_defs] |= (uint16_t)(1U << i);
    }
    return shape;
}

static enum ra_status check_shape(struct mir_shapes *shapes, struct mir_opcode *opcode, const struct shape *shape,
                                  const struct ra_site *site, struct ra_report *report, struct ra_error *error) {
    struct op op = {*shape, opcode->number, {0}};
    for (uint32_t i = 0; i < field_count(opcode); i++)
        op.registers[i] = RA_VIRTUAL | (described_tie(opcode, i) == RA_NONE ? i : described_tie(opcode, i));
    for (uint32_t def = 0; def < MOST_TIED; def++)
        if (shape->ties[def])
            op.registers[shape->ties[def] - 1] = op.registers[def];
    size_t known = report->findings.count + report->unchecked.count;
    enum ra_status status = ra_check_op(shapes->checker, &op, nullptr, 0, site, report, error);
    opcode->has_sound_shape = status == RA_OK && report->findings.count + report->unchecked.count == known;
    memcpy(opcode->sound_shape, shape, sizeof *shape);
    return status;
}

enum ra_status mir_check_shapes(struct mir_shapes *shapes, const struct mir_function *function,
                                struct ra_report *report, struct ra_error *error) {
    enum ra_status status = RA_OK;
    for (uint32_t i = 0; i < function->instructions.count && status == RA_OK; i++) {
        const struct mir_instruction *instruction = &function->instructions.at[i];
        struct mir_opcode *opcode = mir_opcode(shapes->target, instruction->opcode);
        if (!opcode)
            return ra_fail_memory(error);
        if ((opcode->facts.flags & MIR_GENERIC) && (opcode->facts.flags & MIR_VARIADIC))
            continue;
        struct shape shape =
            shape_of(shapes, opcode, mir_operands_of(function, instruction), instruction->operand_count);
        if (opcode->has_sound_shape && memcmp(opcode->sound_shape, &shape, sizeof shape) == 0) {
            report->counts.ops_checked++;
        } else {
            struct ra_site site = mir_site(function, i);
            status = check_shape(shapes, opcode, &shape, &site, report, error);
        }
    }
    return status;
}
