/* Judges recorded calls by the habits that they rule out (see habits.h), so any call at all can be judged.
 *
 * A dump declares no constraints and no lists, so two things are in doubt and are never held against the backend: a
 * decline of maps that bring registers together, and a sorted result where the op's text may hold a list or the backend
 * may print sorted sets. */
#include "oracle/sentinel/records.h"

#include "oracle/sentinel/fault.h"
#include "oracle/sentinel/words.h"

#include <string.h>

enum part { DEFS, USES, CLOBBERS, PARTS };

/* One register of the claims. A read-modify-write field has an entry among the defs and another among the uses. */
struct entry {
    uint32_t reg;
    uint16_t flags;
    uint8_t habits;
    bool read;      /* it is among the uses */
    bool optional;  /* it may be renamed or stay: an untracked register, or a clobber that the op does not name */
    bool listable;  /* it may be a member of a list */
    bool displaced; /* it is in no list, and some call put it where sorting would, and so would a swap */
    bool placed;    /* some call put it in its own place, on a register of its own */
    bool blamed;
    const struct ra_recorded_call *witness; /* the first call to rule out the habit that the claims imply */
    uint32_t own, crossed;                  /* in the call being judged, where its own map and the other send it */
};

struct trial {
    const struct ra_recorded_op *op;
    struct ra_report *report;
    const char *text;
    bool faulty, stopped;
    bool keeps_field_order;    /* some list of the op's is not sorted */
    uint32_t start[PARTS + 1]; /* of each part, in `entries` */
    struct entry entries[PARTS * RA_MAX_FIELDS];
};

static struct ra_name_list part_of(const struct ra_recorded_effect *effect, enum part part) {
    if (part == DEFS)
        return effect->defs;
    return part == USES ? effect->uses : effect->clobbers;
}

static bool contains(struct ra_name_list list, uint32_t reg) {
    for (uint32_t i = 0; i < list.count; i++)
        if (list.at[i] == reg)
            return true;
    return false;
}

static uint32_t renamed(struct ra_recorded_map map, uint32_t reg) {
    for (uint32_t i = 0; i < map.count; i++)
        if (map.at[i].from == reg)
            return map.at[i].to;
    return reg;
}

static const char *name_of(const struct trial *trial, uint32_t reg) {
    return ra_names_text(trial->op->names, reg);
}

static bool is_named(const struct trial *trial, uint32_t reg) {
    return ra_text_names(trial->text, name_of(trial, reg));
}

static void aim(struct trial *trial, const struct ra_recorded_call *call) {
    for (uint32_t i = 0; i < trial->start[PARTS]; i++) {
        struct entry *entry = &trial->entries[i];
        entry->own = renamed(entry->read ? call->uses : call->defs, entry->reg);
        entry->crossed = renamed(entry->read ? call->defs : call->uses, entry->reg);
    }
}

static uint32_t expected_of(const struct entry *entry) {
    return entry->flags & RA_IMPLICIT ? entry->reg : entry->own;
}

static bool is_disputed(const struct entry *entry) {
    return entry->own != entry->crossed;
}

static void list_entries(struct trial *trial) {
    static const unsigned roles[PARTS] = {RA_DEF, RA_USE, RA_CLOBBER};
    const struct ra_recorded_op *op = trial->op;
    uint32_t count = 0;
    for (enum part part = 0; part < PARTS; part++) {
        struct ra_name_list list = part_of(&op->effect, part);
        trial->start[part] = count;
        for (uint32_t i = 0; i < list.count; i++) {
            uint32_t reg = list.at[i];
            bool first = !contains((struct ra_name_list){list.at, i}, reg);
            unsigned flags = roles[part] | (first && contains(op->rmw, reg) ? RA_RMW : 0U) |
                             (contains(op->implicit, reg) ? RA_IMPLICIT : 0U);
            trial->entries[count++] = (struct entry){
                .reg = reg,
                .flags = (uint16_t)flags,
                .habits = RA_ANY_HABIT,
                .read = part == USES,
                .optional = contains(op->untracked, reg) || (flags == RA_CLOBBER && !is_named(trial, reg)),
                .listable = !ra_text_names_alone(trial->text, name_of(trial, reg))};
        }
    }
    trial->start[PARTS] = count;
}

static void print_list(const struct trial *trial, const char *key, struct ra_name_list list, struct ra_text *text) {
    for (uint32_t i = 0; i < list.count; i++)
        ra_text_printf(text, "%s%s%s%s", !i && text->length ? " " : "", i ? "" : key, i ? "," : "=",
                       name_of(trial, list.at[i]));
}

