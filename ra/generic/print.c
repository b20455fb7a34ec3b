#include "ra/generic/print.h"

#include "ra/generic/syntax.h"

#include <inttypes.h>

void ra_print_quoted(struct ra_text *text, const char *word, size_t length) {
    ra_text_put(text, "\"");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)word[i];
        if (byte < ' ' || byte > '~') {
            ra_text_printf(text, "\\x%02x", byte);
            continue;
        }
        if (byte == '"' || byte == '\\')
            ra_text_put(text, "\\");
        ra_text_append(text, &word[i], 1);
    }
    ra_text_put(text, "\"");
}

void ra_print_word(struct ra_text *text, const char *word, size_t length) {
    bool is_bare = length && ra_char_class(word[0]) == RA_CHAR_LETTER && word[0] != '.' &&
                   ra_keyword_spelled(word, length) == RA_KEYWORD_NONE;
    for (size_t i = 0; i < length && is_bare; i++)
        is_bare = ra_is_word_char(word[i]) && (unsigned char)word[i] <= '~';
    if (is_bare)
        ra_text_append(text, word, length);
    else
        ra_print_quoted(text, word, length);
}

void ra_print_name(struct ra_text *text, const struct ra_vocabulary *vocabulary, ra_name name) {
    const struct ra_name_entry *entry = &vocabulary->names.entries.at[name];
    ra_print_word(text, entry->text, entry->length);
}

void ra_print_place(struct ra_text *text, const struct ra_function *function, struct ra_place place) {
    uint32_t whole_size = 0;
    if (ra_place_kind(place) == RA_PLACE_REGISTER) {
        const struct ra_machine_register *reg = &function->vocabulary->registers.at[place.id];
        ra_print_name(text, function->vocabulary, reg->name);
        whole_size = reg->size;
    } else {
        uint32_t number = function->variables.at[ra_place_number(place)].id & RA_MAX_PLACE_NUMBER;
        ra_text_printf(text, ra_place_kind(place) == RA_PLACE_SLOT ? "[%u]" : "%%%u", number);
    }
    if (place.size && place.size != whole_size)
        ra_text_printf(text, "[%u:%u]", place.offset, place.offset + place.size);
}

void ra_print_label(struct ra_text *text, const struct ra_function *function, uint32_t block) {
    ra_name label = function->blocks.at[block].label;
    if (label)
        ra_print_name(text, function->vocabulary, label);
    else
        ra_text_printf(text, "b%u", block);
}

static void print_modifiers(struct ra_text *text, const struct ra_operand *operand) {
    unsigned flags = operand->flags & (operand->kind == RA_OPERAND_DEF   ? ~(unsigned)RA_OPERAND_DOUBTFUL
                                       : operand->kind == RA_OPERAND_USE ? RA_OPERAND_DOUBTFUL
                                                                         : 0);
    for (unsigned keyword = 0; keyword < RA_KEYWORD_COUNT && flags; keyword++) {
        if (!(flags & ra_keywords[keyword].operand_flag))
            continue;
        ra_text_put(text, ra_keywords[keyword].text);
        if (keyword == RA_KEYWORD_TIED && operand->link)
            ra_text_printf(text, "(%u)", operand->link);
        ra_text_put(text, " ");
    }
}

static void print_operand(struct ra_text *text, const struct ra_function *function, const struct ra_operand *operand) {
    const struct ra_vocabulary *vocabulary = function->vocabulary;
    if (operand->kind == RA_OPERAND_IMMEDIATE) {
        ra_text_printf(text, "%" PRId64, operand->immediate);
        return;
    }
    if (operand->kind == RA_OPERAND_SYMBOL) {
        ra_text_put(text, "@");
        ra_print_name(text, vocabulary, operand->symbol);
        return;
    }
    print_modifiers(text, operand);
    if (operand->kind == RA_OPERAND_UNDEF)
        ra_text_put(text, "undef");
    else
        ra_print_place(text, function, operand->place);
    if (operand->reg_class && operand->kind <= RA_OPERAND_UNDEF) {
        ra_text_put(text, ":");
        ra_print_name(text, vocabulary, vocabulary->classes.at[operand->reg_class - 1].name);
    }
}

static void print_operands(struct ra_text *text, const struct ra_function *function, const char *lead, uint32_t first,
                           uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        ra_text_put(text, i == first ? lead : ", ");
        print_operand(text, function, &function->operands.at[i]);
    }
}

static void print_phi_inputs(struct ra_text *text, const struct ra_function *function, const struct ra_op *phi) {
    const char *separator = " ";
    for (uint32_t i = phi->inputs; i < phi->clobbers; i++) {
        const struct ra_operand *input = &function->operands.at[i];
        if (input->link >= function->blocks.count || function->blocks.at[input->link].first_op == RA_NONE)
            continue; /* a block that was never started has no label, and leads nowhere */
        ra_text_put(text, separator);
        ra_print_label(text, function, input->link);
        ra_text_put(text, ":");
        print_operand(text, function, input);
        separator = ", ";
    }
}

static void print_targets(struct ra_text *text, const struct ra_function *function, const struct ra_op *op) {
    const struct ra_operand *operands = function->operands.at;
    for (uint32_t i = op->targets; i < op->end;) {
        ra_text_put(text, i == op->targets ? " -> " : ", ");
        ra_print_label(text, function, operands[i].block);
        uint32_t first = ++i;
        while (i < op->end && operands[i].kind == RA_OPERAND_OVERWRITE)
            i++;
        print_operands(text, function, " overwrites(", first, i);
        if (i > first)
            ra_text_put(text, ")");
    }
}

void ra_print_op(struct ra_text *text, const struct ra_function *function, const struct ra_op *op) {
    static const char *const names[] = {[RA_OP_COPY] = "copy", [RA_OP_PHI] = "phi", [RA_OP_JUMP] = "jump"};
    if (op->kind == RA_OP_PURE)
        ra_text_put(text, "pure ");
    if (op->flags & RA_OP_COMMUTATIVE)
        ra_text_put(text, "commutative ");
    print_operands(text, function, "", op->defs, op->inputs);
    if (op->defs < op->inputs)
        ra_text_put(text, " = ");
    if (names[op->kind])
        ra_text_put(text, names[op->kind]);
    else
        ra_print_name(text, function->vocabulary, op->name);
    if (op->kind == RA_OP_PHI)
        print_phi_inputs(text, function, op);
    else
        print_operands(text, function, " ", op->inputs, op->clobbers);
    print_operands(text, function, " clobbers ", op->clobbers, op->targets);
    print_targets(text, function, op);
}
