#include "plugin/output/values.h"

#include "ra/format/escape.h"
#include "ra/report.h"

#include <inttypes.h>

json_t *ra_json_text(const char *string) {
    json_t *value = json_string(string);
    if (value || !string)
        return value;
    struct ra_text valid = {};
    ra_text_put_utf8(&valid, string);
    value = valid.failed ? nullptr : json_string(ra_text_string(&valid));
    ra_text_free(&valid);
    return value;
}

json_t *ra_json_with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new_nocheck(object, key, value) == 0)
        return object;
    json_decref(object);
    return nullptr;
}

json_t *ra_json_with_text(json_t *object, const char *key, const char *value) {
    return value ? ra_json_with(object, key, ra_json_text(value)) : object;
}

json_t *ra_json_with_number(json_t *object, const char *key, uint64_t value) {
    return value ? ra_json_with(object, key, json_integer((json_int_t)value)) : object;
}

json_t *ra_json_appended(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return nullptr;
}

static json_t *tally(uint64_t checked, uint64_t unchecked) {
    return json_pack("{sIsI}", "checked", (json_int_t)checked, "unchecked", (json_int_t)unchecked);
}

static json_t *oracles(const struct ra_report *report) {
    json_t *ran = json_array(), *skipped = json_object();
    for (enum ra_oracle oracle = 0; oracle < RA_ORACLE_COUNT; oracle++) {
        if (report->ran[oracle])
            ran = ra_json_appended(ran, json_string(ra_oracle_name(oracle)));
        skipped = ra_json_with_text(skipped, ra_oracle_name(oracle), report->skipped[oracle]);
    }
    return ra_json_with(ra_json_with(json_object(), "ran", ran), "skipped", skipped);
}

json_t *ra_json_totals(const struct ra_report *report) {
    const struct ra_counts *counts = &report->counts;
    json_t *totals = ra_json_with(json_object(), "ops", tally(counts->ops_checked, counts->ops_unchecked));
    totals = ra_json_with(totals, "functions", tally(counts->functions_checked, counts->functions_unchecked));
    totals = ra_json_with(totals, "digest", json_sprintf("%016" PRIx64, ra_report_digest(report)));
    totals = ra_json_with_number(totals, "known_gaps", counts->known_gaps);
    return ra_json_with(totals, "oracles", oracles(report));
}

struct writer {
    FILE *stream;
    const struct ra_report *report;
    const struct ra_json_list *lists;
    size_t list_count;
};

static bool write_list(const struct writer *writer, const struct ra_json_list *list) {
    for (size_t i = 0; i < list->count && !ferror(writer->stream); i++) {
        json_t *item = list->item(writer->report, i);
        char *text = json_dumps(item, 0);
        json_decref(item);
        if (!text)
            return false;
        fputs(i ? ", " : "", writer->stream);
        fputs(text, writer->stream);
        free(text);
    }
    return true;
}

/* The document is ours, and a few levels deep. Its keys need no escapes. */
static bool write_value(const struct writer *writer, json_t *value) {
    if (!json_is_object(value) && !json_is_array(value))
        return json_dumpf(value, writer->stream, JSON_ENCODE_ANY) == 0;
    bool written = true;
    const char *gap = "";
    fputc(json_is_object(value) ? '{' : '[', writer->stream);
    for (void *at = json_object_iter(value); at && written; at = json_object_iter_next(value, at), gap = ", ") {
        fprintf(writer->stream, "%s\"%s\": ", gap, json_object_iter_key(at));
        written = write_value(writer, json_object_iter_value(at));
    }
    for (size_t i = 0; i < json_array_size(value) && written; i++, gap = ", ") {
        fputs(gap, writer->stream);
        written = write_value(writer, json_array_get(value, i));
    }
    for (size_t i = 0; i < writer->list_count && written; i++)
        if (writer->lists[i].placeholder == value)
            written = write_list(writer, &writer->lists[i]);
    fputc(json_is_object(value) ? '}' : ']', writer->stream);
    return written;
}

enum ra_status ra_json_stream(FILE *stream, json_t *document, const struct ra_report *report,
                              const struct ra_json_list *lists, size_t list_count) {
    struct writer writer = {stream, report, lists, list_count};
    bool written = document && write_value(&writer, document);
    json_decref(document);
    if (written)
        fputc('\n', stream);
    return ferror(stream) ? RA_IO_ERROR : written ? RA_OK : RA_NO_MEMORY;
}
