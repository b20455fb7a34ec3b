#include "oracle/lowering/identity.h"

#include "ra/backend.h"

#include <inttypes.h>

static bool is_word_character(char c) {
    return ra_is_letter(c) || ra_is_digit(c) || c == '_' || c == '%';
}

static bool names_field(const struct ra_backend *backend, const struct ra_effect *effect, struct ra_view word) {
    uint64_t number = 0;
    bool is_numbered = ra_parse_number(ra_view_after(word, 1), 10, &number);
    if (word.at[0] == '%' && is_numbered)
        return true;
    for (uint32_t i = 0; i < effect->count && is_word_character(word.at[0]); i++) {
        /* Spelling a register that has no name is slow, and it can only be one of this number. */
        if (!backend->registers && !(is_numbered && number == effect->fields[i].reg))
            continue;
        struct ra_spelling spare;
        const char *name =
            ra_is_virtual(effect->fields[i].reg) ? "" : ra_register_name(backend, effect->fields[i].reg, &spare);
        if (strlen(name) == word.length && strncasecmp(name, word.at, word.length) == 0)
            return true;
    }
    return false;
}

void ra_append_blanked(struct ra_text *out, const struct ra_backend *backend, const struct ra_effect *effect,
                       struct ra_view text, struct ra_view target, bool blanks_numbers) {
    while (text.length) {
        struct ra_view word = {text.at, 1};
        while (is_word_character(text.at[0]) && word.length < text.length && is_word_character(text.at[word.length]))
            word.length++;
        bool is_target = target.length >= word.length && target.length <= text.length &&
                         memcmp(text.at, target.at, target.length) == 0;
        if (is_target || (blanks_numbers && ra_is_digit(word.at[0])) || names_field(backend, effect, word))
            ra_text_put(out, "_");
        else if (!ra_is_blank(word.at[0]))
            ra_text_append(out, word.at, word.length);
        else if (out->length && out->at[out->length - 1] != ' ')
            ra_text_put(out, " ");
        text = ra_view_after(text, is_target ? target.length : word.length);
    }
}

static void append_blanked(struct ra_code_checker *checker, struct ra_view text, struct ra_view target) {
    ra_append_blanked(&checker->text, checker->backend, &checker->view.effect, text, target, false);
}

/* Without a printer, flat ops are told apart by their bytes once every register is the first. */
static bool append_renamed_bytes(struct ra_code_checker *checker, const void *op) {
    const struct ra_backend *backend = checker->backend;
    const struct ra_effect *effect = &checker->view.effect;
    struct ra_rename renames[RA_MAX_FIELDS];
    struct ra_map map = {.virtuals = renames};
    if (!checker->scratch_op)
        checker->scratch_op = ra_op_scratch_new(backend);
    if (!ra_got_memory(checker, checker->scratch_op && ra_ids_fill(&checker->work, backend->register_count, 0)))
        return false;
    map.machine = checker->work.at;
    map.machine_count = backend->register_count;
    for (uint32_t i = 0; i < effect->count; i++)
        renames[map.virtual_count++] = (struct ra_rename){effect->fields[i].reg, 0};
    unsigned char *renamed = backend->rewrite_op(backend->context, op, &map, &map, checker->scratch_op);
    for (size_t i = 0; renamed && i < backend->op_size; i++)
        ra_text_printf(&checker->text, "%02x", renamed[i]);
    ra_op_release(backend, renamed, checker->scratch_op);
    return renamed != nullptr;
}

static bool append_default(struct ra_code_checker *checker, struct ra_body *body, uint32_t index) {
    const struct ra_cfg_op *step = &body->graph.steps.at[index];
    ra_text_clear(&body->described);
    if (ra_op_print(checker->backend, step->item->op, &body->described))
        append_blanked(checker, ra_view_of(ra_text_string(&body->described)), step->target);
    else if (step->item->text)
        append_blanked(checker, ra_item_text(step->item), step->target);
    else if (!(checker->backend->flags & RA_BACKEND_FLAT_OPS) || !append_renamed_bytes(checker, step->item->op))
        return checker->status == RA_OK &&
               ra_give_up(checker, body, index, "the backend needs `print` or `meaning` to tell one op from another");
    return ra_got_memory(checker, !body->described.failed);
}

/* Where the literal lies, as ra_datum counts positions. False if that is not in the function. */
static bool locate_literal(const struct ra_body *body, uint32_t step, const struct ra_meaning *meaning,
                           uint64_t *position) {
    enum { WORD = 4 };
    const struct ra_symbols *symbols = &body->graph.symbols;
    const struct ra_item *item = body->graph.steps.at[step].item;
    struct ra_view rest = {meaning->literal_label, meaning->literal_label_length};
    if (!rest.at) {
        *position = item->address / WORD * WORD + (uint64_t)(int64_t)meaning->literal_offset;
        return item->has_address;
    }
    struct ra_view name = ra_take_symbol(&rest);
    if (item->has_address)
        return ra_parse_number(name, 16, position);
    const struct ra_label *label = ra_find_label(symbols, name, symbols->ops.at[step]);
    uint64_t offset = 0;
    if (!label || label->datum == RA_NONE || (rest.length && !ra_parse_number(ra_view_trim(rest), 10, &offset)))
        return false;
    *position = symbols->data.at[label->datum].position + offset;
    return true;
}

