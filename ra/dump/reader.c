#include "ra/dump/reader.h"

bool ra_reader_fail(struct ra_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reader->status = ra_vfail(reader->error, RA_BAD_INPUT, reader->line, format, arguments);
    va_end(arguments);
    return false;
}

bool ra_reader_had_memory(struct ra_reader *reader, bool allocated) {
    if (!allocated)
        reader->status = ra_fail_memory(reader->error);
    return allocated;
}

const char *ra_reader_keep(struct ra_reader *reader, struct ra_view text) {
    uint32_t id = ra_names_intern(&reader->dump->strings, text.at, text.length);
    return ra_reader_had_memory(reader, id != RA_NONE) ? ra_names_text(&reader->dump->strings, id) : nullptr;
}

bool ra_reader_keep_joined(struct ra_reader *reader, struct ra_view *kept) {
    *kept = (struct ra_view){ra_text_string(&reader->joined), reader->joined.length};
    kept->at = ra_reader_had_memory(reader, !reader->joined.failed) ? ra_reader_keep(reader, *kept) : nullptr;
    return kept->at != nullptr;
}

bool ra_reader_fold(struct ra_reader *reader, struct ra_view text, struct ra_view *folded) {
    struct ra_text *buffer = &reader->folded;
    ra_text_clear(buffer);
    ra_text_append(buffer, text.at, text.length);
    for (uint32_t i = 0; i < buffer->length; i++)
        buffer->at[i] = ra_lower(buffer->at[i]);
    *folded = (struct ra_view){ra_text_string(buffer), buffer->length};
    return ra_reader_had_memory(reader, !buffer->failed);
}

void ra_reader_close_function(struct ra_reader *reader) {
    if (reader->scope == RA_SCOPE_NONE)
        return;
    reader->scope = RA_SCOPE_NONE;
    struct ra_dump *dump = reader->dump;
    struct ra_dump_function *function = ra_vec_last(&dump->functions);
    function->ops.count = dump->ops.count - function->ops.first;
    function->labels.count = dump->labels.count - function->labels.first;
    function->data.count = dump->data.count - function->data.first;
    if (!function->ops.count) {
        dump->labels.count = function->labels.first;
        dump->data.count = function->data.first;
        dump->functions.count--;
    }
}

bool ra_reader_open_function(struct ra_reader *reader, struct ra_view name, enum ra_scope scope) {
    ra_reader_close_function(reader);
    struct ra_dump *dump = reader->dump;
    struct ra_dump_function function = {.member = reader->disassembly.member,
                                        .line = reader->line,
                                        .ops.first = dump->ops.count,
                                        .labels.first = dump->labels.count,
                                        .data.first = dump->data.count};
    function.name = name.length ? ra_reader_keep(reader, name) : nullptr;
    if (reader->status != RA_OK || !ra_reader_had_memory(reader, ra_vec_push(&dump->functions, function)))
        return false;
    reader->scope = scope;
    return true;
}

static bool be_in_function(struct ra_reader *reader) {
    return reader->scope != RA_SCOPE_NONE || ra_reader_open_function(reader, ra_view_of(""), RA_SCOPE_GUESSED);
}

struct ra_dump_op *ra_reader_add_known_op(struct ra_reader *reader, uint32_t text) {
    struct ra_dump *dump = reader->dump;
    struct ra_dump_op op = {.line = reader->line,
                            .text = text,
                            .claims = RA_NONE,
                            .is_a32 = reader->assembly.is_a32,
                            .address = RA_NO_ADDRESS};
    if (!be_in_function(reader) || !ra_reader_had_memory(reader, ra_vec_push(&dump->ops, op)))
        return nullptr;
    reader->assembly.in_data = false;
    return ra_vec_last(&dump->ops);
}

struct ra_dump_op *ra_reader_add_op(struct ra_reader *reader, struct ra_view text, const char *unreadable) {
    if (text.length > RA_MAX_OP_LENGTH) {
        ra_reader_fail(reader, "the op is longer than the limit of %u characters", RA_MAX_OP_LENGTH);
        return nullptr;
    }
    uint32_t id = ra_names_intern(&reader->dump->texts, text.at, text.length);
    struct ra_dump_op *op = ra_reader_had_memory(reader, id != RA_NONE) ? ra_reader_add_known_op(reader, id) : nullptr;
    if (op)
        op->unreadable = unreadable;
    return op;
}

bool ra_reader_add_label(struct ra_reader *reader, struct ra_view name) {
    struct ra_dump *dump = reader->dump;
    if (!be_in_function(reader))
        return false;
    struct ra_dump_label label = {name, reader->line, dump->ops.count, dump->data.count};
    return ra_reader_had_memory(reader, ra_vec_push(&dump->labels, label));
}

bool ra_reader_add_datum(struct ra_reader *reader, struct ra_view text, uint64_t address) {
    struct ra_dump *dump = reader->dump;
    struct ra_dump_datum datum = {text, reader->line, dump->ops.count, address, nullptr};
    return reader->scope == RA_SCOPE_NONE || ra_reader_had_memory(reader, ra_vec_push(&dump->data, datum));
}
