#include "ra/format/escape.h"
#include "ra/report.h"

#include <racheck/format.h>

#include <inttypes.h>
#include <string.h>

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define CYAN "\033[1;36m"
#define RESET "\033[0m"

struct page {
    struct ra_text text;
    struct ra_style style;
};

static struct page open_page(const struct ra_style *style) {
    return (struct page){.style = style ? *style : (struct ra_style){}};
}

static char *close_page(struct page *page) {
    ra_text_put(&page->text, "");
    if (page->text.failed)
        ra_text_free(&page->text);
    return page->text.at;
}

static void set_colour(struct page *page, const char *colour) {
    if (page->style.colour)
        ra_text_put(&page->text, colour);
}

/* `file:line: label: ` */
static void put_heading(struct page *page, const char *file, uint32_t line, const char *colour, const char *label) {
    if (file) {
        set_colour(page, BOLD);
        ra_text_put_printable(&page->text, file);
        if (line)
            ra_text_printf(&page->text, ":%" PRIu32, line);
        ra_text_put(&page->text, ": ");
    }
    set_colour(page, colour);
    ra_text_put(&page->text, label);
    ra_text_put(&page->text, ": ");
    set_colour(page, RESET);
}

static void put_quoted(struct page *page, const char *before, const char *string) {
    ra_text_put(&page->text, before);
    ra_text_put(&page->text, "`");
    ra_text_put_printable(&page->text, string);
    ra_text_put(&page->text, "`");
}

static bool mentions(const struct ra_finding *finding, const char *name) {
    bool found = strstr(finding->message ? finding->message : "", name) != nullptr;
    for (size_t i = 0; i < finding->note_count && !found; i++)
        found = strstr(finding->notes[i].text, name) != nullptr;
    return found;
}

/* One note with whatever the oracle's own words leave out. */
static void put_context(struct page *page, const struct ra_finding *finding) {
    const struct ra_site *site = &finding->site;
    const char *op = site->op && !mentions(finding, site->op) ? site->op : nullptr;
    if (!op && !site->function && !finding->pass)
        return;
    put_heading(page, nullptr, 0, CYAN, "  note");
    const char *parts[][2] = {{"at ", op}, {"in function ", site->function}, {"after the pass ", finding->pass}};
    const char *gap = "";
    for (size_t i = 0; i < RA_COUNT_OF(parts); i++) {
        if (parts[i][1]) {
            ra_text_put(&page->text, gap);
            put_quoted(page, parts[i][0], parts[i][1]);
            gap = ", ";
        }
    }
    ra_text_put(&page->text, "\n");
}

static void put_finding(struct page *page, const struct ra_finding *finding) {
    put_heading(page, finding->site.file, finding->site.line, RED, "error");
    set_colour(page, BOLD);
    ra_text_put_printable(&page->text, finding->message ? finding->message : "");
    set_colour(page, RESET);
    ra_text_printf(&page->text, " [%s]\n", ra_rule_name(finding->rule));
    put_context(page, finding);
    for (size_t i = 0; i < finding->note_count; i++) {
        const struct ra_note *note = &finding->notes[i];
        put_heading(page, note->file, note->line, CYAN, note->file ? "note" : "  note");
        ra_text_put_printable(&page->text, note->text);
        ra_text_put(&page->text, "\n");
    }
}

static void put_unchecked(struct page *page, const struct ra_unchecked *unchecked) {
    const struct ra_site *site = &unchecked->site;
    put_heading(page, site->file, site->line, YELLOW, "warning");
    ra_text_put(&page->text, "unchecked");
    if (site->op)
        put_quoted(page, " op ", site->op);
    if (site->function)
        put_quoted(page, site->op ? " in " : " function ", site->function);
    ra_text_put(&page->text, ": ");
    ra_text_put_printable(&page->text, unchecked->reason);
    ra_text_printf(&page->text, " [%s]\n", ra_oracle_name(unchecked->oracle));
}

