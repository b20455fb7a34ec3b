/* One op's line:  [modifiers] [defs =] [modifiers] name [inputs] [clobbers places] [-> targets] */
#include "ra/generic/state.h"

/* A scanned word. A quoted one is never a keyword. */
struct term {
    ra_name name;
    enum ra_keyword keyword;
};

static struct term read_term(struct ra_generic_reader *reader, const char *wanted) {
    if (!ra_starts_word(reader->scanner.at))
        ra_scan_expected(&reader->scanner, wanted);
    struct ra_word word = ra_scan_word(&reader->scanner, wanted);
    ra_name name = ra_read_name(reader, word);
    struct ra_name_role *role = &reader->roles.at[name];
    if (word.is_quoted || !name)
        return (struct term){name, RA_KEYWORD_NONE};
    if (!role->is_classified) {
        role->keyword = (uint8_t)ra_keyword_spelled(word.text, word.length);
        role->is_classified = true;
    }
    return (struct term){name, (enum ra_keyword)role->keyword};
}

static bool take_keyword(struct ra_generic_reader *reader, enum ra_keyword keyword) {
    const char *start = reader->scanner.at;
    if (ra_lower(*start) != ra_keywords[keyword].text[0])
        return false;
    if (read_term(reader, "a word").keyword == keyword)
        return true;
    if (reader->scanner.status == RA_OK)
        reader->scanner.at = start;
    return false;
}

/* Operands are filled in where they lie: a copy from the stack would wait on each narrow store. */
static struct ra_operand *add_operand(struct ra_generic_reader *reader, enum ra_operand_kind kind) {
    if (!ra_vec_reserve(&reader->operands, (size_t)reader->operands.count + 1)) {
        ra_scan_fail_memory(&reader->scanner);
        reader->operands.count = 0;
    }
    struct ra_operand *operand = &reader->operands.at[reader->operands.count++];
    *operand = (struct ra_operand){.kind = (uint8_t)kind};
    return operand;
}

static bool take_numbered_place(struct ra_scanner *scanner, struct ra_place *place) {
    if (*scanner->at == '%') {
        scanner->at++;
        *place = ra_virtual(ra_scan_count(scanner, RA_MAX_PLACE_NUMBER, "a number up to 1073741823 after '%'"));
        return true;
    }
    if (!ra_scan_take(scanner, '['))
        return false;
    *place = ra_slot(ra_scan_count(scanner, RA_MAX_PLACE_NUMBER, "a slot's number, up to 1073741823"));
    if (!ra_scan_take(scanner, ']'))
        ra_scan_expected(scanner, "']'");
    return true;
}

static void read_range_and_class(struct ra_generic_reader *reader, struct ra_operand *operand) {
    if (*reader->scanner.at == '[')
        operand->place = ra_read_range(reader, operand->place);
    if (ra_scan_take(&reader->scanner, ':'))
        operand->reg_class = ra_read_class(reader);
}

static void read_places(struct ra_generic_reader *reader, enum ra_operand_kind kind) {
    do {
        struct ra_operand *operand = add_operand(reader, kind);
        if (!take_numbered_place(&reader->scanner, &operand->place))
            operand->place = ra_read_register(reader, read_term(reader, "a register or a slot").name);
        if (*reader->scanner.at == '[')
            operand->place = ra_read_range(reader, operand->place);
    } while (ra_scan_take(&reader->scanner, ','));
}

static bool apply_op_modifier(struct ra_read_op *op, enum ra_keyword keyword) {
    if (keyword == RA_KEYWORD_PURE)
        op->head.kind = RA_OP_PURE;
    else if (keyword == RA_KEYWORD_COMMUTATIVE)
        op->head.flags |= RA_OP_COMMUTATIVE;
    else if (keyword == RA_KEYWORD_RETURNS)
        op->head.flags |= RA_OP_RETURNS;
    else if (keyword == RA_KEYWORD_NORETURN)
        op->is_noreturn = true;
    else
        return false;
    return true;
}

static void apply_def_modifier(struct ra_scanner *scanner, struct ra_operand *def, enum ra_keyword keyword) {
    uint8_t flag = ra_keywords[keyword].operand_flag;
    if (!flag || keyword == RA_KEYWORD_MAYBE)
        ra_scan_fail(scanner, "'%s' cannot come before '='; a register of that name needs quotes",
                     ra_keywords[keyword].text);
    def->flags |= flag;
    if (keyword == RA_KEYWORD_TIED && ra_scan_take(scanner, '(')) {
        def->link = ra_scan_count(scanner, RA_MAX_FUNCTION_OPERANDS, "the number of a use, from 0");
        ra_scan_require(scanner, ')');
    }
}

static void read_def(struct ra_generic_reader *reader, struct ra_read_op *op) {
    struct ra_operand *def = add_operand(reader, RA_OPERAND_DEF);
    while (!take_numbered_place(&reader->scanner, &def->place)) {
        struct term term = read_term(reader, "a register or a slot to define");
        if (term.keyword == RA_KEYWORD_NONE) {
            def->place = ra_read_register(reader, term.name);
            break;
        }
        if (!apply_op_modifier(op, term.keyword))
            apply_def_modifier(&reader->scanner, def, term.keyword);
    }
    read_range_and_class(reader, def);
}

