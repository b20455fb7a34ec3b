#include "ra/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct ra_report *ra_report_new(void) {
    return calloc(1, sizeof(struct ra_report));
}

static void free_notes(const struct ra_finding *finding) {
    free((void *)finding->notes);
}

void ra_report_clear(struct ra_report *report) {
    for (uint32_t i = 0; i < report->findings.count; i++)
        free_notes(&report->findings.at[i]);
    free(report->findings.at);
    free(report->unchecked.at);
    free(report->subjects.at);
    ra_names_free(&report->strings);
    ra_text_free(&report->scratch);
    *report = (struct ra_report){.wants_subjects = report->wants_subjects};
}

void ra_report_free(struct ra_report *report) {
    if (report)
        ra_report_clear(report);
    free(report);
}

const char *ra_report_keep(struct ra_report *report, const char *string) {
    if (!string)
        return nullptr;
    uint32_t id = ra_names_intern(&report->strings, string, strlen(string));
    report->failed |= id == RA_NONE;
    return id == RA_NONE ? "" : ra_names_text(&report->strings, id);
}

RA_PRINTF(2, 0) static const char *keep_formatted(struct ra_report *report, const char *format, va_list arguments) {
    ra_text_clear(&report->scratch);
    ra_text_vprintf(&report->scratch, format, arguments);
    report->failed |= report->scratch.failed;
    return ra_report_keep(report, ra_text_string(&report->scratch));
}

static struct ra_site keep_site(struct ra_report *report, const struct ra_site *site) {
    return (struct ra_site){ra_report_keep(report, site->file), site->line, ra_report_keep(report, site->function),
                            ra_report_keep(report, site->op)};
}

static void add_note(struct ra_report *report, const char *file, uint32_t line, const char *kept_text) {
    if (report->failed || !report->findings.count)
        return;
    struct ra_finding *finding = ra_vec_last(&report->findings);
    struct ra_note *notes = realloc((void *)finding->notes, (finding->note_count + 1) * sizeof *notes);
    if (!notes) {
        report->failed = true;
        return;
    }
    notes[finding->note_count++] = (struct ra_note){ra_report_keep(report, file), line, kept_text};
    finding->notes = notes;
}

void ra_report_add(struct ra_report *report, const struct ra_finding *finding) {
    /* `finding` may be one of the report's own, which the push would move. */
    struct ra_finding given = *finding;
    struct ra_finding kept = {.rule = given.rule,
                              .site = keep_site(report, &given.site),
                              .reg = ra_report_keep(report, given.reg),
                              .pass = ra_report_keep(report, given.pass),
                              .message = ra_report_keep(report, given.message),
                              .measured = ra_report_keep(report, given.measured)};
    if (!ra_vec_push(&report->findings, kept))
        report->failed = true;
    for (size_t i = 0; i < given.note_count; i++)
        add_note(report, given.notes[i].file, given.notes[i].line, ra_report_keep(report, given.notes[i].text));
}

void ra_report_note(struct ra_report *report, const char *file, uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(report, file, line, keep_formatted(report, format, arguments));
    va_end(arguments);
}

void ra_report_filter(struct ra_report *report, bool (*keep)(void *context, struct ra_finding *finding),
                      void *context) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < report->findings.count; i++) {
        if (keep(context, &report->findings.at[i]))
            report->findings.at[kept++] = report->findings.at[i];
        else
            free_notes(&report->findings.at[i]);
    }
    report->findings.count = kept;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Sorts items that each hold a site at `site_offset`. False without memory. */
static bool sort_by_line(void *array, uint32_t first, uint32_t end, size_t size, size_t site_offset) {
    uint32_t count = end - first;
    if (count < 2)
        return true;
    char *items = (char *)array + first * size;
    uint64_t *keys = malloc(count * (sizeof *keys + size));
    if (!keys)
        return false;
    const char *old = memcpy(keys + count, items, count * size);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)((const struct ra_site *)(old + i * size + site_offset))->line << 32 | i;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < count; i++)
        memcpy(items + i * size, old + (uint32_t)keys[i] * size, size);
    free(keys);
    return true;
}