static void put_count(struct ra_text *text, uint64_t count, const char *noun) {
    ra_text_printf(text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

struct tally {
    uint32_t shown, hidden;
};

static bool admit(const struct page *page, struct tally *tally, bool is_wanted) {
    bool is_shown = is_wanted && (!page->style.limit || tally->shown < page->style.limit);
    tally->shown += is_shown;
    tally->hidden += !is_shown;
    return is_shown;
}

static void put_rest(struct page *page, struct tally tally, const char *what, const char *name) {
    if (!tally.hidden)
        return;
    put_heading(page, nullptr, 0, CYAN, "note");
    put_count(&page->text, tally.hidden, what);
    ra_text_printf(&page->text, " not shown [%s]\n", name);
}

/* Where not all can be shown, one unknown op that repeats must not crowd out the others. */
static void put_all_unchecked(struct page *page, const struct ra_report *report, struct tally *of_oracle) {
    bool is_crowded = page->style.limit && report->unchecked.count > page->style.limit;
    struct ra_names shown = {};
    for (uint32_t i = 0; i < report->unchecked.count; i++) {
        const struct ra_unchecked *unchecked = &report->unchecked.at[i];
        const char *key[] = {unchecked->site.op, unchecked->reason};
        bool is_repeat = is_crowded && key[0] && ra_names_find(&shown, (const void *)key, sizeof key) != RA_NONE;
        if (!admit(page, &of_oracle[unchecked->oracle], !is_repeat))
            continue;
        put_unchecked(page, unchecked);
        page->text.failed |= is_crowded && ra_names_intern(&shown, (const void *)key, sizeof key) == RA_NONE;
    }
    ra_names_free(&shown);
}

static void put_details(struct page *page, const struct ra_report *report) {
    struct tally of_rule[RA_RULE_COUNT] = {}, of_oracle[RA_ORACLE_COUNT] = {};
    for (uint32_t i = 0; i < report->findings.count; i++)
        if (admit(page, &of_rule[report->findings.at[i].rule], true))
            put_finding(page, &report->findings.at[i]);
    put_all_unchecked(page, report, of_oracle);
    for (enum ra_rule rule = 0; rule < RA_RULE_COUNT; rule++)
        put_rest(page, of_rule[rule], "more finding", ra_rule_name(rule));
    for (enum ra_oracle oracle = 0; oracle < RA_ORACLE_COUNT; oracle++)
        put_rest(page, of_oracle[oracle], "more unchecked item", ra_oracle_name(oracle));
}

static void put_totals(struct ra_text *text, uint64_t checked, uint64_t unchecked, const char *noun) {
    if (!checked && !unchecked)
        return;
    ra_text_put(text, "; ");
    put_count(text, checked, noun);
    ra_text_printf(text, " checked, %" PRIu64 " unchecked", unchecked);
}

static void put_oracles(struct ra_text *text, const struct ra_report *report, bool ran) {
    const char *gap = ran ? "; ran: " : "; not run: ";
    for (enum ra_oracle oracle = 0; oracle < RA_ORACLE_COUNT; oracle++) {
        const char *reason = report->skipped[oracle];
        if (report->ran[oracle] != ran || (oracle == RA_ORACLE_GAPS && !ran))
            continue;
        ra_text_put(text, gap);
        ra_text_put(text, ra_oracle_name(oracle));
        gap = ", ";
        /* Neighbours that share a reason give it once. */
        enum ra_oracle next = oracle + 1;
        if (!reason || (next < RA_ORACLE_COUNT && report->ran[next] == ran && report->skipped[next] == reason)) {
            gap = reason ? " and " : gap;
            continue;
        }
        ra_text_put(text, ran ? " (in part: " : " (");
        ra_text_put_printable(text, reason);
        ra_text_put(text, ")");
    }
}

static void put_summary(struct page *page, const struct ra_report *report) {
    struct ra_text *text = &page->text;
    const struct ra_counts *counts = &report->counts;
    enum ra_verdict verdict = ra_report_verdict(report);
    ra_text_put(text, "racheck: ");
    set_colour(page, verdict == RA_FAULTY ? RED : verdict == RA_CONSISTENT ? GREEN : YELLOW);
    put_count(text, report->findings.count, "finding");
    set_colour(page, RESET);
    if (counts->known_gaps) {
        ra_text_put(text, ", ");
        put_count(text, counts->known_gaps, "known gap");
    }
    put_totals(text, counts->ops_checked, counts->ops_unchecked, "op");
    put_totals(text, counts->functions_checked, counts->functions_unchecked, "function");
    if (verdict == RA_NOTHING_CHECKED)
        ra_text_put(text, "; nothing was checked");
    put_oracles(text, report, true);
    put_oracles(text, report, false);
    ra_text_put(text, "\n");
}

char *ra_format_report(const struct ra_report *report, const struct ra_style *style) {
    struct page page = open_page(style);
    put_details(&page, report);
    put_summary(&page, report);
    return close_page(&page);
}

char *ra_format_details(const struct ra_report *report, const struct ra_style *style) {
    struct page page = open_page(style);
    put_details(&page, report);
    return close_page(&page);
}

char *ra_format_finding(const struct ra_finding *finding, const struct ra_style *style) {
    struct page page = open_page(style);
    put_finding(&page, finding);
    return close_page(&page);
}

char *ra_format_summary(const struct ra_report *report, const struct ra_style *style) {
    struct page page = open_page(style);
    put_summary(&page, report);
    return close_page(&page);
}
