/* What the JSON and SARIF writers share. */
#ifndef RA_PLUGIN_OUTPUT_VALUES_H
#define RA_PLUGIN_OUTPUT_VALUES_H

#include "plugin/output/output.h"

#include <jansson.h>

/* Stands in a document for an array that ra_json_stream makes an item at a time, so that a report with a million
 * findings is never a tree in memory. */
struct ra_json_list {
    json_t *placeholder; /* an empty array of the document */
    size_t count;
    json_t *(*item)(const struct ra_report *report, size_t index);
};

/* A JSON string of any bytes; NULL for NULL or without memory. */
json_t *ra_json_text(const char *string);

/* Each adds a member unless the value is NULL or 0, and returns `object`. On failure that is released and NULL comes
 * back, as it does if `object` is NULL, so only the last call need be tested. */
json_t *ra_json_with_text(json_t *object, const char *key, const char *value);
json_t *ra_json_with_number(json_t *object, const char *key, uint64_t value);
/* This one takes over `value`, and NULL is a failure. */
json_t *ra_json_with(json_t *object, const char *key, json_t *value);
json_t *ra_json_appended(json_t *array, json_t *value);

/* The keys that both formats give: ops, functions, known_gaps, digest and oracles. */
json_t *ra_json_totals(const struct ra_report *report);

/* Writes the document, which it releases, as one line. */
enum ra_status ra_json_stream(FILE *stream, json_t *document, const struct ra_report *report,
                              const struct ra_json_list *lists, size_t list_count);

#endif
