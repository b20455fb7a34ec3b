/* Compares sizes, and writes what was found of each op to the report, at each place where the op occurs. */
#include "oracle/execution/queue.h"

struct telling {
    struct ra_execution *execution;
    struct ra_report *report;
    const struct ra_site *site;
    const struct ra_job *job;
    const struct ra_form *given;
};

/* Such as "`add r0, r1`, at byte 4", or the bytes there if they cannot be disassembled. */
static const char *describe_instruction(struct ra_execution *execution, const struct ra_evidence *evidence) {
    enum { MOST_SHOWN = 8 };
    uint32_t offset = evidence->fault.offset, rest = evidence->form->length - offset;
    struct ra_text *text = &execution->scratch;
    ra_text_clear(text);
    if (evidence->instruction && *evidence->instruction) {
        ra_text_printf(text, "`%s`", evidence->instruction);
    } else {
        for (uint32_t i = 0; i < ra_min(rest, MOST_SHOWN); i++)
            ra_text_printf(text, "%s%02x", i ? " " : "bytes ", evidence->form->code[offset + i]);
        ra_text_put(text, rest > MOST_SHOWN ? " ..." : "");
    }
    ra_text_printf(text, ", at byte %u", offset);
    return ra_execution_keep(execution, ra_text_string(text), text->length);
}

static bool blames_instruction(const struct ra_evidence *evidence) {
    return evidence->fault.offset < evidence->form->length;
}

/* What a known gap pins. A fault that only another form shows is pinned to that form. */
static const char *measure(const struct telling *telling, const struct ra_form *form, const char *values) {
    return form == telling->given ? values : ra_execution_printf(telling->execution, "%s in %s", values, form->text);
}

static void add_finding(const struct telling *telling, const struct ra_form *form, struct ra_finding finding) {
    finding.site = *telling->site;
    finding.measured = measure(telling, form, finding.measured);
    ra_report_add(telling->report, &finding);
    if (form != telling->given)
        ra_report_note(telling->report, nullptr, 0, "when it is assigned as `%s`", form->text);
}

static void tell_fault(const struct telling *telling, const struct ra_evidence *evidence) {
    const struct ra_breach *fault = &evidence->fault;
    add_finding(telling, evidence->form,
                (struct ra_finding){.rule = fault->rule,
                                    .reg = fault->reg[0] ? fault->reg : nullptr,
                                    .message = fault->message,
                                    .measured = fault->measured});
    for (unsigned i = 0; i < RA_BREACH_NOTES && fault->notes[i][0]; i++)
        ra_report_note(telling->report, nullptr, 0, "%s", fault->notes[i]);
    if (blames_instruction(evidence))
        ra_report_note(telling->report, nullptr, 0, "at fault: %s", describe_instruction(telling->execution, evidence));
}

/* Why the op is unchecked, or NULL if this is a fault. Bytes that the emulator does not know are one only if the
 * disassembler does not know them either. */
static const char *doubt_of(struct ra_execution *execution, const struct ra_evidence *evidence) {
    const struct ra_breach *fault = &evidence->fault;
    bool may_be_instruction = fault->undefined && (!evidence->instruction || *evidence->instruction);
    if (fault->rule != RA_RULE_COUNT && !may_be_instruction)
        return nullptr;
    const char *reason = may_be_instruction ? "the emulator lacks an instruction" : fault->message;
    return blames_instruction(evidence)
               ? ra_execution_printf(execution, "%s: %s", reason, describe_instruction(execution, evidence))
               : reason;
}

/* These two return why the op is unchecked, or NULL. */
static const char *tell_execution(const struct telling *telling) {
    const struct ra_job *job = telling->job;
    const char *doubt = job->obstacle ? job->obstacle : telling->given->failure;
    for (uint32_t i = 0; i < job->evidence.count; i++) {
        const struct ra_evidence *evidence = &telling->execution->evidence.at[job->evidence.first + i];
        const char *reason = doubt_of(telling->execution, evidence);
        if (reason)
            doubt = reason;
        else
            tell_fault(telling, evidence);
    }
    return doubt;
}

static void tell_mismatch(const struct telling *telling, const struct ra_form *form, bool is_short) {
    struct ra_execution *execution = telling->execution;
    uint32_t actual = is_short ? form->sizes.least : form->sizes.most;
    uint32_t gap = is_short ? actual - form->estimate : form->estimate - actual;
    const char *message =
        ra_execution_printf(execution, "the size %s is %u byte%s %s: it says %u, but the encoding has %s%u",
                            telling->job->size_is_bound ? "bound" : "estimate", gap, gap == 1 ? "" : "s",
                            is_short ? "short" : "long", form->estimate,
                            form->sizes.least == form->sizes.most ? ""
                            : is_short                            ? "at least "
                                                                  : "at most ",
                            actual);
    const char *measured = ra_execution_printf(execution, "estimate %u, encoded %u", form->estimate, actual);
    add_finding(telling, form,
                (struct ra_finding){.rule = RA_RULE_SIZE_MISMATCH, .message = message, .measured = measured});
}

/* Of an op's forms, the first that is short and the first that is long are reported. */
static const char *tell_size(const struct telling *telling) {
    bool may_be_short = true, may_be_long = !telling->job->size_is_bound;
    for (const struct ra_form *form = telling->given; form < telling->given + telling->job->forms.count; form++) {
        if (form->failure)
            continue;
        if (may_be_short && form->estimate < form->sizes.least) {
            tell_mismatch(telling, form, true);
            may_be_short = false;
        } else if (may_be_long && form->estimate > form->sizes.most) {
            tell_mismatch(telling, form, false);
            may_be_long = false;
        }
    }
    return telling->given->failure;
}

/* `told` is a reason that has been given already. */
static void conclude(const struct telling *telling, enum ra_oracle oracle, const char *doubt, const char *told) {
    telling->report->ran[oracle] |= !doubt || (oracle == RA_ORACLE_EXECUTION && telling->job->evidence.count);
    if (!doubt)
        ra_report_add_subject(telling->report, oracle, telling->site->op);
    else if (doubt != told)
        ra_report_add_unchecked(telling->report, oracle, telling->site, "%s", doubt);
}

/* False if the op is unchecked. */
static bool tell(const struct telling *telling) {
    const char *not_run = nullptr, *not_sized = nullptr;
    if (telling->job->wants_execution) {
        not_run = tell_execution(telling);
        conclude(telling, RA_ORACLE_EXECUTION, not_run, nullptr);
    }
    if (telling->job->wants_size) {
        not_sized = tell_size(telling);
        conclude(telling, RA_ORACLE_SIZE, not_sized, not_run);
    }
    return !not_run && !not_sized;
}

void ra_report_entries(struct ra_execution *execution, struct ra_report *report, bool *checked) {
    for (enum ra_oracle oracle = 0; oracle < RA_ORACLE_COUNT; oracle++)
        if (execution->skipped[oracle])
            ra_report_skip(report, oracle, execution->skipped[oracle]);
    for (uint32_t i = 0; i < execution->entries.count; i++) {
        const struct ra_entry *entry = &execution->entries.at[i];
        const struct ra_job *job = &execution->jobs.at[entry->job];
        struct telling telling = {execution, report, &entry->site, job, &execution->forms.at[job->forms.first]};
        checked[entry->ticket] &= tell(&telling);
    }
}
