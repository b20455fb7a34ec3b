#include "oracle/execution/inputs.h"

#include <string.h>

/* Zeros, ones, halves, the largest, infinities, NaNs and the smallest, in each precision. */
static const uint32_t single_corners[] = {0,          0x80000000, 0x3f800000, 0xbf800000, 0x3f000000, 0x40200000,
                                          0x4f000000, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000, 1};
static const uint16_t double_corner_tops[] = {0,      0x8000, 0x3ff0, 0xbff0, 0x3fe0,
                                              0x4004, 0x43e0, 0x7ff0, 0xfff0, 0x7ff8};

void ra_inputs_start(struct ra_inputs *inputs, const struct ra_machine_type *type) {
    inputs->type = type;
    inputs->constant_count = 0;
    memset(inputs->drawn, 0, sizeof inputs->drawn);
}

void ra_inputs_learn(struct ra_inputs *inputs, uint64_t constant) {
    for (uint32_t i = 0; i < inputs->constant_count; i++)
        if (inputs->constants[i] == constant)
            return;
    if (inputs->constant_count < RA_MAX_CONSTANTS)
        inputs->constants[inputs->constant_count++] = constant;
}

static uint64_t noise(struct ra_inputs *inputs) {
    return ra_scramble(inputs->position += 0x9e3779b97f4a7c15U);
}

/* A number below `bound` from the upper half of `bits`. */
static uint32_t pick(uint64_t bits, size_t bound) {
    return (uint32_t)((bits >> 32) * bound >> 32);
}

static uint64_t integer_corner(const struct ra_inputs *inputs, uint64_t bits) {
    static const int8_t nudges[] = {0, 0, 1, -1};
    uint64_t nudge = (uint64_t)nudges[bits >> 3 & 3], width = 8U << pick(bits, inputs->type->word_size == 8 ? 4 : 3);
    switch (bits & 7) {
    case 0:
        return nudge;
    case 1:
        return bits & 32 ? 0 : UINT64_MAX;
    case 2:
        return width + nudge;
    case 3:
        return ((uint64_t)1 << (width - 1)) + nudge;
    case 4:
        return bits & 32 ? UINT64_MAX >> (64 - width) : UINT64_MAX << (width - 1);
    case 5:
        return (uint64_t)1 << pick(bits, 8 * (size_t)inputs->type->word_size);
    default:
        return inputs->constant_count ? inputs->constants[pick(bits, inputs->constant_count)] + nudge : nudge;
    }
}

static uint64_t vector_corner(const struct ra_inputs *inputs, uint64_t bits) {
    uint64_t single = single_corners[pick(bits, RA_COUNT_OF(single_corners))];
    switch (bits >> 8 & 3) {
    case 0:
        return single << 32 | single;
    case 1:
        return UINT64_MAX << 32 | single; /* boxed, as some machines keep a single in a wider register */
    case 2:
        return (uint64_t)double_corner_tops[pick(bits, RA_COUNT_OF(double_corner_tops))] << 48;
    default:
        return integer_corner(inputs, bits);
    }
}

/* Numbers near 1 in either precision, which neither overflow nor swamp one another. */
static uint64_t moderate_floats(uint64_t bits) {
    return (bits & 0x801fffff81ffffffU) | 0x4000000040000000U;
}

struct theme {
    enum ra_input_style style;
    uint64_t integer, vector; /* what equal registers hold */
};

static uint64_t draw_word(struct ra_inputs *inputs, const struct theme *theme, bool is_vector) {
    uint64_t bits = noise(inputs);
    enum ra_input_style style = theme->style == RA_STYLE_MIXED ? (bits >> 12 & 0xff) % RA_STYLE_MIXED : theme->style;
    if (style == RA_STYLE_EQUAL && bits >> 20 & 3)
        return is_vector ? theme->vector : theme->integer;
    switch (style) {
    case RA_STYLE_NOISE:
        return bits;
    case RA_STYLE_SMALL:
        return is_vector ? moderate_floats(bits) : pick(bits, bits & 1 ? 8 : 72);
    case RA_STYLE_ADDRESSES:
        return is_vector ? bits | UINT64_MAX << 32 : bits & ~(uint64_t)63;
    default:
        return is_vector ? vector_corner(inputs, bits) : integer_corner(inputs, bits);
    }
}

static void draw_bank(struct ra_inputs *inputs, const struct theme *theme, const struct ra_bank *bank, uint8_t *state) {
    bool holds_values = bank->kind == RA_BANK_INTEGER || bank->kind == RA_BANK_VECTOR;
    for (unsigned i = 0; i < bank->count; i++) {
        uint8_t *bytes = state + bank->offset + (size_t)i * bank->stride;
        for (unsigned at = 0; at < bank->size; at += 8) {
            uint64_t word = holds_values ? draw_word(inputs, theme, bank->kind == RA_BANK_VECTOR) : noise(inputs);
            if (bank->size - at >= 8)
                ra_bytes_set(bytes + at, 8, word); /* a constant size makes this one store */
            else
                ra_bytes_set(bytes + at, bank->size - at, word);
        }
    }
}

static struct ra_contents draw_memory(struct ra_inputs *inputs, const struct theme *theme) {
    uint64_t bits = noise(inputs);
    struct ra_contents contents = {.seed = bits, .word = theme->integer, .noise_mask = UINT64_MAX};
    if (inputs->type->word_size == 4)
        contents.word = contents.word << 32 | (uint32_t)contents.word;
    if (theme->style == RA_STYLE_ADDRESSES)
        contents.noise_mask = ~(uint64_t)(inputs->type->word_size == 4 ? 0x3f0000003f : 0x3f);
    else if (theme->style != RA_STYLE_NOISE)
        contents.share = theme->style == RA_STYLE_EQUAL ? 4 : pick(bits, 4);
    return contents;
}

static void draw_sample(struct ra_inputs *inputs, enum ra_input_style style, uint32_t index, struct ra_sample *sample) {
    const struct ra_machine_type *type = inputs->type;
    inputs->position = ra_scramble((uint64_t)index * RA_STYLE_COUNT + style + 1);
    struct theme theme = {.style = style};
    theme.integer = integer_corner(inputs, noise(inputs));
    theme.vector = vector_corner(inputs, noise(inputs));
    sample->style = style;
    sample->memory = draw_memory(inputs, &theme);
    memset(sample->state, 0, type->state_size);
    for (uint32_t i = 0; i < type->bank_count; i++)
        draw_bank(inputs, &theme, &type->banks[i], sample->state);
    type->settle(sample->state);
}

void ra_inputs_draw(struct ra_inputs *inputs, enum ra_input_style style, struct ra_sample *sample) {
    uint32_t index = inputs->drawn[style]++;
    if (inputs->constant_count || index >= RA_REMEMBERED_SAMPLES) {
        draw_sample(inputs, style, index, sample);
        return;
    }
    if (index == inputs->remembered_count[style])
        draw_sample(inputs, style, inputs->remembered_count[style]++, &inputs->remembered[style][index]);
    *sample = inputs->remembered[style][index];
}
