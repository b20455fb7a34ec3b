/* SARIF 2.1.0. Findings are results; what could not be checked is a notification, since it is no fault of the code. */
#include "plugin/output/guide.h"
#include "plugin/output/values.h"
#include "ra/dump/view.h"
#include "ra/report.h"

static json_t *message(const char *text) {
    return ra_json_with_text(json_object(), "text", text ? text : "");
}

static json_t *only(json_t *value) {
    return ra_json_appended(json_array(), value);
}

static json_t *artifact(const char *path) {
    struct ra_text uri = {};
    ra_text_put(&uri, path[0] == '/' ? "file://" : "");
    for (; *path; path++) {
        if (ra_is_letter(*path) || ra_is_digit(*path) || strchr("/-._~", *path))
            ra_text_append(&uri, path, 1);
        else
            ra_text_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    json_t *location = uri.failed ? nullptr : ra_json_with_text(json_object(), "uri", ra_text_string(&uri));
    ra_text_free(&uri);
    return location;
}

static json_t *location(const struct ra_site *site) {
    json_t *object = json_object();
    if (site->file) {
        json_t *physical = ra_json_with(json_object(), "artifactLocation", artifact(site->file));
        if (site->line)
            physical = ra_json_with(physical, "region", ra_json_with_number(json_object(), "startLine", site->line));
        object = ra_json_with(object, "physicalLocation", physical);
    }
    if (site->function) {
        json_t *logical = ra_json_with_text(json_pack("{ss}", "kind", "function"), "name", site->function);
        object = ra_json_with(object, "logicalLocations", only(logical));
    }
    return object;
}

static json_t *with_location(json_t *object, const struct ra_site *site) {
    return site->file || site->function ? ra_json_with(object, "locations", only(location(site))) : object;
}

static json_t *related_locations(const struct ra_finding *finding) {
    json_t *array = json_array();
    for (size_t i = 0; i < finding->note_count; i++) {
        const struct ra_note *note = &finding->notes[i];
        struct ra_site site = note->file ? (struct ra_site){.file = note->file, .line = note->line} : finding->site;
        json_t *related = ra_json_with_number(location(&site), "id", i + 1);
        array = ra_json_appended(array, ra_json_with(related, "message", message(note->text)));
    }
    return array;
}

static json_t *result_item(const struct ra_report *report, size_t index) {
    const struct ra_finding *finding = &report->findings.at[index];
    json_t *result =
        json_pack("{sssiss}", "ruleId", ra_rule_name(finding->rule), "ruleIndex", (int)finding->rule, "level", "error");
    result = with_location(ra_json_with(result, "message", message(finding->message)), &finding->site);
    if (finding->note_count)
        result = ra_json_with(result, "relatedLocations", related_locations(finding));
    json_t *properties = ra_json_with_text(json_object(), "op", finding->site.op);
    properties = ra_json_with_text(properties, "register", finding->reg);
    properties = ra_json_with_text(properties, "pass", finding->pass);
    return ra_json_with(result, "properties", ra_json_with_text(properties, "measured", finding->measured));
}

static json_t *notification_item(const struct ra_report *report, size_t index) {
    const struct ra_unchecked *unchecked = &report->unchecked.at[index];
    json_t *properties = ra_json_with_text(json_object(), "oracle", ra_oracle_name(unchecked->oracle));
    json_t *notification = ra_json_with(json_pack("{ss}", "level", "warning"), "message", message(unchecked->reason));
    notification = with_location(notification, &unchecked->site);
    return ra_json_with(notification, "properties", ra_json_with_text(properties, "op", unchecked->site.op));
}

static json_t *tool(void) {
    json_t *rules = json_array();
    for (enum ra_rule rule = 0; rule < RA_RULE_COUNT; rule++) {
        const struct ra_rule_guide *guide = ra_rule_guide(rule);
        rules = ra_json_appended(rules, json_pack("{ss s{ss} s{ss++} s{ss}}", "id", ra_rule_name(rule),
                                                  "shortDescription", "text", guide->title, "fullDescription", "text",
                                                  guide->meaning, " ", guide->miscompile, "help", "text", guide->fix));
    }
    json_t *driver = json_pack("{ssss}", "name", "racheck", "version", ra_version());
    return ra_json_with(json_object(), "driver", ra_json_with(driver, "rules", rules));
}

enum ra_status ra_write_sarif(const struct ra_report *report, FILE *stream) {
    static const char schema[] =
        "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
    const struct ra_json_list lists[] = {{json_array(), report->findings.count, result_item},
                                         {json_array(), report->unchecked.count, notification_item}};
    json_t *invocation = json_pack("{sbsi}", "executionSuccessful", true, "exitCode", (int)ra_report_verdict(report));
    invocation = ra_json_with(invocation, "toolExecutionNotifications", lists[1].placeholder);
    json_t *run = ra_json_with(json_object(), "tool", tool());
    run = ra_json_with(run, "invocations", only(invocation));
    run = ra_json_with(run, "results", lists[0].placeholder);
    run = ra_json_with(run, "properties", ra_json_totals(report));
    json_t *document = ra_json_with(json_pack("{ssss}", "$schema", schema, "version", "2.1.0"), "runs", only(run));
    return ra_json_stream(stream, document, report, lists, RA_COUNT_OF(lists));
}
