/* The oracle on recorded calls. Ops and calls are written as in a dump, with `;` between the lines. */
#include "oracle/sentinel/records.h"
#include "tests/sentinel/verdicts.h"

#include <stdio.h>

enum { ROOM = 512, MAX_CALLS = 8 };

struct script {
    struct ra_names names;
    uint32_t ids[ROOM], id_count;
    struct ra_rename renames[ROOM];
    uint32_t rename_count;
};

static struct ra_name_list list_after(struct script *script, const char *text, const char *key) {
    struct ra_name_list list = {&script->ids[script->id_count], 0};
    const char *at = strstr(text, key);
    for (at = at ? at + strlen(key) : ""; *at && *at != ' '; list.count++) {
        size_t length = strcspn(at, ",: ");
        script->ids[script->id_count++] = ra_names_intern(&script->names, at, length);
        at += length + (at[length] == ',' || at[length] == ':');
    }
    return list;
}

static struct ra_recorded_map map_after(struct script *script, const char *text, const char *key) {
    struct ra_name_list list = list_after(script, text, key);
    struct ra_recorded_map map = {&script->renames[script->rename_count], list.count / 2};
    for (uint32_t i = 0; i < list.count; i += 2)
        script->renames[script->rename_count++] = (struct ra_rename){list.at[i], list.at[i + 1]};
    return map;
}

static struct ra_recorded_effect effect_in(struct script *script, const char *text) {
    struct ra_recorded_effect effect;
    effect.defs = list_after(script, text, "defs=");
    effect.uses = list_after(script, text, "uses=");
    effect.clobbers = list_after(script, text, "clobbers=");
    return effect;
}

static struct ra_report *judge(const char *text, const char *lines) {
    struct script script = {};
    struct ra_recorded_call calls[MAX_CALLS];
    char *copy = strdup(lines), *rest = copy, *claims = strsep(&rest, ";");
    struct ra_recorded_op op = {.site.op = text, .names = &script.names, .calls = calls};
    op.effect = effect_in(&script, claims);
    op.rmw = list_after(&script, claims, "rmw=");
    op.implicit = list_after(&script, claims, "implicit=");
    op.untracked = list_after(&script, claims, "untracked=");
    for (char *result; (result = strsep(&rest, ";")); op.call_count++) {
        const char *maps = strsep(&result, ">");
        struct ra_recorded_call *call = &calls[op.call_count];
        *call = (struct ra_recorded_call){.declined = strstr(result, "declined") != nullptr};
        call->defs = map_after(&script, maps, "defs=");
        call->uses = map_after(&script, maps, "uses=");
        call->result = effect_in(&script, result);
    }
    struct ra_report *report = ra_report_new();
    bool checked;
    cr_assert_eq(ra_sentinel_records(&op, report, &checked), RA_OK);
    ++*(checked ? &report->counts.ops_checked : &report->counts.ops_unchecked);
    ra_names_free(&script.names);
    free(copy);
    return report;
}

#define ADD "add r0, r1, r2"
#define SPREAD "defs=r0 uses=r1,r2; defs=r0:r4,r1:r5,r2:r6 uses=r0:r7,r1:r8,r2:r9 -> "
#define MOVT "defs=r0 uses=r0 rmw=r0; defs=r0:r10 uses=r0:r10 -> defs=r10 uses=r10"
#define UMLAL "defs=r0,r1 uses=r0,r1,r2 rmw=r0,r1; defs=r0:r4,r1:r5 uses=r0:r4,r1:r5,r2:r6 -> defs=r4,r5 uses=r4,r5,r6"

