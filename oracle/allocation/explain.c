/* Words a misread as a finding: the read, the value that it wanted, what it got, who put that there, and on what path.
 */
#include "oracle/allocation/prover.h"

#include <inttypes.h>

enum { WRITES_KEPT = 8, COPIES_SHOWN = 3, PATH_ENDS_SHOWN = 6, OTHER_READS_SHOWN = 3 };

struct story {
    struct ra_prover *prover;
    struct ra_wording *wording;
    const struct ra_misread *misread;
    struct ra_refutation why;
    struct ra_cursor read;
    struct ra_place place;
    const char *place_words;
    /* How the byte that was read got there, latest first: copies, then `origin`. */
    struct ra_write copies[WRITES_KEPT];
    uint32_t copy_count;
    struct ra_write origin;
    bool is_traced;
    const struct ra_write *overwrite; /* the one that destroyed the wanted value, if any did */
};

static const struct ra_function *after_of(const struct story *story) {
    return story->prover->route.function[RA_AFTER];
}

static const struct ra_value *wanted_of(const struct story *story) {
    return &story->prover->values.values.at[story->why.wanted];
}

/* The term that defines an atom on one side, or NULL. */
static const struct ra_term *defining_term(const struct ra_prover *prover, const struct ra_value *value,
                                           enum ra_side side) {
    if (value->kind == RA_VALUE_RESULT)
        return &prover->values.terms.at[prover->numbered[side].term_of_step.at[value->source]];
    return value->kind == RA_VALUE_PURE && side == RA_BEFORE ? &prover->values.terms.at[value->source] : nullptr;
}

static const char *root_words(const struct ra_vocabulary *vocabulary, uint32_t root) {
    return ra_name_text(vocabulary, vocabulary->registers.at[vocabulary->roots.at[root]].name);
}

static int64_t constant_of(const struct ra_value *value) {
    return (int64_t)((uint64_t)value->part << 32 | value->source);
}

static const char *result_words(const struct story *story, enum ra_side side, uint32_t op, uint32_t def) {
    const struct ra_function *function = story->prover->route.function[side];
    const char *text = ra_op_site(story->wording, side, op).op;
    if (function->ops.at[op].inputs - function->ops.at[op].defs == 1)
        return ra_words(story->wording, "the result of '%s'", text);
    return ra_words(story->wording, "the result in %s of '%s'",
                    ra_operand_words(story->wording, side, &function->operands.at[def]), text);
}

static const char *wanted_words(const struct story *story) {
    const struct ra_value *wanted = wanted_of(story);
    const struct ra_vocabulary *vocabulary = after_of(story)->vocabulary;
    const struct ra_term *term = defining_term(story->prover, wanted, RA_BEFORE);
    if (term)
        return result_words(story, RA_BEFORE, term->op,
                            story->prover->route.function[RA_BEFORE]->ops.at[term->op].defs + wanted->part);
    if (wanted->kind == RA_VALUE_ENTRY)
        return ra_words(story->wording, "what %s held at entry", root_words(vocabulary, wanted->source));
    if (wanted->kind == RA_VALUE_SYMBOL)
        return ra_words(story->wording, "@%s", ra_name_text(vocabulary, wanted->source));
    return ra_words(story->wording, "the constant %" PRId64, constant_of(wanted));
}

static const char *copied_words(const struct story *story, const struct ra_operand *source, const char *op) {
    if (source->kind == RA_OPERAND_USE)
        return ra_words(story->wording, "garbage, as '%s' copies too few bytes", op);
    if (source->kind == RA_OPERAND_UNDEF)
        return ra_words(story->wording, "garbage from '%s'", op);
    return ra_words(story->wording, "the constant %s", ra_operand_words(story->wording, RA_AFTER, source));
}

