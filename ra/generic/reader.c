/* A function's lines: labels, ops, and where control goes from the end of each block. */
#include "ra/generic/state.h"

static const struct ra_word entry_label = {"entry", 5, true, 0};

struct body {
    struct ra_generic_reader *reader;
    struct ra_function *function;
    uint32_t last_ordered; /* of the current block, or RA_NONE */
    bool is_noreturn;      /* that op was marked so */
    bool is_stopped;       /* the block has had its `.stop` */
};

struct ra_generic_reader *ra_generic_reader_new(struct ra_vocabulary *vocabulary) {
    struct ra_generic_reader *reader = calloc(1, sizeof *reader);
    /* After a failure, the first role and the first operand take the meaningless results. */
    if (!reader || !ra_vec_push(&reader->roles, (struct ra_name_role){}) || !ra_vec_reserve(&reader->operands, 1)) {
        ra_generic_reader_free(reader);
        return nullptr;
    }
    reader->vocabulary = vocabulary;
    return reader;
}

void ra_generic_reader_free(struct ra_generic_reader *reader) {
    if (!reader)
        return;
    ra_scanner_free(&reader->scanner);
    ra_names_free(&reader->lower_names);
    ra_text_free(&reader->lower);
    free(reader->roles.at);
    free(reader->register_of_lower.at);
    free(reader->listed.at);
    free(reader->callee_saved.at);
    free(reader->labels.at);
    free(reader->operands.at);
    free(reader->guesses.at);
    free(reader);
}

enum ra_status ra_read_outcome(struct ra_generic_reader *reader, struct ra_error *error) {
    enum ra_status status = reader->scanner.status;
    if (status != RA_OK && error)
        *error = reader->scanner.error;
    reader->scanner.status = RA_OK;
    return status;
}

static bool add_label(struct ra_generic_reader *reader, ra_name label) {
    if (ra_vec_push(&reader->labels, (struct ra_label_use){label, reader->scanner.line, false}))
        return true;
    ra_scan_fail_memory(&reader->scanner);
    return false;
}

uint32_t ra_read_label(struct ra_generic_reader *reader) {
    ra_name label = ra_read_name(reader, ra_scan_word(&reader->scanner, "a label"));
    struct ra_name_role *role = &reader->roles.at[label];
    if (!role->block_plus_one && add_label(reader, label))
        role->block_plus_one = reader->labels.count;
    return role->block_plus_one - 1;
}

static void start_block(struct body *body, uint32_t number) {
    struct ra_label_use *use = &body->reader->labels.at[number];
    use->is_started = true;
    use->line = body->reader->scanner.line;
    ra_function_block(body->function, number, use->label);
    body->last_ordered = RA_NONE;
    body->is_noreturn = body->is_stopped = false;
}

static void note_guess(struct body *body, uint32_t next) {
    const struct ra_function *function = body->function;
    const struct ra_op *op = &function->ops.at[body->last_ordered];
    struct ra_guessed_ending guess = {body->last_ordered, *ra_vec_last(&function->layout), next};
    if (!(op->flags & RA_OP_RETURNS) && !ra_is_named_like_exit(function, op) &&
        !ra_vec_push(&body->reader->guesses, guess))
        ra_scan_fail_memory(&body->reader->scanner);
}

/* `next` is the block that follows, or RA_NONE. */
static void end_block(struct body *body, uint32_t next) {
    struct ra_function *function = body->function;
    if (!function->layout.count || body->is_stopped || body->is_noreturn)
        return;
    const struct ra_block *block = &function->blocks.at[*ra_vec_last(&function->layout)];
    if (ra_ends_in_branch(function, block))
        return;
    struct ra_op *ordered = body->last_ordered == RA_NONE ? nullptr : &function->ops.at[body->last_ordered];
    bool ends_function =
        ordered && (ra_op_ends_function(ordered) || (next == RA_NONE && body->last_ordered + 1 == block->end_op));
    if (ends_function && next != RA_NONE)
        note_guess(body, next);
    if (ends_function && function->preserved.count)
        ordered->flags |= RA_OP_RETURNS;
    if (!ends_function && next != RA_NONE) {
        struct ra_operand target = ra_target(next);
        struct ra_op_head jump = {.kind = RA_OP_JUMP, .tag = body->reader->scanner.line};
        ra_function_add(function, jump, &target, 1);
    }
}