Test(recorded, sound_calls_pass) {
    static const char *const sound[][2] = {
        {ADD, SPREAD "defs=r4 uses=r8,r9"},
        {ADD, "defs=r0 uses=r1,r2; defs=r0:r10 uses=r1:r11,r2:r11 -> defs=r10 uses=r11,r11"},
        {ADD, "defs=r0 uses=r1,r2; defs=r0:r10 uses=r1:r11,r2:r11 -> defs=r10 uses=r11"},
        {ADD, "defs=r0 uses=r1,r2; defs=r0:r3 -> defs=r3 uses=r1,r2; uses=r1:r2,r2:r1 -> defs=r0 uses=r2,r1"},
        {"add r0, r0, r1", "defs=r0 uses=r0,r1; defs=r0:r10 uses=r0:r11,r1:r12 -> defs=r10 uses=r11,r12"},
        {"movt r0, #1", MOVT "; defs=r0:r10 uses=r0:r11 -> declined"},
        {"Movt { rd: R0 }", MOVT "; uses=r0:r11 -> declined"},
        {"umlal r0, r1, r2", UMLAL "; defs=r0:r4 -> declined; defs=r1:r4 -> declined"},
        {"bfi r0, r0",
         "defs=r0 uses=r0,r0 rmw=r0; defs=r0:r4 uses=r0:r4 -> defs=r4 uses=r4,r4; defs=r0:r4 -> declined"},
        {"push {r4, r5}", "uses=r4,r5; uses=r4:r9,r5:r8 -> uses=r8,r9; uses=r4:r5 -> declined"},
        {"umull r0, r1", "defs=r0,r1; defs=r0:r4,r1:r5 -> defs=r4,r5; defs=r0:r4,r1:r4 -> declined"},
        {"adds r0", "defs=r0,flags untracked=flags; defs=r0:r4,flags:r5 -> defs=r4,flags"},
        {"adds r0", "defs=r0,flags implicit=flags; defs=r0:r4 -> defs=r4,flags"},
        {"blx r3", "uses=r3,r0 clobbers=r1 implicit=r0; uses=r3:r4,r0:r5 defs=r1:r6 -> uses=r4,r0 clobbers=r1"},
        {"Ld { a: x, y: 1 }", "defs=x; defs=x:z,a:b,y:b -> defs=z"},
        {"nop", "; defs=r0:r1 -> "},
    };
    for (size_t i = 0; i < RA_COUNT_OF(sound); i++)
        expect_consistent(judge(sound[i][0], sound[i][1]));
}

Test(recorded, each_fault_gets_its_rule) {
    static const struct {
        const char *text, *lines;
        enum ra_rule rule;
        const char *reg;
    } faults[] = {
        {ADD, SPREAD "defs=r7 uses=r8,r9", RA_RULE_ROLE_DRIFT, "r0"},
        {ADD, SPREAD "defs=r4 uses=r8,r6", RA_RULE_ROLE_DRIFT, "r2"},
        {ADD, "defs=r0 uses=r1,r2; defs=r0:r10 uses=r1:r11,r2:r11 -> defs=r0 uses=r11", RA_RULE_ROLE_DRIFT, "r0"},
        {ADD, "defs=r0 uses=r1,r2; defs=r1:r10 -> defs=r0 uses=r10,r2", RA_RULE_ROLE_DRIFT, "r1"},
        {ADD, SPREAD "defs=r4 uses=r1,r9", RA_RULE_UNREWRITTEN_FIELD, "r1"},
        {"addi r0, r1", SPREAD "defs=r4 uses=r8,r2", RA_RULE_PHANTOM_REGISTER, "r2"},
        {ADD, SPREAD "defs=r4 uses=r9,r8", RA_RULE_OP_CHANGED, "r1"},
        {"a label", SPREAD "defs=r4 uses=r9,r8", RA_RULE_OP_CHANGED, "r1"},
        {ADD, SPREAD "defs=r4 uses=r8", RA_RULE_MISSED_REGISTER, "r2"},
        {"add r0, r0, r1", "defs=r0 uses=r1; defs=r0:r4 uses=r0:r5,r1:r6 -> defs=r4 uses=r5,r6",
         RA_RULE_MISSED_REGISTER, "r0"},
        {"Add { rd: R0, rn: R1 }", "defs=r0; defs=r0:r4 uses=r1:r5 -> defs=r4", RA_RULE_MISSED_REGISTER, "r1"},
        {"movt r0", MOVT "; defs=r0:r10 uses=r0:r11 -> defs=r10 uses=r10", RA_RULE_RMW_NOT_DECLINED, "r0"},
        {"movt r0", MOVT "; defs=r0:r10 uses=r0:r11 -> defs=r10 uses=r11", RA_RULE_RMW_NOT_DECLINED, "r0"},
        {"movt r0", "defs=r0 uses=r0 rmw=r0; defs=r0:r10 -> defs=r0 uses=r0", RA_RULE_RMW_NOT_DECLINED, "r0"},
        {"movt r0", "defs=r0 uses=r0 rmw=r0; defs=r0:r4 uses=r0:r4 -> defs=r0 uses=r0; defs=r0:r4 -> defs=r0 uses=r0",
         RA_RULE_UNREWRITTEN_FIELD, "r0"},
        {"movt r0", "defs=r0 uses=r0 rmw=r0; defs=r0:r4 uses=r0:r4 -> declined", RA_RULE_SPURIOUS_DECLINE, "r0"},
        {"movt r0", "defs=r0; defs=r0:r4 uses=r0:r4 -> defs=r4; defs=r0:r4 -> declined", RA_RULE_SPURIOUS_DECLINE,
         "r0"},
        {ADD, "defs=r0 uses=r1,r2; defs=r0:r10 uses=r1:r11,r2:r11 -> declined", RA_RULE_SPURIOUS_DECLINE, "r0"},
    };
    for (size_t i = 0; i < RA_COUNT_OF(faults); i++)
        expect_one_finding(judge(faults[i].text, faults[i].lines), faults[i].rule, faults[i].reg);
}