static const char *held_words(const struct story *story) {
    const struct ra_write *origin = &story->origin;
    const struct ra_vocabulary *vocabulary = after_of(story)->vocabulary;
    struct ra_wording *wording = story->wording;
    const char *op = ra_op_site(wording, RA_AFTER, origin->op).op;
    struct ra_cursor unused;
    const struct ra_operand *source = ra_copied_operand(&story->prover->tracer, origin, &unused);
    switch (origin->kind) {
    case RA_WRITE_DEF:
        return source ? copied_words(story, source, op) : result_words(story, RA_AFTER, origin->op, origin->operand);
    case RA_WRITE_REST:
        return ra_words(wording, "what '%s' leaves beside its result", op);
    case RA_WRITE_CLOBBER:
        return ra_words(wording, "garbage left by '%s'", op);
    case RA_WRITE_EDGE:
        return ra_words(wording, "garbage left on an edge from '%s'", op);
    case RA_WRITE_NONE:
        if (origin->byte.storage < vocabulary->roots.count)
            return ra_words(wording, "what %s held at entry", root_words(vocabulary, origin->byte.storage));
        return story->copy_count ? "a copy of a place that was never written" : "nothing, as it was never written";
    default:
        return "another value";
    }
}

static bool writes_wanted_value(const struct story *story, const struct ra_write *origin) {
    const struct ra_prover *prover = story->prover;
    const struct ra_value *wanted = wanted_of(story);
    if (origin->kind == RA_WRITE_NONE)
        return wanted->kind == RA_VALUE_ENTRY && wanted->source == origin->byte.storage;
    if (origin->kind != RA_WRITE_DEF)
        return origin->kind == RA_WRITE_REST && story->why.wanted == RA_ZERO;
    const struct ra_op *op = &after_of(story)->ops.at[origin->op];
    if (op->kind == RA_OP_COPY) {
        const struct ra_operand *source = &after_of(story)->operands.at[op->inputs + origin->operand - op->defs];
        return wanted->kind == RA_VALUE_CONSTANT && source->kind == RA_OPERAND_IMMEDIATE &&
               source->immediate == constant_of(wanted);
    }
    if (origin->operand - op->defs != wanted->part)
        return false;
    if (wanted->kind == RA_VALUE_RESULT)
        return prover->route.steps.at[wanted->source].op[RA_AFTER] == origin->op;
    return wanted->kind == RA_VALUE_PURE && op->kind == RA_OP_PURE &&
           ra_compare_ops(&prover->route, (struct ra_step){{prover->values.terms.at[wanted->source].op, origin->op}}) ==
               RA_SAME_OP;
}

static bool destroys_wanted_value(const struct story *story, const struct ra_write *write) {
    if (write->op == RA_NONE)
        return false;
    struct ra_write earlier = ra_last_write(&story->prover->tracer, write->at, write->byte);
    while (ra_follow_copy(&story->prover->tracer, &earlier))
        continue;
    return writes_wanted_value(story, &earlier);
}

static void trace(struct story *story) {
    struct ra_tracer *tracer = &story->prover->tracer;
    const struct ra_operand *operand = ra_misread_operand(story->prover, story->misread, RA_AFTER);
    struct ra_byte byte;
    story->is_traced = (!operand || operand->kind == RA_OPERAND_USE) &&
                       ra_byte_of(after_of(story), story->place, story->why.byte, &byte);
    if (!story->is_traced)
        return;
    story->origin = ra_last_write(tracer, story->read, byte);
    for (struct ra_write write = story->origin; ra_follow_copy(tracer, &story->origin); write = story->origin)
        if (story->copy_count < WRITES_KEPT)
            story->copies[story->copy_count++] = write;
    for (uint32_t i = 0; i <= story->copy_count && !story->overwrite; i++) {
        const struct ra_write *write = i < story->copy_count ? &story->copies[i] : &story->origin;
        if (destroys_wanted_value(story, write))
            story->overwrite = write;
    }
}

static struct story begin_story(struct ra_prover *prover, const struct ra_misread *misread) {
    const struct ra_term *term = &prover->values.terms.at[misread->pair.term[RA_AFTER]];
    const struct ra_op *op = ra_term_op(prover, RA_AFTER, misread->pair.term[RA_AFTER]);
    const struct ra_operand *operand = ra_misread_operand(prover, misread, RA_AFTER);
    struct story story = {.prover = prover,
                          .wording = &prover->wording,
                          .misread = misread,
                          .why = prover->equality.refutations.at[misread->refutation],
                          .read = {.node = term->node, .op = term->op, .refutation = misread->refutation}};
    story.place = operand ? operand->place : prover->preserved.at[misread->input - (op->clobbers - op->inputs)];
    story.place_words = operand ? ra_operand_words(story.wording, RA_AFTER, operand)
                                : ra_place_words(story.wording, RA_AFTER, story.place);
    return story;
}