static void read_block_label(struct body *body) {
    struct ra_generic_reader *reader = body->reader;
    uint32_t number = ra_read_label(reader);
    ra_scan_require(&reader->scanner, ':');
    if (reader->scanner.status != RA_OK)
        return;
    const struct ra_label_use *use = &reader->labels.at[number];
    if (use->is_started) {
        ra_scan_fail(&reader->scanner, "the label '%.60s' is already on line %u",
                     ra_name_text(reader->vocabulary, use->label), use->line);
        return;
    }
    end_block(body, number);
    start_block(body, number);
}

static void need_block(struct body *body) {
    struct ra_generic_reader *reader = body->reader;
    if (body->is_stopped)
        ra_scan_fail(&reader->scanner, "a label must follow .stop");
    else if (!body->function->layout.count && add_label(reader, ra_read_name(reader, entry_label)))
        start_block(body, reader->labels.count - 1);
}

static void add_op(struct body *body, struct ra_read_op op) {
    if (op.head.kind == RA_OP_ORDERED) {
        body->last_ordered = body->function->ops.count;
        body->is_noreturn = op.is_noreturn;
    }
    ra_function_add(body->function, op.head, body->reader->operands.at, body->reader->operands.count);
}

static void read_op(struct body *body, bool has_defs) {
    need_block(body);
    struct ra_read_op op = ra_read_op(body->reader, has_defs);
    if (body->reader->scanner.status == RA_OK)
        add_op(body, op);
}

/* Reads plain ops for as long as they come. A line that starts before `limit` has its margin. */
static void read_plain_ops(struct body *body, struct ra_lines *lines, const char *limit) {
    if (!body->function->layout.count || body->is_stopped || body->reader->scanner.status != RA_OK)
        return;
    while (lines->next < limit) {
        struct ra_read_op op = {.head.tag = body->reader->scanner.line = lines->number + 1};
        const char *next = ra_read_plain_op(body->reader, lines->next, &op.head);
        if (!next)
            return;
        add_op(body, op);
        lines->next = next;
        lines->number++;
    }
}

static const char *plain_limit(struct ra_lines lines) {
    size_t size = (size_t)(lines.end - lines.next);
    const char *last_break = size > RA_PLAIN_MARGIN ? memrchr(lines.next, '\n', size - RA_PLAIN_MARGIN) : nullptr;
    return last_break ? last_break : lines.next;
}

enum line_shape { LABEL, OP_WITH_DEFS, OP_WITHOUT_DEFS };

static const char *closing_quote(const char *at) {
    for (at++; *at != '"' && !ra_is_line_break(*at); at++)
        at += at[0] == '\\' && !ra_is_line_break(at[1]);
    return at;
}

/* A label's colon is followed by a space or by nothing; that of `r0:low = ...` is not. */
static enum line_shape shape_of(const char *at) {
    if (*at == '%' || *at == '[')
        return OP_WITH_DEFS;
    at = *at == '"' ? closing_quote(at) : at;
    for (at += *at == '"'; ra_is_word_char(*at) || *at == '-';)
        at++;
    at = ra_skip_spaces(at);
    if (*at == ':' && (ra_char_class(at[1]) == RA_CHAR_SPACE || ra_ends_line(at + 1)))
        return LABEL;
    for (; *at != '='; at++) {
        at = *at == '"' ? closing_quote(at) : at;
        if (ra_ends_line(at))
            return OP_WITHOUT_DEFS;
    }
    return OP_WITH_DEFS;
}

