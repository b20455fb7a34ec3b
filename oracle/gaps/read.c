/* Reads a known-gaps file; docs/known-gaps.md gives the format. */
#include "oracle/gaps/gaps.h"

#include "ra/dump/lines.h"

struct reader {
    struct ra_gaps *gaps;
    struct ra_error *error;
    uint32_t line;
    bool has_version, in_gap;
    struct ra_gap gap;
    struct ra_text reason, raw, value;
    struct ra_text comments; /* those of the open gap, then those since its last line */
    uint32_t gap_comments;   /* the length of the former */
    bool failed;
};

static uint32_t intern(struct reader *reader, const struct ra_text *text, uint32_t length) {
    uint32_t id = ra_names_intern(&reader->gaps->strings, ra_text_string(text), length);
    reader->failed |= id == RA_NONE || text->failed;
    return id == RA_NONE ? RA_GAP_ABSENT : id;
}

static uint32_t take_comments(struct reader *reader, uint32_t length) {
    struct ra_text *comments = &reader->comments;
    uint32_t id = intern(reader, comments, length);
    if (length) {
        comments->length -= length;
        memmove(comments->at, comments->at + length, comments->length + 1);
    }
    return id;
}

static void append_line(struct ra_text *text, struct ra_view line) {
    ra_text_append(text, line.at, line.length);
    ra_text_put(text, "\n");
}

/* 0 if it is no positive number. */
static uint32_t positive_number(struct ra_view text) {
    enum { MOST_DIGITS = 9 };
    uint32_t number = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!ra_is_digit(text.at[i]) || i == MOST_DIGITS)
            return 0;
        number = number * 10 + (uint32_t)(text.at[i] - '0');
    }
    return number;
}

static enum ra_status read_version(struct reader *reader, struct ra_view line) {
    uint32_t version = ra_view_is(ra_view_take_word(&line), RA_GAPS_MAGIC) ? positive_number(line) : 0;
    if (!version)
        return ra_fail(reader->error, RA_BAD_INPUT, reader->line, "not a known-gaps file: expected `%s %d`",
                       RA_GAPS_MAGIC, RA_GAPS_VERSION);
    if (version > RA_GAPS_VERSION)
        return ra_fail(reader->error, RA_BAD_INPUT, reader->line,
                       "known gaps of version %u need a later racheck: this one reads version %d", version,
                       RA_GAPS_VERSION);
    reader->has_version = true;
    reader->gaps->preamble = take_comments(reader, reader->comments.length);
    return RA_OK;
}

static enum ra_status end_gap(struct reader *reader) {
    struct ra_gap *gap = &reader->gap;
    if (!reader->in_gap)
        return RA_OK;
    gap->comments = take_comments(reader, reader->gap_comments);
    gap->reason = intern(reader, &reader->reason, reader->reason.length);
    gap->times = ra_max(gap->times, 1);
    if (reader->failed)
        return ra_fail_memory(reader->error);
    if (gap->reason == RA_GAP_ABSENT)
        return ra_fail(reader->error, RA_BAD_INPUT, gap->line, "this gap has no `reason:`");
    enum ra_gap_field unwanted = ra_gap_is_counted(&gap->key) ? RA_GAP_OP : RA_GAP_FUNCTION;
    if (gap->key.fields[unwanted] != RA_GAP_ABSENT)
        return ra_fail(reader->error, RA_BAD_INPUT, gap->line, "a %s gap is known by its `%s:`, and takes no `%s:`",
                       ra_rule_name((enum ra_rule)gap->key.rule), ra_gap_field_names[ra_gap_subject_field(&gap->key)],
                       ra_gap_field_names[unwanted]);
    uint32_t twin = ra_gaps_find(reader->gaps, &gap->key);
    if (twin != RA_NONE)
        return ra_fail(reader->error, RA_BAD_INPUT, gap->line, "this gap repeats the one on line %u",
                       reader->gaps->list.at[twin].line);
    return ra_gaps_add(reader->gaps, gap) ? RA_OK : ra_fail_memory(reader->error);
}