Test(recorded, calls_that_cannot_decide_leave_the_op_unchecked) {
    expect_unchecked(judge(ADD, "defs=r0 uses=r1,r2"), "no .rewrite record");
    expect_unchecked(judge("nop", ""), "no .rewrite record");
    expect_unchecked(judge(ADD, "defs=r0 uses=r1,r2; defs=r0:r4 uses=r1:r5 -> defs=r4 uses=r5,r2"), "moves r2");
    expect_unchecked(judge("neg r0", "defs=r0; defs=r0:r4 uses=r0:r4 -> defs=r4"), "disagree on r0");
    expect_unchecked(judge("movt r0", MOVT), "no declined call");
    expect_unchecked(judge("umlal r0, r1, r2", UMLAL "; defs=r0:r4,r1:r5 -> declined"), "only on r0");
    expect_unchecked(judge("umull r0, r1", "defs=r0,r1; defs=r0:r4,r1:r4 -> declined"), "moves r0");
}

#define CROSSING "; defs=r0:r4 uses=r1:r9,r2:r8 -> defs=r4 uses=r8,r9"

Test(recorded, sorted_sets_are_no_swap) {
    expect_consistent(judge(ADD, SPREAD "defs=r4 uses=r8,r9" CROSSING));
    expect_unchecked(judge(ADD, "defs=r0 uses=r1,r2" CROSSING), "sorted or its fields swapped");
    expect_unchecked(judge(ADD, "defs=r0 uses=r1,r2; uses=r1:r7,r2:r7 -> defs=r0 uses=r7,r7" CROSSING), "sorted or");
    expect_consistent(
        judge("str r1, sp", "uses=r1,sp untracked=sp; uses=r1:r2 -> uses=r2,sp; uses=r1:lr -> uses=sp,lr"));
    expect_one_finding(judge(ADD, SPREAD "defs=r4 uses=r9,r8" CROSSING), RA_RULE_OP_CHANGED, "r1");
    expect_one_finding(judge("sub r2, r1", "uses=r2,r1; uses=r2:r9,r1:r8 -> uses=r8,r9"), RA_RULE_OP_CHANGED, "r2");
    expect_one_finding(judge("sub a, b", "uses=a,b; uses=a:x,b:y -> uses=y,x"), RA_RULE_OP_CHANGED, "a");
}

