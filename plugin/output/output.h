/* Reports as JSON and SARIF. This is outside libracheck, which does without Jansson; link `output_dep`. */
#ifndef RA_PLUGIN_OUTPUT_H
#define RA_PLUGIN_OUTPUT_H

#include <racheck/report.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each writes one object and a newline. The caller flushes. */
enum ra_status ra_write_json(const struct ra_report *report, FILE *stream);
enum ra_status ra_write_sarif(const struct ra_report *report, FILE *stream);

/* Appends the JSON object as one line, whole or not at all, however many processes do so at once.
 * The message leaves out the path. */
enum ra_status ra_append_json(const struct ra_report *report, const char *path, struct ra_error *error);

/* Adds to `report` each of the JSON objects that the two calls above wrote into `text`. */
enum ra_status ra_read_json(struct ra_report *report, const char *text, size_t size, struct ra_error *error);

#ifdef __cplusplus
}
#endif

#endif