static const char *headline(const struct story *story, const char *op) {
    struct ra_wording *wording = story->wording;
    const struct ra_operand *was = ra_misread_operand(story->prover, story->misread, RA_BEFORE);
    const char *value = was ? ra_operand_words(wording, RA_BEFORE, was) : nullptr;
    if (!story->is_traced)
        return ra_words(wording, "'%s' reads %s, which leaves out byte %u of %s", op, story->place_words,
                        story->why.byte, value);
    const char *part = story->why.byte ? ra_words(wording, "byte %u of it", story->why.byte) : "it";
    const char *order = "";
    if (story->why.inputs_differ)
        order = ", which had other inputs";
    else if (writes_wanted_value(story, &story->origin))
        order = ", from another part or execution of it";
    if (!was)
        return ra_words(wording, "'%s' returns without restoring the callee-saved %s: %s holds %s%s", op,
                        story->place_words, part, held_words(story), order);
    if (value == story->place_words)
        return ra_words(wording, "'%s' reads the wrong value from %s: %s holds %s%s", op, value, part,
                        held_words(story), order);
    return ra_words(wording, "'%s' reads %s for %s, but %s holds %s%s", op, story->place_words, value, part,
                    held_words(story), order);
}

static void note_wanted(const struct story *story) {
    const struct ra_value *wanted = wanted_of(story);
    const struct ra_term *before = defining_term(story->prover, wanted, RA_BEFORE);
    const struct ra_term *after = defining_term(story->prover, wanted, RA_AFTER);
    if (before)
        ra_note_op(story->wording, RA_BEFORE, before->op, "the wanted value is defined here");
    else
        ra_report_note(story->wording->report, nullptr, 0, "the wanted value is %s", wanted_words(story));
    if (after)
        ra_note_op(story->wording, RA_AFTER, after->op, "and after allocation here");
}

static void note_write(const struct story *story, const struct ra_write *write, const char *verb) {
    const char *place = ra_operand_words(story->wording, RA_AFTER, &after_of(story)->operands.at[write->operand]);
    const char *lead = write == story->overwrite
                           ? ra_words(story->wording, "%s holds it until it is overwritten here", place)
                           : ra_words(story->wording, "%s is %s here", place, verb);
    ra_note_op(story->wording, RA_AFTER, write->op, lead);
}

static void note_writes(const struct story *story) {
    if (story->origin.op != RA_NONE)
        note_write(story, &story->origin, story->copy_count ? "written" : "last written");
    for (uint32_t i = story->copy_count; i-- > 0;)
        if (i < COPIES_SHOWN || &story->copies[i] == story->overwrite)
            note_write(story, &story->copies[i], i ? "written" : "last written");
}

/* The blocks from the definition of the wanted value to the read. A long path loses its middle. */
static void note_path(const struct story *story) {
    struct ra_prover *prover = story->prover;
    const struct ra_term *definition = defining_term(prover, wanted_of(story), RA_BEFORE);
    uint32_t near_read[PATH_ENDS_SHOWN];
    uint32_t near_start[PATH_ENDS_SHOWN];
    uint32_t length = 0;
    uint32_t previous = RA_NONE;
    struct ra_cursor cursor = story->read;
    do {
        uint32_t block = prover->route.nodes.at[cursor.node].side[RA_AFTER].block;
        bool starts_block =
            cursor.node && prover->route.nodes.at[cursor.node].side[RA_AFTER].edge == RA_NONE &&
            prover->route.nodes.at[cursor.node].side[RA_AFTER].first_op == after_of(story)->blocks.at[block].first_op;
        if (cursor.node && block != previous) {
            (length < PATH_ENDS_SHOWN ? near_read : near_start)[length % PATH_ENDS_SHOWN] = block;
            length++;
        }
        previous = starts_block ? RA_NONE : block;
        uint32_t reader = prover->values.terms.at[story->misread->pair.term[RA_BEFORE]].op;
        if (definition && definition->node == cursor.node && (cursor.hops || definition->op < reader))
            break;
    } while (ra_cursor_hop(&prover->tracer, &cursor));

    const char *path = "";
    for (uint32_t i = 0; i < length; i++) {
        if (i == PATH_ENDS_SHOWN && length > 2 * PATH_ENDS_SHOWN) {
            path = ra_words(story->wording, "... -> %s", path);
            i = length - PATH_ENDS_SHOWN;
        }
        uint32_t block = (i < PATH_ENDS_SHOWN ? near_read : near_start)[i % PATH_ENDS_SHOWN];
        path =
            ra_words(story->wording, "%s%s%s", ra_block_words(story->wording, RA_AFTER, block), i ? " -> " : "", path);
    }
    ra_report_note(story->wording->report, nullptr, 0, "on the path %s%s",
                   ra_may_go_on(&prover->tracer.effort) ? "" : "... -> ", path);
}