static uint32_t roll(uint64_t *seed, uint32_t sides) {
    *seed = *seed * 2862933555777941757U + 3037000493U;
    return (uint32_t)(*seed >> 35) % sides;
}

enum { FIELDS = 3, REGISTERS = 6, USED = 1, DEFINED = 2, MODIFIED = 3 };

struct model {
    uint32_t regs[FIELDS], claimed[FIELDS], real[FIELDS]; /* a real role of 0 is never renamed */
};

static void put_list(struct ra_text *text, const char *key, const struct model *op, uint32_t role,
                     const uint32_t *regs) {
    ra_text_put(text, key);
    for (uint32_t i = 0; i < FIELDS; i++)
        if ((op->claimed[i] & role) == role)
            ra_text_printf(text, "%sr%u", text->at[text->length - 1] == '=' ? "" : ",", regs[i]);
}

static void put_random_call(struct ra_text *text, const struct model *op, uint64_t *seed) {
    uint32_t maps[MODIFIED][REGISTERS], result[FIELDS];
    for (uint32_t r = 0; r < REGISTERS; r++) {
        maps[0][r] = r;
        maps[USED][r] = roll(seed, REGISTERS * 2);
        maps[DEFINED][r] = roll(seed, 2) ? maps[USED][r] : roll(seed, REGISTERS * 2);
    }
    for (uint32_t role = USED; role <= DEFINED; role++)
        for (uint32_t r = 0; r < REGISTERS; r++)
            ra_text_printf(text, "%sr%u:r%u", r ? "," : (role == USED ? "; uses=" : " defs="), r, maps[role][r]);
    ra_text_put(text, " ->");
    for (uint32_t i = 0; i < FIELDS; i++) {
        if (op->real[i] == MODIFIED && maps[USED][op->regs[i]] != maps[DEFINED][op->regs[i]])
            ra_text_put(text, " declined");
        result[i] = maps[op->real[i] == MODIFIED ? USED : op->real[i]][op->regs[i]];
    }
    put_list(text, " defs=", op, DEFINED, result);
    put_list(text, " uses=", op, USED, result);
}

/* Whatever the calls, sound tables are never faulted and drifted ones never pass. */
Test(recorded, any_calls_are_judged_soundly) {
    uint64_t seed = 1;
    uint32_t verdicts[2][RA_INCOMPLETE + 1] = {};
    for (uint32_t round = 0; round < 20000; round++) {
        struct model op;
        bool drifted = round % 2;
        for (uint32_t i = 0; i < FIELDS; i++) {
            op.regs[i] = drifted ? i : roll(&seed, REGISTERS);
            op.claimed[i] = op.real[i] = 1 + roll(&seed, MODIFIED);
        }
        uint32_t victim = roll(&seed, FIELDS);
        op.real[victim] = (op.real[victim] + (drifted ? 1 + roll(&seed, MODIFIED) : 0)) % (MODIFIED + 1);
        struct ra_text lines = {};
        put_list(&lines, "defs=", &op, DEFINED, op.regs);
        put_list(&lines, " uses=", &op, USED, op.regs);
        put_list(&lines, " rmw=", &op, MODIFIED, op.regs);
        for (uint32_t calls = 1 + roll(&seed, MAX_CALLS - 1); calls; calls--)
            put_random_call(&lines, &op, &seed);
        char text[32];
        snprintf(text, sizeof text, "op r%u, r%u, r%u", op.regs[0], op.regs[1], op.regs[2]);
        struct ra_report *report = judge(text, lines.at);
        enum ra_verdict verdict = ra_report_verdict(report);
        if (verdict == (drifted ? RA_CONSISTENT : RA_FAULTY))
            cr_assert_fail("%s // %s: %s", text, lines.at, first_complaint(report));
        verdicts[drifted][verdict]++;
        ra_report_free(report);
        ra_text_free(&lines);
    }
    cr_expect(verdicts[false][RA_CONSISTENT] > 1000 && verdicts[true][RA_FAULTY] > 1000);
}