void ra_report_sort(struct ra_report *report, uint32_t first_finding, uint32_t first_unchecked) {
    report->failed |= !sort_by_line(report->findings.at, first_finding, report->findings.count,
                                    sizeof(struct ra_finding), offsetof(struct ra_finding, site)) ||
                      !sort_by_line(report->unchecked.at, first_unchecked, report->unchecked.count,
                                    sizeof(struct ra_unchecked), offsetof(struct ra_unchecked, site));
}

void ra_report_add_unchecked(struct ra_report *report, enum ra_oracle oracle, const struct ra_site *site,
                             const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct ra_unchecked kept = {oracle, keep_site(report, site), keep_formatted(report, format, arguments)};
    va_end(arguments);
    if (!ra_vec_push(&report->unchecked, kept))
        report->failed = true;
}

void ra_report_skip(struct ra_report *report, enum ra_oracle oracle, const char *reason) {
    if (!report->skipped[oracle])
        report->skipped[oracle] = ra_report_keep(report, reason);
}

void ra_report_add_subject(struct ra_report *report, enum ra_oracle oracle, const char *name) {
    if (report->wants_subjects &&
        !ra_vec_push(&report->subjects, (struct ra_subject){oracle, ra_report_keep(report, name)}))
        report->failed = true;
}

enum ra_status ra_report_merge(struct ra_report *into, struct ra_report *from) {
    into->counts.ops_checked += from->counts.ops_checked;
    into->counts.ops_unchecked += from->counts.ops_unchecked;
    into->counts.functions_checked += from->counts.functions_checked;
    into->counts.functions_unchecked += from->counts.functions_unchecked;
    into->counts.known_gaps += from->counts.known_gaps;
    for (enum ra_oracle oracle = 0; oracle < RA_ORACLE_COUNT; oracle++) {
        into->ran[oracle] |= from->ran[oracle];
        ra_report_skip(into, oracle, from->skipped[oracle]);
    }
    for (uint32_t i = 0; i < from->findings.count; i++)
        ra_report_add(into, &from->findings.at[i]);
    for (uint32_t i = 0; i < from->unchecked.count; i++) {
        const struct ra_unchecked *unchecked = &from->unchecked.at[i];
        ra_report_add_unchecked(into, unchecked->oracle, &unchecked->site, "%s", unchecked->reason);
    }
    for (uint32_t i = 0; i < from->subjects.count; i++)
        ra_report_add_subject(into, from->subjects.at[i].oracle, from->subjects.at[i].name);
    into->failed |= from->failed;
    ra_report_clear(from);
    return ra_report_status(into);
}

enum ra_verdict ra_report_verdict(const struct ra_report *report) {
    const struct ra_counts *counts = &report->counts;
    if (report->findings.count)
        return RA_FAULTY;
    if (report->failed || report->unchecked.count || counts->ops_unchecked || counts->functions_unchecked)
        return RA_INCOMPLETE;
    return counts->ops_checked || counts->functions_checked ? RA_CONSISTENT : RA_NOTHING_CHECKED;
}

struct ra_counts ra_report_counts(const struct ra_report *report) {
    return report->counts;
}

const struct ra_finding *ra_report_findings(const struct ra_report *report, size_t *count) {
    *count = report->findings.count;
    return report->findings.at;
}

const struct ra_unchecked *ra_report_unchecked(const struct ra_report *report, size_t *count) {
    *count = report->unchecked.count;
    return report->unchecked.at;
}

static uint64_t fold(uint64_t digest, const char *string) {
    return XXH3_64bits_withSeed(string ? string : "", string ? strlen(string) + 1 : 0, digest);
}

/* Lines and messages stay out: a blank line or another path is not another result. */
uint64_t ra_report_digest(const struct ra_report *report) {
    const struct ra_counts *counts = &report->counts;
    char totals[128];
    snprintf(totals, sizeof totals, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, counts->ops_checked,
             counts->ops_unchecked, counts->functions_checked, counts->functions_unchecked, counts->known_gaps);
    uint64_t digest = fold(0, totals);
    for (uint32_t i = 0; i < report->findings.count; i++) {
        const struct ra_finding *finding = &report->findings.at[i];
        digest = fold(fold(digest, ra_rule_name(finding->rule)), finding->site.function);
        digest = fold(fold(digest, finding->reg), finding->measured);
    }
    for (uint32_t i = 0; i < report->unchecked.count; i++)
        digest =
            fold(fold(digest, ra_oracle_name(report->unchecked.at[i].oracle)), report->unchecked.at[i].site.function);
    return digest;
}
