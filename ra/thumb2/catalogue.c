/* The catalogue, and the constructor that makes its ops. A case is an opcode, one of its family's shapes, and a
 * variant: conditional or not, in each precision and integer type, and where the size depends on it, on low registers
 * or on high ones. */
#include "ra/thumb2/encoding.h"
#include "ra/thumb2/shapes.h"
#include "ra/thumb2/spelling.h"
#include "ra/thumb2/thumb2.h"

#include <string.h>

/* How many choices an opcode has of each kind. A case's `shape` numbers their combinations. */
struct choices {
    unsigned shapes, conditions, precisions, integer_types, register_sets;
};

static unsigned allowed_integer_types(const struct t2_row *row) {
    unsigned allowed = 0;
    for (const char *type = row->types; *type; type++)
        allowed |= ra_thumb2_types_of(*type);
    return allowed;
}

static struct choices choices_of(unsigned opcode) {
    const struct t2_row *row = &ra_thumb2_rows[opcode];
    unsigned traits = ra_thumb2_family_traits[row->family], integer_types = allowed_integer_types(row);
    return (struct choices){
        .shapes = ra_thumb2_shapes_of(opcode).count,
        .conditions = traits & T2_NEVER_IN_IT ? 1 : 2,
        .precisions = *row->types && strpbrk(row->syntax, "fv") ? 2 : 1,
        .integer_types = integer_types ? (unsigned)__builtin_popcount(integer_types) : 1,
        .register_sets = traits & T2_MAY_BE_NARROW && strpbrk(row->syntax, "rl") ? 2 : 1,
    };
}

static unsigned case_count(struct choices c) {
    return c.shapes * c.conditions * c.precisions * c.integer_types * c.register_sets;
}

static unsigned take_choice(uint64_t *combination, unsigned count) {
    unsigned choice = (unsigned)(*combination % count);
    *combination /= count;
    return choice;
}

static uint8_t nth_bit(unsigned bits, unsigned n) {
    for (; n > 0; n--)
        bits &= bits - 1;
    return bits ? (uint8_t)__builtin_ctz(bits) : 0;
}

/* How many registers an operand has, and of which bank. */
static unsigned registers_in(char letter, const struct t2_op *op, const struct t2_shape *shape, enum t2_bank *bank) {
    enum t2_bank by_precision = op->is_double ? T2_DOUBLE : T2_SINGLE;
    *bank = strchr("fv", letter)   ? by_precision
            : strchr("dD", letter) ? T2_DOUBLE
            : strchr("qQ", letter) ? T2_QUAD
            : letter == 's'        ? T2_SINGLE
                                   : T2_CORE;
    if (strchr("lvQ", letter))
        return shape->list_length;
    if (letter == 'o')
        return op->mode == T2_MODE_REGISTER;
    if (letter == 'm')
        return op->mode == T2_MODE_INDEX ? 2 : op->mode != T2_MODE_LABEL && op->mode != T2_MODE_POOL;
    return strchr("rz+wMsdDfq", letter) != nullptr;
}

/* Hands out each bank's registers in order, which suits every constraint: lists, pairs, even before odd. */
static void add_registers(struct t2_op *op, const struct t2_shape *shape, bool high) {
    ra_reg next[] = {[T2_CORE] = high ? T2_R8 : T2_R0, [T2_SINGLE] = T2_S0, [T2_DOUBLE] = T2_D0 + 4, [T2_QUAD] = T2_Q0};
    for (const char *letter = ra_thumb2_rows[op->opcode].syntax; *letter; letter++) {
        enum t2_bank bank;
        for (unsigned left = registers_in(*letter, op, shape, &bank); left > 0; left--) {
            ra_reg pinned = op->count < T2_PINNED_SLOTS ? shape->pinned[op->count] : 0;
            t2_append_register(op, pinned ? pinned : next[bank]++, bank);
        }
    }
    if (shape->last)
        op->regs[op->count - 1] = shape->last;
}

static void make_case(unsigned opcode, uint64_t combination, struct t2_op *op) {
    struct choices choices = choices_of(opcode);
    const struct t2_shape *shape = &ra_thumb2_shapes_of(opcode).at[take_choice(&combination, choices.shapes)];
    *op = (struct t2_op){.symbol = shape->symbol,
                         .symbol_length = shape->symbol ? (uint32_t)strlen(shape->symbol) : 0,
                         .constant = (uint32_t)shape->constant,
                         .opcode = (uint16_t)opcode,
                         .width = shape->width,
                         .mode = shape->mode,
                         .shift = shape->shift,
                         .amount = shape->amount,
                         .sets_flags = shape->sets_flags,
                         .writeback = shape->writeback};
    memcpy(op->small, shape->small, sizeof op->small);
    op->is_far_jump = ra_thumb2_is_far_jump(op);
    op->condition = take_choice(&combination, choices.conditions) ? T2_IF_NE : T2_ALWAYS;
    op->is_double = take_choice(&combination, choices.precisions);
    op->integer_type =
        nth_bit(allowed_integer_types(&ra_thumb2_rows[opcode]), take_choice(&combination, choices.integer_types));
    add_registers(op, shape, take_choice(&combination, choices.register_sets) && op->width != T2_NARROW);
}

bool ra_thumb2_catalogue(void *, uint32_t index, struct ra_case *out) {
    for (unsigned opcode = 0; opcode < T2_OPCODE_COUNT; opcode++) {
        unsigned count = case_count(choices_of(opcode));
        if (index >= count) {
            index -= count;
            continue;
        }
        struct t2_op op;
        make_case(opcode, index, &op);
        *out = (struct ra_case){.opcode = opcode, .shape = index};
        /* sp, pc and zr are part of the shape. */
        for (unsigned i = 0; i < op.count; i++)
            if (!t2_is_special(op.regs[i]))
                out->registers[out->register_count++] = op.regs[i];
        return true;
    }
    return false;
}

void *ra_thumb2_build(void *, const struct ra_case *of, void *scratch) {
    struct t2_op *op = scratch;
    if (of->opcode >= T2_OPCODE_COUNT || of->shape >= case_count(choices_of(of->opcode)))
        return nullptr;
    make_case(of->opcode, of->shape, op);
    unsigned taken = 0;
    for (unsigned i = 0; i < op->count; i++)
        if (!t2_is_special(op->regs[i]))
            op->regs[i] = of->registers[taken++];
    return taken == of->register_count && !ra_thumb2_register_fault(op) ? op : nullptr;
}