static void read_name(struct ra_generic_reader *reader, struct ra_read_op *op) {
    struct term term = read_term(reader, "the op's name");
    while (term.keyword != RA_KEYWORD_NONE && ra_starts_word(reader->scanner.at) && apply_op_modifier(op, term.keyword))
        term = read_term(reader, "the op's name");
    op->head.name = term.name;
    op->head.kind = ra_kind_of_keyword(term.keyword, op->head.kind);
}

static void read_constant(struct ra_generic_reader *reader, struct ra_operand *input) {
    struct ra_scanner *scanner = &reader->scanner;
    struct ra_word word;
    int64_t value = 0;
    if (ra_scan_take(scanner, '@')) {
        word = ra_scan_word(scanner, "a symbol's name");
    } else if (ra_scan_integer(scanner, &value, &word)) {
        *input = ra_immediate(value);
        return;
    }
    *input = ra_symbol(ra_read_name(reader, word));
}

static bool starts_constant(const char *at) {
    return ra_char_class(*at) == RA_CHAR_DIGIT || *at == '@' || *at == '+' || (*at == '-' && at[1] != '>');
}

static struct ra_operand *read_input(struct ra_generic_reader *reader) {
    struct ra_scanner *scanner = &reader->scanner;
    struct ra_operand *input = add_operand(reader, RA_OPERAND_USE);
    while (!take_numbered_place(scanner, &input->place)) {
        if (starts_constant(scanner->at)) {
            read_constant(reader, input);
            return input;
        }
        struct term term = read_term(reader, "an operand");
        if (term.keyword == RA_KEYWORD_UNDEF) {
            input->kind = RA_OPERAND_UNDEF;
            input->reg_class = ra_scan_take(scanner, ':') ? ra_read_class(reader) : 0;
            return input;
        }
        if (term.keyword != RA_KEYWORD_MAYBE) {
            input->place = ra_read_register(reader, term.name);
            break;
        }
        input->flags |= RA_OPERAND_DOUBTFUL;
    }
    read_range_and_class(reader, input);
    return input;
}

static void read_phi_inputs(struct ra_generic_reader *reader) {
    if (ra_ends_line(reader->scanner.at))
        return;
    do {
        uint32_t from = ra_read_label(reader);
        ra_scan_require(&reader->scanner, ':');
        read_input(reader)->link = from;
    } while (ra_scan_take(&reader->scanner, ','));
}

static bool at_arrow(const struct ra_scanner *scanner) {
    return scanner->at[0] == '-' && scanner->at[1] == '>';
}

static void read_inputs_and_clobbers(struct ra_generic_reader *reader) {
    struct ra_scanner *scanner = &reader->scanner;
    bool has_input = !ra_ends_line(scanner->at) && !at_arrow(scanner);
    for (; !take_keyword(reader, RA_KEYWORD_CLOBBERS); has_input = ra_scan_take(scanner, ',')) {
        if (!has_input)
            return;
        read_input(reader);
    }
    read_places(reader, RA_OPERAND_CLOBBER);
}

static void read_targets(struct ra_generic_reader *reader) {
    struct ra_scanner *scanner = &reader->scanner;
    scanner->at = ra_skip_spaces(scanner->at + 2);
    do {
        uint32_t block = ra_read_label(reader);
        add_operand(reader, RA_OPERAND_TARGET)->block = block;
        if (take_keyword(reader, RA_KEYWORD_OVERWRITES)) {
            ra_scan_require(scanner, '(');
            read_places(reader, RA_OPERAND_OVERWRITE);
            ra_scan_require(scanner, ')');
        }
    } while (ra_scan_take(scanner, ','));
}

struct ra_read_op ra_read_op(struct ra_generic_reader *reader, bool has_defs) {
    struct ra_scanner *scanner = &reader->scanner;
    struct ra_read_op op = {.head = {.kind = RA_OP_ORDERED, .tag = scanner->line}};
    reader->operands.count = 0;
    if (has_defs) {
        do
            read_def(reader, &op);
        while (ra_scan_take(scanner, ','));
        if (!ra_scan_take(scanner, '='))
            ra_scan_expected(scanner, "',' or '='");
    }
    read_name(reader, &op);
    if (op.head.kind == RA_OP_PHI)
        read_phi_inputs(reader);
    else
        read_inputs_and_clobbers(reader);
    if (at_arrow(scanner))
        read_targets(reader);
    /* Taken for a comment, an assembler's `#4` would silently drop out of the op. */
    if (!ra_ends_line(scanner->at) || (*scanner->at == '#' && starts_constant(scanner->at + 1)))
        ra_scan_expected(scanner, *scanner->at == '#' ? "a number without '#'" : "',' or the end of the line");
    return op;
}
