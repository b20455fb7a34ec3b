/* Each distinct text is judged once, into a report of its own; then each line gets its text's results. */
#include "cli/crash.h"
#include "cli/sentinel.h"
#include "oracle/sentinel/sentinel.h"

enum { CHECKS_A_THREAD = 8000 };

/* Where a text's results lie in the report of all texts. */
struct outcome {
    struct ra_range findings, unchecked;
    bool checked;
};

struct survey {
    const struct listing *listing;
    struct ra_op_checker **checkers; /* for each worker, made when it is first needed */
    struct outcome *outcomes;        /* for each text */
    struct ra_report results;
};

static enum ra_status check_text(struct run *run, void *context, uint32_t text) {
    struct survey *survey = context;
    const struct listing *listing = survey->listing;
    const struct parsed_text *parsed = &listing->parsed[text];
    if (!parsed->op)
        return RA_OK;
    struct ra_op_checker **checker = &survey->checkers[run->worker];
    enum ra_status status = *checker ? RA_OK : ra_op_checker_new(listing->backend, checker, &run->error);
    if (status != RA_OK)
        return status;
    struct outcome *outcome = &survey->outcomes[text];
    struct ra_report *report = run->report;
    uint32_t findings = report->findings.count, unchecked = report->unchecked.count;
    struct ra_site site = listing_site(listing, parsed->first_op);
    crash_watch(site);
    status = ra_sentinel_op(*checker, parsed->op, nullptr, 0, &site, report, &outcome->checked, &run->error);
    outcome->findings.count = report->findings.count - findings;
    outcome->unchecked.count = report->unchecked.count - unchecked;
    if (status != RA_OK)
        run->error.line = site.line;
    return run_blame(run, listing->file, status);
}

static enum ra_status check_texts(struct run *run, struct survey *survey) {
    uint32_t count = survey->listing->dump.texts.entries.count;
    struct ra_report *report = run->report;
    survey->results.wants_subjects = report->wants_subjects;
    run->report = &survey->results;
    enum ra_status status =
        run_jobs(run, &(struct jobs){"distinct ops checked", count, CHECKS_A_THREAD, check_text, survey});
    run->report = report;
    for (uint32_t text = 1; text < count; text++) {
        struct outcome *outcome = &survey->outcomes[text];
        outcome->findings.first = outcome[-1].findings.first + outcome[-1].findings.count;
        outcome->unchecked.first = outcome[-1].unchecked.first + outcome[-1].unchecked.count;
    }
    return status;
}

/* Whether the op was checked. */
static bool report_op(struct ra_report *report, const struct survey *survey, uint32_t index) {
    const struct listing *listing = survey->listing;
    const struct outcome *outcome = &survey->outcomes[listing->dump.ops.at[index].text];
    const char *why_not = nullptr;
    if (listing_op(listing, index, &why_not) && !outcome->findings.count && !outcome->unchecked.count)
        return outcome->checked;
    struct ra_site site = listing_site(listing, index);
    if (why_not) {
        ra_report_add_unchecked(report, RA_ORACLE_SENTINEL, &site, "%s", why_not);
        return false;
    }
    for (uint32_t i = 0; i < outcome->findings.count; i++) {
        struct ra_finding finding = survey->results.findings.at[outcome->findings.first + i];
        finding.site = site;
        ra_report_add(report, &finding);
    }
    for (uint32_t i = 0; i < outcome->unchecked.count; i++) {
        const struct ra_unchecked *unchecked = &survey->results.unchecked.at[outcome->unchecked.first + i];
        ra_report_add_unchecked(report, unchecked->oracle, &site, "%s", unchecked->reason);
    }
    return outcome->checked;
}

static bool keep_none(void *, struct ra_finding *) {
    return false;
}

static enum ra_status report_ops(struct run *run, struct survey *survey, bool *checked) {
    const struct ra_dump *dump = &survey->listing->dump;
    for (uint32_t i = 0; i < dump->ops.count; i++)
        if (dump->ops.at[i].claims == RA_NONE)
            checked[i] &= report_op(run->report, survey, i);
    /* What remains is which oracles ran, and on what. */
    ra_report_filter(&survey->results, keep_none, nullptr);
    survey->results.unchecked.count = 0;
    return ra_report_merge(run->report, &survey->results);
}

enum ra_status sentinel_check_ops(struct run *run, const struct listing *listing, bool *checked) {
    struct survey survey = {.listing = listing,
                            .checkers = (struct ra_op_checker **)calloc(run->workers, sizeof(struct ra_op_checker *)),
                            .outcomes = calloc(listing->dump.texts.entries.count, sizeof(struct outcome))};
    enum ra_status status =
        survey.checkers && survey.outcomes ? check_texts(run, &survey) : ra_fail_memory(&run->error);
    if (status == RA_OK)
        status = report_ops(run, &survey, checked);
    for (uint32_t i = 0; survey.checkers && i < run->workers; i++)
        if (survey.checkers[i])
            ra_op_checker_free(survey.checkers[i]);
    ra_report_clear(&survey.results);
    free((void *)survey.checkers);
    free(survey.outcomes);
    return status;
}
