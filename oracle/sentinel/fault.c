#include "oracle/sentinel/fault.h"

static const struct {
    enum ra_rule rule;
    const char *key; /* known gaps store it, so it never changes */
    const char *text;
    const char *hint;
} symptoms[] = {
    [RA_RENAMED_AS_USE] = {RA_RULE_ROLE_DRIFT, "use", "rewrite_op renames it as a use", nullptr},
    [RA_RENAMED_AS_DEF] = {RA_RULE_ROLE_DRIFT, "def", "rewrite_op renames it as a def", nullptr},
    [RA_RENAMED_SOMEHOW] = {RA_RULE_ROLE_DRIFT, "renamed", "rewrite_op takes it for a field", nullptr},
    [RA_NOT_RENAMED_IN_ROLE] = {RA_RULE_ROLE_DRIFT, "not-in-role", "rewrite_op does not rename it as one",
                                "a call in which both maps move it would tell a drift from a field that is never "
                                "renamed"},
    [RA_NOT_RENAMED] = {RA_RULE_UNREWRITTEN_FIELD, "stays", "rewrite_op does not rename it",
                        "if the op has no such field, declare the register implicit"},
    [RA_NOT_A_FIELD] = {RA_RULE_PHANTOM_REGISTER, "no-field", "it follows no field of the op",
                        "if the op does touch the register, declare it implicit"},
    [RA_IGNORED_BY_BOTH] = {RA_RULE_MISSED_REGISTER, "ignored", "the op names it", nullptr},
    [RA_UNLISTED_MATTERS] = {RA_RULE_MISSED_REGISTER, "unlisted", "rewrite_op renames a register that reg_effect omits",
                             nullptr},
    [RA_REPLACED] = {RA_RULE_OP_CHANGED, "replaced", "rewrite_op puts the wrong register in its place", nullptr},
    [RA_ALTERED] = {RA_RULE_OP_CHANGED, "altered", "rewrite_op changes more than the op's registers", nullptr},
    [RA_UNREADABLE] = {RA_RULE_OP_CHANGED, "unreadable", "rewrite_op returns an op that reg_effect cannot read",
                       nullptr},
    [RA_DROPPED_LATER] = {RA_RULE_MISSED_REGISTER, "dropped", "omits it from the renamed op", nullptr},
    [RA_ADDED_LATER] = {RA_RULE_PHANTOM_REGISTER, "added", "lists it for the renamed op", nullptr},
    [RA_ROLE_CHANGED_LATER] = {RA_RULE_ROLE_DRIFT, "role-changed", "gives it another role in the renamed op", nullptr},
    [RA_ACCEPTED] = {RA_RULE_RMW_NOT_DECLINED, "accepts", "rewrite_op accepts maps that disagree on it",
                     "one field cannot be read as one register and written as another"},
    [RA_DECLINED] = {RA_RULE_SPURIOUS_DECLINE, "declines", "rewrite_op declines a legal renaming",
                     "if the op cannot hold these registers, declare the constraint"},
    [RA_DECLINED_BACK] = {RA_RULE_SPURIOUS_DECLINE, "declines-back", "rewrite_op declines to rename the result back",
                          nullptr},
    [RA_DECLINED_AS_RMW] = {RA_RULE_SPURIOUS_DECLINE, "read-modify-write",
                            "rewrite_op declines unless both maps agree on it",
                            "rewrite_op takes the field for read-modify-write; if it is, reg_effect must say so"},
};

enum ra_symptom ra_symptom_of(unsigned field_flags, unsigned habits, bool absent) {
    unsigned follows = habits & (RA_FOLLOWS_USES | RA_FOLLOWS_DEFS);
    if (absent && (!habits || (habits & RA_STAYS)))
        return RA_NOT_A_FIELD;
    if (!habits)
        return RA_REPLACED;
    if (!follows)
        return habits & RA_STAYS ? RA_NOT_RENAMED : RA_RENAMED_SOMEHOW;
    if (ra_habit_of(field_flags) == RA_FOLLOWS_BOTH)
        return RA_ACCEPTED;
    if (habits & RA_STAYS)
        return RA_NOT_RENAMED_IN_ROLE;
    if (follows == RA_FOLLOWS_USES)
        return RA_RENAMED_AS_USE;
    return follows == RA_FOLLOWS_DEFS ? RA_RENAMED_AS_DEF : RA_RENAMED_SOMEHOW;
}

bool ra_symptom_is_local(enum ra_symptom symptom) {
    return symptom < RA_IGNORED_BY_BOTH;
}

static void write_message(struct ra_text *text, const struct ra_fault *fault) {
    if (fault->reg && fault->field)
        ra_text_printf(text, "reg_effect lists %s (field %u) as %s%s, but ", fault->reg, fault->field,
                       fault->flags & RA_IMPLICIT ? "an implicit " : "a ", ra_role_name(fault->flags));
    else if (fault->reg)
        ra_text_printf(text, "reg_effect omits %s, but ", fault->reg);
    ra_text_put(text, symptoms[fault->symptom].text);
}

/* It names no sentinel, so it outlasts any change in how they are picked. */
static void write_measured(struct ra_text *text, const struct ra_fault *fault) {
    if (fault->field)
        ra_text_printf(text, "field=%u reg_effect=%s%s ", fault->field, fault->flags & RA_IMPLICIT ? "implicit-" : "",
                       ra_role_name(fault->flags));
    ra_text_printf(text, "seen=%s", symptoms[fault->symptom].key);
}

static void add_notes(struct ra_report *report, const struct ra_site *site, const struct ra_fault *fault) {
    ra_report_note(report, nullptr, 0, "reg_effect: %s", fault->effect);
    if (fault->maps) {
        ra_report_note(report, fault->call_line ? site->file : nullptr, fault->call_line, "maps: %s", fault->maps);
        ra_report_note(report, nullptr, 0, "result: %s", fault->result ? fault->result : "declined");
    }
    if (fault->expected)
        ra_report_note(report, nullptr, 0, "expected: %s", fault->expected);
    if (symptoms[fault->symptom].hint)
        ra_report_note(report, nullptr, 0, "%s", symptoms[fault->symptom].hint);
}

void ra_report_fault(struct ra_report *report, const struct ra_site *site, const struct ra_fault *fault) {
    struct ra_text message = {}, measured = {};
    write_message(&message, fault);
    write_measured(&measured, fault);
    enum ra_rule rule = symptoms[fault->symptom].rule;
    /* A register with no role has none to drift from. */
    if (rule == RA_RULE_ROLE_DRIFT && !fault->field)
        rule = RA_RULE_MISSED_REGISTER;
    ra_report_add(report, &(struct ra_finding){.rule = rule,
                                               .site = *site,
                                               .reg = fault->reg,
                                               .message = ra_text_string(&message),
                                               .measured = ra_text_string(&measured)});
    add_notes(report, site, fault);
    report->failed |= message.failed || measured.failed;
    ra_text_free(&message);
    ra_text_free(&measured);
}