/* Unless the listing shows relocations, a small word in a disassembly may be the addend of an address. */
static bool may_be_relocated(const struct ra_item *item, uint64_t value) {
    return item->has_address && value <= UINT16_MAX;
}

static void append_datum(struct ra_code_checker *checker, const struct ra_symbols *symbols, uint32_t id) {
    const struct ra_datum *datum = &symbols->data.at[id];
    const struct ra_item *item = &symbols->code->items[datum->item];
    if (item->symbol)
        ra_text_printf(&checker->text, " %.*s", (int)item->symbol_length, item->symbol);
    if (datum->is_number)
        ra_text_printf(&checker->text, " 0x%" PRIx64, datum->number);
    else
        ra_text_printf(&checker->text, " %.*s", (int)datum->text.length, datum->text.at);
    if (datum->is_number && may_be_relocated(item, datum->number))
        ra_text_printf(&checker->text, " (datum %u)", id);
}

static bool load_as_constant(struct ra_code_checker *checker, const struct ra_body *body, uint32_t step,
                             uint64_t position) {
    struct ra_op_view *view = &checker->view;
    uint64_t value = 0;
    if (view->meaning.literal_size != sizeof(int32_t) || view->effect.count < 1 || view->meaning.move_count ||
        (view->effect.fields[0].flags & RA_RMW) != RA_DEF ||
        !ra_read_data(&body->graph.symbols, position, sizeof(int32_t), &value) ||
        may_be_relocated(body->graph.steps.at[step].item, value) ||
        ra_field_size(&checker->machine, view->effect.fields[0]) != sizeof(int32_t))
        return false;
    ra_meaning_only(&view->meaning, RA_MOVE_CONSTANT, view->effect.fields[0].reg, RA_NO_REGISTER, (int32_t)value);
    return true;
}

/* A literal is known by its contents, so that pools may move and be renamed. */
static void append_literal(struct ra_code_checker *checker, const struct ra_body *body, uint32_t step) {
    const struct ra_meaning *meaning = &checker->view.meaning;
    const struct ra_symbols *symbols = &body->graph.symbols;
    uint64_t position = 0;
    uint32_t id = locate_literal(body, step, meaning, &position) ? ra_datum_at(symbols, position) : RA_NONE;
    if (id == RA_NONE) {
        ra_text_printf(&checker->text, " at %.*s%+d", (int)meaning->literal_label_length,
                       meaning->literal_label ? meaning->literal_label : "", meaning->literal_offset);
        return;
    }
    if (position != symbols->data.at[id].position || !meaning->literal_size)
        ra_text_printf(&checker->text, " byte %" PRIu64 " of datum %u", position - symbols->data.at[id].position, id);
    if (!meaning->literal_size || load_as_constant(checker, body, step, position))
        return;
    for (; id < symbols->data.count && symbols->data.at[id].position < position + meaning->literal_size; id++)
        append_datum(checker, symbols, id);
}

static void append_symbol(struct ra_code_checker *checker, const char *symbol, size_t length) {
    ra_text_put(&checker->text, " ");
    ra_text_append(&checker->text, symbol, length);
}

bool ra_identify(struct ra_code_checker *checker, struct ra_body *body, uint32_t step, ra_name *identity) {
    const struct ra_meaning *meaning = &checker->view.meaning;
    const struct ra_cfg_op *op = &body->graph.steps.at[step];
    struct ra_text *text = &checker->text;
    bool is_plain_move = (meaning->flags & RA_MEANS_ONLY_MOVES) && !meaning->status_writes;
    for (uint32_t i = 0; i < meaning->move_count; i++)
        is_plain_move &= checker->view.moves[i].kind != RA_MOVE_ADD && checker->view.moves[i].kind != RA_MOVE_LOAD &&
                         checker->view.moves[i].kind != RA_MOVE_STORE;
    /* A constant that the linker fills in is only a placeholder. */
    if (op->item->symbol && meaning->move_count == 1 && checker->view.moves[0].kind == RA_MOVE_CONSTANT) {
        checker->view.meaning.flags = (meaning->flags & ~(unsigned)RA_MEANS_ONLY_MOVES) | RA_MEANS_PURE;
        checker->view.meaning.move_count = 0;
        is_plain_move = false;
    }
    ra_text_clear(text);
    ra_text_put(text, meaning->identity);
    if (!text->length && !is_plain_move && !append_default(checker, body, step))
        return false;
    if (meaning->has_literal)
        append_literal(checker, body, step);
    if (op->kind == RA_FLOW_CALL || op->is_tail_call)
        append_symbol(checker, op->callee.at, op->callee.length);
    else if (op->item->symbol)
        append_symbol(checker, op->item->symbol, op->item->symbol_length);
    *identity = ra_intern(checker->vocabulary, ra_text_string(text), text->length);
    return ra_got_memory(checker, !text->failed && ra_vocabulary_status(checker->vocabulary, nullptr) == RA_OK);
}
