#include "oracle/allocation/wording.h"

#include "ra/generic/print.h"

#include <inttypes.h>

static const char *keep_text(struct ra_wording *wording) {
    wording->report->failed |= wording->text.failed;
    const char *kept = ra_report_keep(wording->report, ra_text_string(&wording->text));
    ra_text_clear(&wording->text);
    wording->text.failed = false;
    return kept;
}

const char *ra_words(struct ra_wording *wording, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ra_text_vprintf(&wording->text, format, arguments);
    va_end(arguments);
    return keep_text(wording);
}

const char *ra_place_words(struct ra_wording *wording, enum ra_side side, struct ra_place place) {
    const struct ra_function *function = wording->route->function[side];
    if (ra_place_kind(place) == RA_PLACE_VIRTUAL && !place.offset &&
        place.size == ra_place_size(function, (struct ra_place){.id = place.id}))
        place.size = 0;
    ra_print_place(&wording->text, function, place);
    return keep_text(wording);
}

const char *ra_operand_words(struct ra_wording *wording, enum ra_side side, const struct ra_operand *operand) {
    switch (operand->kind) {
    case RA_OPERAND_UNDEF:
        return "undef";
    case RA_OPERAND_IMMEDIATE:
        return ra_words(wording, "%" PRId64, operand->immediate);
    case RA_OPERAND_SYMBOL:
        return ra_words(wording, "@%s", ra_name_text(wording->route->function[side]->vocabulary, operand->symbol));
    default:
        return ra_place_words(wording, side, operand->place);
    }
}

const char *ra_block_words(struct ra_wording *wording, enum ra_side side, uint32_t block) {
    ra_print_label(&wording->text, wording->route->function[side], block);
    return keep_text(wording);
}

struct ra_site ra_op_site(struct ra_wording *wording, enum ra_side side, uint32_t op) {
    const struct ra_function *function = wording->route->function[side];
    struct ra_op_origin origin = {nullptr, function->file.length ? function->file.at : nullptr, function->line};
    if (op != RA_NONE) {
        origin.line = function->ops.at[op].tag;
        if (function->describe)
            function->describe(function->describe_context, function->ops.at[op].tag, &origin);
        if (!origin.text) {
            ra_print_op(&wording->text, function, &function->ops.at[op]);
            origin.text = keep_text(wording);
        }
    }
    return (struct ra_site){ra_report_keep(wording->report, origin.file), origin.line, ra_text_string(&function->name),
                            ra_report_keep(wording->report, origin.text)};
}

void ra_note_op(struct ra_wording *wording, enum ra_side side, uint32_t op, const char *lead) {
    struct ra_site site = ra_op_site(wording, side, op);
    ra_report_note(wording->report, site.file, site.line, "%s: %s", lead, site.op);
}
