/* Lays a function of a listing out as the items that the analyses take. */
#include "cli/listing.h"

#include "ra/dump/print.h"

static struct ra_item placed_item(enum ra_item_kind kind, uint32_t line, struct ra_view text, uint64_t address,
                                  const char *symbol) {
    return (struct ra_item){.kind = kind,
                            .line = line,
                            .text = text.at,
                            .length = text.length,
                            .has_address = address != RA_NO_ADDRESS,
                            .address = address == RA_NO_ADDRESS ? 0 : address,
                            .symbol = symbol,
                            .symbol_length = symbol ? strlen(symbol) : 0};
}

static bool spell_uses(const struct ra_dump *dump, struct ra_range uses, struct code_buffer *buffer,
                       struct ra_item *item) {
    struct ra_text *text = &buffer->scratch;
    ra_text_clear(text);
    ra_dump_print_list(text, dump, uses);
    uint32_t id = text->failed ? RA_NONE : ra_names_intern(&buffer->uses, ra_text_string(text), text->length);
    if (id == RA_NONE)
        return false;
    item->uses = ra_names_text(&buffer->uses, id);
    item->uses_length = text->length;
    return true;
}

static bool make_op_item(const struct listing *listing, uint32_t index, struct code_buffer *buffer,
                         struct ra_item *item) {
    const struct ra_dump *dump = &listing->dump;
    const struct ra_dump_op *op = &dump->ops.at[index];
    *item = placed_item(RA_ITEM_OP, op->line, ra_dump_text(dump, op), op->address, op->relocation);
    item->op = listing_op(listing, index, nullptr);
    return op->claims == RA_NONE || spell_uses(dump, dump->claims.at[op->claims].effect.uses, buffer, item);
}

bool listing_code(const struct listing *listing, uint32_t index, struct code_buffer *buffer, struct ra_code *code) {
    const struct ra_dump *dump = &listing->dump;
    const struct ra_dump_function *function = &dump->functions.at[index];
    if (!ra_vec_resize(&buffer->items, (size_t)function->ops.count + function->labels.count + function->data.count))
        return false;
    uint32_t op = function->ops.first, label = function->labels.first, datum = function->data.first;
    uint32_t labels_end = label + function->labels.count, data_end = datum + function->data.count;
    for (uint32_t i = 0; i < buffer->items.count; i++) {
        struct ra_item *item = &buffer->items.at[i];
        if (label < labels_end && dump->labels.at[label].next_op == op && dump->labels.at[label].next_datum == datum) {
            const struct ra_dump_label *next = &dump->labels.at[label++];
            *item = placed_item(RA_ITEM_LABEL, next->line, next->name, RA_NO_ADDRESS, nullptr);
        } else if (datum < data_end && dump->data.at[datum].next_op == op) {
            const struct ra_dump_datum *next = &dump->data.at[datum++];
            *item = placed_item(RA_ITEM_DATA, next->line, next->text, next->address, next->relocation);
        } else if (!make_op_item(listing, op++, buffer, item)) {
            return false;
        }
    }
    *code = (struct ra_code){function->name ? function->name : "(unnamed)", listing->file, function->line,
                             buffer->items.at, buffer->items.count};
    return true;
}

void code_buffer_free(struct code_buffer *buffer) {
    ra_vec_free(&buffer->items);
    ra_names_free(&buffer->uses);
    ra_text_free(&buffer->scratch);
}
