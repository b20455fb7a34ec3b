/* An outline hashes an op's name and, in no order, the lowest byte of each input. Equal terms have equal inputs, so
 * their outlines agree, unless a phi or an undefined byte stands in one of them for something else. Such an outline is
 * marked as open, and only suggests which order of inputs to try first. */
#include "oracle/allocation/outline.h"

enum { OPEN = 1 };

static uint32_t closed_hash(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t words[] = {a, b, c, d};
    return (uint32_t)XXH3_64bits(words, sizeof words) & ~(uint32_t)OPEN;
}

uint32_t ra_slice_outline(const ra_ids *outlines, const struct ra_values *values, struct ra_slice slice) {
    struct ra_run lowest = ra_run_at(values, slice, 0, 1);
    const struct ra_value *atom = &values->values.at[lowest.value];
    switch (atom->kind) {
    case RA_VALUE_UNDEFINED:
    case RA_VALUE_PHI:
        return OPEN;
    case RA_VALUE_CONSTANT:
        return closed_hash(atom->kind, ra_constant_byte(atom, lowest.offset), 0, 0);
    case RA_VALUE_PURE: {
        uint32_t outline = atom->source < outlines->count ? outlines->at[atom->source] : OPEN;
        return closed_hash(atom->kind, outline, atom->part, lowest.offset) | (outline & OPEN);
    }
    default:
        return closed_hash(atom->kind, atom->source, atom->part, lowest.offset);
    }
}

static uint32_t outline_of(const ra_ids *outlines, const struct ra_values *values, const struct ra_function *function,
                           const struct ra_term *term) {
    const struct ra_op *op = &function->ops.at[term->op];
    uint32_t sum = 0;
    uint32_t open = 0;
    for (uint32_t i = op->inputs; i < op->clobbers; i++) {
        uint8_t kind = function->operands.at[i].kind;
        if (kind != RA_OPERAND_USE && kind != RA_OPERAND_UNDEF)
            continue;
        uint32_t input = ra_slice_outline(outlines, values, values->slices.at[term->first_slice + i - op->inputs]);
        sum += input;
        open |= input & OPEN;
    }
    return closed_hash(op->name, sum, 0, 0) | open;
}

/* Each side's terms follow those that they read. */
bool ra_outline_terms(ra_ids *outlines, const struct ra_values *values, const struct ra_route *route) {
    if (!ra_vec_reserve(outlines, values->terms.count))
        return false;
    for (uint32_t term = 0; term < values->terms.count && !ra_is_made(&values->terms.at[term]); term++) {
        const struct ra_function *function = route->function[term < values->first_after_term ? RA_BEFORE : RA_AFTER];
        outlines->at[term] = outline_of(outlines, values, function, &values->terms.at[term]);
        outlines->count = term + 1;
    }
    return true;
}

bool ra_outlines_differ(const ra_ids *outlines, uint32_t before_term, uint32_t after_term) {
    if (before_term >= outlines->count || after_term >= outlines->count)
        return false;
    uint32_t before = outlines->at[before_term];
    uint32_t after = outlines->at[after_term];
    return before != after && !((before | after) & OPEN);
}