static void read_line(struct body *body) {
    struct ra_scanner *scanner = &body->reader->scanner;
    enum ra_generic_directive directive = *scanner->at == '.' ? ra_scan_directive(scanner) : RA_GENERIC_NO_DIRECTIVE;
    if (directive == RA_GENERIC_STOP) {
        need_block(body);
        ra_scan_end(scanner);
        body->is_stopped = true;
    }
    while (directive == RA_GENERIC_NO_DIRECTIVE && !ra_ends_line(scanner->at)) {
        enum line_shape shape = shape_of(scanner->at);
        if (shape == LABEL)
            read_block_label(body);
        else
            read_op(body, shape == OP_WITH_DEFS);
    }
}

static void forget_labels(struct ra_generic_reader *reader, bool must_be_started) {
    for (uint32_t i = 0; i < reader->labels.count; i++) {
        const struct ra_label_use *use = &reader->labels.at[i];
        reader->roles.at[use->label].block_plus_one = 0;
        if (must_be_started && !use->is_started) {
            reader->scanner.line = use->line;
            ra_scan_fail(&reader->scanner, "this function has no label '%.60s'",
                         ra_name_text(reader->vocabulary, use->label));
        }
    }
    reader->labels.count = 0;
}

/* A large function is measured first, so that it is refused before it fills memory, or else gets its arrays once rather
 * than having them moved as they grow. A line has an operand more than it has commas and equals signs. */
static void make_room(struct ra_function *function, struct ra_lines lines) {
    enum { LARGE = 256 << 10, SHORTEST_USUAL_LINE = 8 };
    size_t size = (size_t)(lines.end - lines.next);
    if (size < LARGE)
        return;
    size_t line_count = ra_count_bytes(lines.next, lines.end, '\n');
    size_t commas = ra_count_bytes(lines.next, lines.end, ',');
    size_t operand_count = line_count + commas + ra_count_bytes(lines.next, lines.end, '=');
    if (line_count > RA_MAX_FUNCTION_OPS || commas > RA_MAX_FUNCTION_OPERANDS)
        ra_function_fail(function, RA_BAD_INPUT, function->line,
                         "this function is past the limit of %u lines or %u operands", RA_MAX_FUNCTION_OPS,
                         RA_MAX_FUNCTION_OPERANDS);
    /* Failure here does no harm: it shows if the room is really needed. */
    else if (line_count < size / SHORTEST_USUAL_LINE && ra_vec_reserve(&function->ops, line_count))
        (void)ra_vec_reserve(&function->operands, operand_count + operand_count / 64);
}

enum ra_status ra_generic_read(struct ra_generic_reader *reader, const struct ra_generic_dump *dump, uint32_t index,
                               struct ra_function *function, struct ra_error *error) {
    struct ra_lines lines = dump->functions.at[index];
    ra_function_begin(function, ra_names_text(&dump->names, index), dump->file, ra_generic_function_line(dump, index));
    if (reader->byte_order == RA_ORDER_BIG)
        ra_function_set_big_endian(function);
    for (uint32_t i = 0; i < reader->callee_saved.count; i++)
        ra_function_preserve(function, reader->callee_saved.at[i]);

    make_room(function, lines);
    reader->guesses.count = 0;
    struct body body = {reader, function, RA_NONE, false, false};
    const char *limit = plain_limit(lines);
    while (function->status == RA_OK && ra_scan_line(&reader->scanner, &lines)) {
        read_line(&body);
        read_plain_ops(&body, &lines, limit);
    }
    bool is_whole = reader->scanner.status == RA_OK && function->status == RA_OK;
    if (is_whole)
        end_block(&body, RA_NONE);
    forget_labels(reader, is_whole);
    enum ra_status status = ra_read_outcome(reader, error);
    if (status == RA_OK && reader->guesses.count && ra_function_finish(function, error) == RA_OK)
        ra_refuse_stranded_blocks(function, reader->guesses.at, reader->guesses.count);
    return status == RA_OK ? ra_function_finish(function, error) : status;
}