static void print_effect(const struct trial *trial, const struct ra_recorded_effect *effect, struct ra_text *text) {
    static const char *const keys[PARTS] = {"defs", "uses", "clobbers"};
    for (enum part part = 0; part < PARTS; part++)
        print_list(trial, keys[part], part_of(effect, part), text);
    ra_text_put(text, text->length ? "" : "no registers");
}

static void print_map(const struct trial *trial, const char *key, struct ra_recorded_map map, struct ra_text *text) {
    ra_text_put(text, key);
    for (uint32_t i = 0; i < map.count; i++)
        ra_text_printf(text, "%s%s:%s", i ? "," : "", name_of(trial, map.at[i].from), name_of(trial, map.at[i].to));
}

static void blame(struct trial *trial, const struct ra_recorded_call *call, struct ra_fault fault) {
    struct ra_text effect = {}, maps = {}, result = {};
    print_effect(trial, &trial->op->effect, &effect);
    print_list(trial, "rmw", trial->op->rmw, &effect);
    print_list(trial, "early", trial->op->early, &effect);
    print_map(trial, "defs=", call->defs, &maps);
    print_map(trial, " uses=", call->uses, &maps);
    if (!call->declined)
        print_effect(trial, &call->result, &result);
    fault.effect = ra_text_string(&effect);
    fault.maps = maps.at;
    fault.result = result.at;
    fault.call_line = call->line;
    ra_report_fault(trial->report, &trial->op->site, &fault);
    trial->report->failed |= effect.failed || maps.failed || result.failed;
    ra_text_free(&effect);
    ra_text_free(&maps);
    ra_text_free(&result);
    trial->faulty = true;
    trial->stopped |= !ra_symptom_is_local(fault.symptom);
}

static void blame_entry(struct trial *trial, const struct ra_recorded_call *call, enum ra_symptom symptom,
                        uint32_t index) {
    const struct entry *entry = &trial->entries[index];
    if (entry->blamed)
        return;
    blame(trial, call,
          (struct ra_fault){
              .symptom = symptom, .reg = name_of(trial, entry->reg), .field = index + 1, .flags = entry->flags});
    for (uint32_t i = 0; i < trial->start[PARTS]; i++)
        trial->entries[i].blamed |= trial->entries[i].reg == entry->reg;
}

static void learn(struct entry *entry, const struct ra_recorded_call *call, uint32_t result) {
    unsigned habit = ra_habit_of(entry->flags);
    unsigned fitting = entry->read ? ra_habits_fitting(entry->reg, entry->own, entry->crossed, result)
                                   : ra_habits_fitting(entry->reg, entry->crossed, entry->own, result);
    if (entry->optional && (fitting & (habit | RA_STAYS)))
        return;
    entry->habits &= (uint8_t)fitting;
    if (!entry->witness && !(fitting & habit))
        entry->witness = call;
}

/* The first entry of the part whose new register the result lacks, or RA_NONE. */
static uint32_t first_lost(const struct trial *trial, const struct ra_recorded_call *call, enum part part) {
    struct ra_name_list result = part_of(&call->result, part);
    for (uint32_t i = trial->start[part]; i < trial->start[part + 1]; i++)
        if (!contains(result, expected_of(&trial->entries[i])) && !trial->entries[i].optional)
            return i;
    return RA_NONE;
}

/* The first register of the result's part that no entry accounts for, or RA_NONE. */
static uint32_t first_gained(const struct trial *trial, const struct ra_recorded_call *call, enum part part) {
    struct ra_name_list result = part_of(&call->result, part);
    for (uint32_t r = 0; r < result.count; r++) {
        bool accounted = contains(trial->op->untracked, result.at[r]);
        for (uint32_t i = trial->start[part]; i < trial->start[part + 1] && !accounted; i++)
            accounted = result.at[r] == expected_of(&trial->entries[i]) ||
                        (result.at[r] == trial->entries[i].reg && trial->entries[i].optional);
        if (!accounted)
            return result.at[r];
    }
    return RA_NONE;
}

static bool is_unsorted(const struct trial *trial, const struct ra_recorded_effect *effect) {
    for (enum part part = 0; part < PARTS; part++) {
        struct ra_name_list list = part_of(effect, part);
        for (uint32_t i = 1; i < list.count; i++)
            if (ra_names_fall(name_of(trial, list.at[i - 1]), name_of(trial, list.at[i])))
                return true;
    }
    return false;
}

