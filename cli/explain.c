/* `racheck --explain`. Its output is Markdown, and for `all` it is the body of docs/rules.md. */
#include "cli/commands.h"
#include "plugin/output/guide.h"

enum { PAGE_WIDTH = 80 };

static void put_paragraph(struct ra_text *text, const char *lead, const char *words) {
    ra_text_printf(text, "\n%s", lead);
    size_t column = strlen(lead);
    for (struct ra_view rest = ra_view_of(words); rest.length;) {
        struct ra_view word = ra_view_take_word(&rest);
        bool fits = column + 1 + word.length <= PAGE_WIDTH;
        ra_text_printf(text, "%s%.*s", !column ? "" : fits ? " " : "\n", (int)word.length, word.at);
        column = (column && fits ? column + 1 : 0) + word.length;
    }
    ra_text_put(text, "\n");
}

static void explain(struct ra_text *text, enum ra_rule rule) {
    const struct ra_rule_guide *guide = ra_rule_guide(rule);
    ra_text_printf(text, "## %s\n", ra_rule_name(rule));
    put_paragraph(text, "", guide->title);
    put_paragraph(text, "Oracle:", ra_oracle_name(ra_rule_oracle(rule)));
    put_paragraph(text, "What it means:", guide->meaning);
    put_paragraph(text, "How it miscompiles:", guide->miscompile);
    put_paragraph(text, "The usual fix:", guide->fix);
}

enum ra_status command_explain(struct run *run) {
    const char *name = run->options->rule;
    enum ra_rule named = ra_rule_named(name);
    if (named == RA_RULE_COUNT && strcmp(name, "all") != 0)
        return run_fail(run, nullptr, 0, "unknown rule `%.60s`; `racheck --explain all` lists the rules", name);
    for (enum ra_rule rule = 0; rule < RA_RULE_COUNT; rule++) {
        if (named != RA_RULE_COUNT && named != rule)
            continue;
        ra_text_put(&run->out, run->out.length ? "\n" : "");
        explain(&run->out, rule);
    }
    return RA_OK;
}