static const struct ra_misread *next_alike(const struct ra_prover *prover, const struct ra_misread *misread) {
    return misread->next_alike == RA_NONE ? nullptr : &prover->blame.misreads.at[misread->next_alike];
}

static void note_reads(struct ra_prover *prover, const struct ra_misread *misread, uint32_t count) {
    for (uint32_t shown = 0; misread && shown < OTHER_READS_SHOWN; shown++, misread = next_alike(prover, misread)) {
        struct story story = begin_story(prover, misread);
        ra_note_op(story.wording, RA_AFTER, story.read.op,
                   ra_words(story.wording, "from the same cause, %s is wrong here", story.place_words));
    }
    if (count > OTHER_READS_SHOWN)
        ra_report_note(prover->wording.report, nullptr, 0, "and so are %u more reads", count - OTHER_READS_SHOWN);
}

/* A def that breaks its constraint is in the wrong place, which is why its value is then missed. */
static struct ra_breach *breach_that_loses(const struct ra_prover *prover, const struct ra_misread *misread) {
    for (; misread; misread = next_alike(prover, misread)) {
        const struct ra_refutation *why = &prover->equality.refutations.at[misread->refutation];
        const uint32_t atoms[] = {why->wanted, why->held};
        for (size_t i = 0; i < RA_COUNT_OF(atoms); i++) {
            const struct ra_term *term = defining_term(prover, &prover->values.values.at[atoms[i]], RA_AFTER);
            struct ra_breach *breach = term ? ra_breach_at(&prover->constraints, term->op) : nullptr;
            if (breach && !breach->is_told &&
                prover->route.function[RA_AFTER]->operands.at[breach->operand].kind == RA_OPERAND_DEF)
                return breach;
        }
    }
    return nullptr;
}

/* A use in the wrong place may break a constraint too. */
static struct ra_breach *breach_by_read(const struct ra_prover *prover, const struct ra_misread *misread) {
    const struct ra_operand *operands = prover->route.function[RA_AFTER]->operands.at;
    const struct ra_operand *use = ra_misread_operand(prover, misread, RA_AFTER);
    struct ra_breach *breach =
        ra_breach_at(&prover->constraints, prover->values.terms.at[misread->pair.term[RA_AFTER]].op);
    if (!breach || breach->is_told)
        return nullptr;
    return use == &operands[breach->kind == RA_BREACH_CLASS ? breach->operand : breach->other] ? breach : nullptr;
}

void ra_explain_misreads(struct ra_prover *prover, const struct ra_misread *first) {
    struct ra_wording *wording = &prover->wording;
    struct story story = begin_story(prover, first);
    const char *reads = ra_words(wording, "; wrong reads: %u", first->alike_count);
    struct ra_breach *also_broken = breach_by_read(prover, first);
    struct ra_breach *cause = also_broken ? nullptr : breach_that_loses(prover, first);
    if (cause) {
        ra_report_breach(wording, cause, reads);
        note_reads(prover, first, first->alike_count);
        return;
    }

    trace(&story);
    struct ra_finding finding = {
        .rule = RA_RULE_WRONG_VALUE, .site = ra_op_site(wording, RA_AFTER, story.read.op), .reg = story.place_words};
    finding.message = headline(&story, finding.site.op);
    finding.measured = ra_words(wording, "%s; wants %s%s", finding.site.op, wanted_words(&story), reads);
    ra_report_add(wording->report, &finding);
    ra_note_op(wording, RA_BEFORE, prover->values.terms.at[first->pair.term[RA_BEFORE]].op, "before allocation");
    note_wanted(&story);
    if (story.is_traced) {
        note_writes(&story);
        note_path(&story);
    }
    if (also_broken) {
        ra_report_note(wording->report, nullptr, 0, "and %s", ra_breach_words(wording, also_broken));
        also_broken->is_told = true;
    }
    note_reads(prover, next_alike(prover, first), first->alike_count - 1);
}