static bool shows_field_order(const struct trial *trial) {
    bool shows = is_unsorted(trial, &trial->op->effect);
    for (uint32_t c = 0; c < trial->op->call_count && !shows; c++)
        shows = !trial->op->calls[c].declined && is_unsorted(trial, &trial->op->calls[c].result);
    return shows;
}

/* Whether the entries that came out in the wrong place could be a list, or a set, that keeps itself sorted. Sorting
 * cannot explain it if they did not move, nor if they came out in falling order. */
static bool may_be_sorted(const struct trial *trial, const struct ra_recorded_call *call, enum part part) {
    const uint32_t *result = part_of(&call->result, part).at;
    const char *displaced = nullptr;
    bool moved = false;
    for (uint32_t i = trial->start[part]; i < trial->start[part + 1]; i++, result++) {
        const struct entry *entry = &trial->entries[i];
        moved |= expected_of(entry) != entry->reg;
        if (*result == expected_of(entry))
            continue;
        const char *name = name_of(trial, *result);
        if (!entry->listable &&
            (trial->keeps_field_order || (displaced && !entry->optional && ra_words_fall(displaced, name))))
            return false;
        if (displaced && ra_names_fall(displaced, name))
            return false;
        displaced = name;
    }
    return moved || !displaced;
}

/* A table that lists a register once for several fields has fewer entries in some results than in others. */
static void judge_reshaped(struct trial *trial, const struct ra_recorded_call *call, enum part part) {
    uint32_t lost = first_lost(trial, call, part), gained = first_gained(trial, call, part);
    struct ra_name_list result = part_of(&call->result, part);
    if (lost != RA_NONE) {
        struct entry *entry = &trial->entries[lost];
        if (gained == entry->crossed || gained == entry->reg)
            learn(entry, call, gained);
        else if (result.count < trial->start[part + 1] - trial->start[part] && contains(result, entry->crossed))
            learn(entry, call, entry->crossed);
        else if (contains(part == USES ? call->result.defs : call->result.uses, expected_of(entry)))
            blame_entry(trial, call, RA_ROLE_CHANGED_LATER, lost);
        else
            blame_entry(trial, call, gained == RA_NONE ? RA_DROPPED_LATER : RA_REPLACED, lost);
        return;
    }
    struct ra_recorded_map map = part == USES ? call->uses : call->defs;
    for (uint32_t i = 0; i < map.count; i++) {
        if (map.at[i].to == gained) {
            blame(trial, call,
                  (struct ra_fault){.symptom = part == USES ? RA_RENAMED_AS_USE : RA_RENAMED_AS_DEF,
                                    .reg = name_of(trial, map.at[i].from)});
            trial->stopped = true;
            return;
        }
    }
    blame(trial, call, (struct ra_fault){.symptom = RA_ADDED_LATER, .reg = name_of(trial, gained)});
}

/* Whether no entry of the part on another register is bound for the same one. */
static bool is_alone(const struct trial *trial, enum part part, const struct entry *entry) {
    for (uint32_t i = trial->start[part]; i < trial->start[part + 1]; i++)
        if (trial->entries[i].reg != entry->reg && expected_of(&trial->entries[i]) == expected_of(entry))
            return false;
    return true;
}

/* Where a result is right as a set, an entry is known to have arrived only if no other was bound for its register. */
static void learn_from_set(struct trial *trial, const struct ra_recorded_call *call, enum part part) {
    struct ra_name_list result = part_of(&call->result, part);
    for (uint32_t i = trial->start[part]; i < trial->start[part + 1]; i++) {
        struct entry *entry = &trial->entries[i];
        uint32_t expected = expected_of(entry);
        if (is_alone(trial, part, entry) ||
            (!contains(result, entry->reg) && (entry->crossed == expected || !contains(result, entry->crossed))))
            learn(entry, call, expected);
    }
}