static enum ra_status begin_gap(struct reader *reader, struct ra_view name) {
    enum ra_status status = end_gap(reader);
    if (status != RA_OK)
        return status;
    enum ra_rule rule = 0;
    while (rule < RA_RULE_COUNT && !ra_view_is(name, ra_rule_name(rule)))
        rule++;
    if (rule == RA_RULE_COUNT || ra_rule_oracle(rule) == RA_ORACLE_GAPS)
        return ra_fail(reader->error, RA_BAD_INPUT, reader->line, "`%.*s` is no rule that a gap can accept",
                       RA_QUOTE(name));
    reader->in_gap = true;
    reader->gap = (struct ra_gap){.key.rule = rule, .line = reader->line};
    ra_text_clear(&reader->reason);
    return RA_OK;
}

static enum ra_status set_field(struct reader *reader, enum ra_gap_field field, struct ra_view value) {
    if (reader->gap.key.fields[field] != RA_GAP_ABSENT)
        return ra_fail(reader->error, RA_BAD_INPUT, reader->line, "this gap already has its `%s:`",
                       ra_gap_field_names[field]);
    ra_text_clear(&reader->raw);
    ra_text_append(&reader->raw, value.at, value.length);
    reader->failed |= reader->raw.failed;
    ra_gap_normalise(&reader->value, ra_text_string(&reader->raw));
    reader->gap.key.fields[field] = intern(reader, &reader->value, reader->value.length);
    return RA_OK;
}

static enum ra_status read_field(struct reader *reader, struct ra_view line) {
    struct ra_view value = line, name = ra_view_take_until(&value, ':');
    if (!reader->in_gap)
        return ra_fail(reader->error, RA_BAD_INPUT, reader->line, "expected `gap RULE`, not `%.*s`", RA_QUOTE(line));
    for (enum ra_gap_field field = 0; field < RA_GAP_FIELD_COUNT; field++)
        if (ra_view_is(name, ra_gap_field_names[field]))
            return set_field(reader, field, value);
    if (ra_view_is(name, "reason")) {
        if (value.length)
            append_line(&reader->reason, value);
        return RA_OK;
    }
    if (!ra_view_is(name, "times"))
        return ra_fail(reader->error, RA_BAD_INPUT, reader->line,
                       "expected function:, op:, register:, pass:, measured:, times: or reason:, not `%.*s`",
                       RA_QUOTE(line));
    reader->gap.times = positive_number(value);
    return reader->gap.times ? RA_OK
                             : ra_fail(reader->error, RA_BAD_INPUT, reader->line, "`times:` takes a positive number");
}

static enum ra_status read_line(struct reader *reader, struct ra_view line) {
    if (!line.length)
        return RA_OK;
    if (ra_view_starts(line, "#") || ra_view_starts(line, "//")) {
        append_line(&reader->comments, line);
        return RA_OK;
    }
    if (!reader->has_version)
        return read_version(reader, line);
    struct ra_view rest = line;
    bool begins_gap = ra_view_is(ra_view_take_word(&rest), "gap");
    enum ra_status status = begins_gap ? begin_gap(reader, rest) : read_field(reader, line);
    reader->gap_comments = reader->comments.length;
    return status;
}

static enum ra_status read_lines(struct reader *reader, const struct ra_source *source) {
    struct ra_lines lines;
    enum ra_status status = ra_lines_open(&lines, source->text, source->size, reader->error);
    for (struct ra_view line; status == RA_OK && ra_lines_next(&lines, &line);) {
        reader->line = lines.number;
        status = read_line(reader, ra_view_trim(line));
    }
    if (status == RA_OK)
        status = end_gap(reader);
    if (status != RA_OK)
        return status;
    reader->gaps->closing_comments = take_comments(reader, reader->comments.length);
    return reader->failed ? ra_fail_memory(reader->error) : RA_OK;
}

enum ra_status ra_gaps_load(const char *path, struct ra_gaps **gaps, struct ra_error *error) {
    *gaps = nullptr;
    struct ra_source source;
    enum ra_status status = ra_source_load(&source, path, error);
    if (status != RA_OK)
        return status;
    struct reader reader = {.gaps = ra_gaps_new(path), .error = error};
    status = reader.gaps ? read_lines(&reader, &source) : ra_fail_memory(error);
    if (status == RA_OK)
        *gaps = reader.gaps;
    else
        ra_gaps_free(reader.gaps);
    ra_text_free(&reader.reason);
    ra_text_free(&reader.raw);
    ra_text_free(&reader.value);
    ra_text_free(&reader.comments);
    ra_source_free(&source);
    return status;
}