static void judge_part(struct trial *trial, const struct ra_recorded_call *call, enum part part) {
    struct ra_name_list result = part_of(&call->result, part);
    bool paired = result.count == trial->start[part + 1] - trial->start[part];
    bool same_set = first_lost(trial, call, part) == RA_NONE && first_gained(trial, call, part) == RA_NONE;
    bool in_place = paired;
    for (uint32_t r = 0; r < result.count && in_place; r++) {
        const struct entry *entry = &trial->entries[trial->start[part] + r];
        in_place = result.at[r] == expected_of(entry) || entry->optional;
    }
    bool as_set = !in_place && same_set && (!paired || may_be_sorted(trial, call, part));
    for (uint32_t r = 0; r < result.count && paired; r++) {
        struct entry *entry = &trial->entries[trial->start[part] + r];
        entry->displaced |= as_set && !entry->listable && result.at[r] != expected_of(entry);
        entry->placed |= in_place && expected_of(entry) != entry->reg && is_alone(trial, part, entry);
    }
    if (as_set)
        learn_from_set(trial, call, part);
    else if (paired)
        for (uint32_t r = 0; r < result.count; r++)
            learn(&trial->entries[trial->start[part] + r], call, result.at[r]);
    else if (part != CLOBBERS || result.count) /* a record may leave its clobbers out */
        judge_reshaped(trial, call, part);
}

/* The first read-modify-write entry from `from` on whose register the maps disagree, or RA_NONE. */
static uint32_t next_conflict(const struct trial *trial, uint32_t from) {
    for (uint32_t i = from; i < trial->start[PARTS]; i++)
        if (ra_habit_of(trial->entries[i].flags) == RA_FOLLOWS_BOTH && is_disputed(&trial->entries[i]))
            return i;
    return RA_NONE;
}

/* Whether a constraint that the dump cannot state may lie behind a decline. `except` is a register to leave out. */
static bool may_be_illegal(const struct trial *trial, uint32_t except) {
    const struct entry *end = trial->entries + trial->start[PARTS];
    for (const struct entry *a = trial->entries; a < end; a++) {
        if (a->reg == except)
            continue;
        if (a->own != a->reg && ((a->flags & RA_IMPLICIT) || a->optional || contains(trial->op->untracked, a->own)))
            return true;
        for (const struct entry *b = trial->entries; b < a; b++)
            if (a->own == b->own && a->reg != b->reg && b->reg != except &&
                (((a->flags | b->flags) & RA_WRITES) || (a->listable && b->listable)))
                return true;
    }
    return false;
}

/* The entry to name for a decline: the first that may secretly be read-modify-write, or else the first that moves. */
static uint32_t suspect_of(const struct trial *trial) {
    uint32_t moved = RA_NONE;
    for (uint32_t i = 0; i < trial->start[PARTS]; i++) {
        const struct entry *entry = &trial->entries[i];
        if (is_disputed(entry) && (entry->habits & RA_FOLLOWS_BOTH))
            return i;
        if (moved == RA_NONE && (entry->own != entry->reg || entry->crossed != entry->reg))
            moved = i;
    }
    return moved;
}

static bool ever_moved(const struct entry *entry) {
    return !(entry->habits & RA_STAYS);
}

static void blame_decline(struct trial *trial, const struct ra_recorded_call *call) {
    uint32_t suspect = suspect_of(trial);
    if (suspect == RA_NONE) {
        blame(trial, call, (struct ra_fault){.symptom = RA_DECLINED});
        return;
    }
    const struct entry *entry = &trial->entries[suspect];
    bool as_rmw = ever_moved(entry) && is_disputed(entry) && (entry->habits & RA_FOLLOWS_BOTH);
    blame_entry(trial, call, as_rmw ? RA_DECLINED_AS_RMW : RA_DECLINED, suspect);
}

/* A decline vouches for a read-modify-write field only if nothing else can explain it. */
static void judge_decline(struct trial *trial, const struct ra_recorded_call *call) {
    aim(trial, call);
    uint32_t conflict = next_conflict(trial, 0);
    uint32_t reg = conflict == RA_NONE ? RA_NONE : trial->entries[conflict].reg;
    if (may_be_illegal(trial, reg))
        return;
    if (conflict == RA_NONE)
        blame_decline(trial, call);
    for (uint32_t i = conflict; i != RA_NONE; i = next_conflict(trial, i + 1))
        if (trial->entries[i].reg != reg)
            return;
    for (uint32_t i = conflict; i != RA_NONE; i = next_conflict(trial, i + 1))
        trial->entries[i].habits &= RA_FOLLOWS_BOTH | RA_STAYS;
}

/* Whether the text spells each register but `except` as the claims do. If not, it is a mere label. */
static bool text_is_faithful(const struct trial *trial, uint32_t except) {
    uint32_t others = 0;
    for (uint32_t i = 0; i < trial->start[PARTS]; i++) {
        const struct entry *entry = &trial->entries[i];
        if (entry->reg == except || (entry->flags & RA_IMPLICIT) || entry->optional)
            continue;
        if (!is_named(trial, entry->reg))
            return false;
        others++;
    }
    return others || except == RA_NONE;
}

static void blame_refuted(struct trial *trial) {
    for (uint32_t i = 0; i < trial->start[PARTS] && !trial->stopped; i++) {
        const struct entry *entry = &trial->entries[i];
        if (!entry->witness)
            continue;
        bool absent = entry->habits && !is_named(trial, entry->reg) && text_is_faithful(trial, entry->reg);
        enum ra_symptom symptom = ra_symptom_of(entry->flags, entry->habits, absent);
        bool accepted = ra_habit_of(entry->flags) == RA_FOLLOWS_BOTH &&
                        renamed(entry->witness->uses, entry->reg) != renamed(entry->witness->defs, entry->reg);
        blame_entry(trial, entry->witness, accepted && symptom == RA_REPLACED ? RA_ACCEPTED : symptom, i);
    }
}

static bool is_claimed(const struct trial *trial, uint32_t reg) {
    for (uint32_t i = 0; i < trial->start[PARTS]; i++)
        if (trial->entries[i].reg == reg)
            return true;
    return contains(trial->op->untracked, reg);
}

/* A word that a map renames is a register. If the op's text has it and the claims do not, reg_effect missed it. */
static void seek_in_text(struct trial *trial, const struct ra_recorded_call *call, struct ra_recorded_map map) {
    for (uint32_t i = 0; i < map.count && !trial->stopped; i++) {
        uint32_t reg = map.at[i].from;
        if (!is_claimed(trial, reg) && is_named(trial, reg) && text_is_faithful(trial, RA_NONE))
            blame(trial, call, (struct ra_fault){.symptom = RA_IGNORED_BY_BOTH, .reg = name_of(trial, reg)});
    }
}

static bool conclude(const struct trial *trial) {
    const struct ra_recorded_op *op = trial->op;
    if (!op->call_count) {
        ra_report_add_unchecked(trial->report, RA_ORACLE_SENTINEL, &op->site, "it has no .rewrite record");
        return false;
    }
    for (uint32_t i = 0; i < trial->start[PARTS] && !trial->faulty; i++) {
        const struct entry *entry = &trial->entries[i];
        bool is_proved = ra_habits_prove(entry->flags, entry->habits, contains(op->rmw, entry->reg));
        if ((entry->flags & RA_IMPLICIT) || entry->optional || (is_proved && (entry->placed || !entry->displaced)))
            continue;
        const char *lack = "no accepted call has the two maps disagree on";
        if (is_proved)
            lack = "its results are sorted or its fields swapped, and no call with rising targets tells which for";
        else if (!ever_moved(entry))
            lack = "no accepted call moves";
        else if (ra_is_rmw(entry->flags))
            lack = "no declined call has the two maps disagree only on";
        ra_report_add_unchecked(trial->report, RA_ORACLE_SENTINEL, &op->site, "%s %s, a %s", lack,
                                name_of(trial, entry->reg), ra_role_name(entry->flags));
        return false;
    }
    ra_report_add_subject(trial->report, RA_ORACLE_SENTINEL, trial->text);
    return true;
}

static void judge_calls(struct trial *trial) {
    const struct ra_recorded_call *calls = trial->op->calls;
    uint32_t count = trial->op->call_count;
    for (uint32_t c = 0; c < count; c++) {
        aim(trial, &calls[c]);
        for (enum part part = 0; part < PARTS && !calls[c].declined && !trial->stopped; part++)
            judge_part(trial, &calls[c], part);
    }
    blame_refuted(trial);
    for (uint32_t c = 0; c < count; c++) {
        seek_in_text(trial, &calls[c], calls[c].uses);
        seek_in_text(trial, &calls[c], calls[c].defs);
    }
    for (uint32_t c = 0; c < count && !trial->faulty; c++)
        if (calls[c].declined)
            judge_decline(trial, &calls[c]);
}

enum ra_status ra_sentinel_records(const struct ra_recorded_op *op, struct ra_report *report, bool *checked) {
    struct trial trial;
    trial.op = op;
    trial.report = report;
    trial.text = op->site.op ? op->site.op : "";
    trial.faulty = trial.stopped = false;
    trial.keeps_field_order = shows_field_order(&trial);
    list_entries(&trial);
    judge_calls(&trial);
    *checked = conclude(&trial);
    report->ran[RA_ORACLE_SENTINEL] = true;
    return ra_report_status(report);
}
