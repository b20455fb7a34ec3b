#include "cli/listing.h"

#include "cli/backends.h"
#include "cli/crash.h"
#include "ra/backend.h"

#include <stdalign.h>

/* A thread must save several milliseconds to be worth starting. */
enum { PARSES_A_THREAD = 30000 };

static size_t storage_stride(const struct ra_backend *backend) {
    return (backend->op_size / alignof(max_align_t) + 1) * alignof(max_align_t);
}

static void *storage_of(const struct listing *listing, uint32_t text) {
    return listing->storage + text * storage_stride(listing->backend);
}

static const struct ra_dump_function *function_holding(const struct ra_dump *dump, uint32_t op) {
    uint32_t low = 0, high = dump->functions.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (dump->functions.at[middle].ops.first <= op)
            low = middle;
        else
            high = middle;
    }
    return &dump->functions.at[low];
}

struct ra_site listing_site(const struct listing *listing, uint32_t index) {
    const struct ra_dump *dump = &listing->dump;
    const struct ra_dump_op *op = &dump->ops.at[index];
    return (struct ra_site){listing->file, op->line, function_holding(dump, index)->name, ra_dump_text(dump, op).at};
}

static bool is_thumb(const struct listing *listing) {
    return listing->target && strcmp(listing->target, "thumb2") == 0;
}

/* Why the backend is not asked about the op, or NULL. */
static const char *obstacle(const struct listing *listing, const struct ra_dump_op *op) {
    if (op->unreadable)
        return op->unreadable;
    if (!listing->backend)
        return "it has no claims, and no backend for this target is built in";
    if (!listing->backend->parse)
        return "the backend has no `parse` callback";
    return op->is_a32 && is_thumb(listing) ? "it is Arm (A32) code, not Thumb" : nullptr;
}

const void *listing_op(const struct listing *listing, uint32_t index, const char **why_not) {
    const struct ra_dump_op *op = &listing->dump.ops.at[index];
    const struct parsed_text *parsed = &listing->parsed[op->text];
    const char *reason = obstacle(listing, op);
    if (!reason && parsed->op)
        return parsed->op;
    if (why_not)
        *why_not = reason ? reason : parsed->refusal ? parsed->refusal : "its text is only a label for its claims";
    return nullptr;
}

/* A disassembler prints whatever the bytes spell, and macros and labels for claims have words of their own. */
static bool must_be_well_formed(const struct ra_dump *dump, const struct ra_dump_op *op) {
    return op->address == RA_NO_ADDRESS && op->claims == RA_NONE && !dump->has_macros;
}

static enum ra_status parse_text(struct run *run, void *context, uint32_t text) {
    const struct listing *listing = context;
    const struct ra_backend *backend = listing->backend;
    struct parsed_text *parsed = &listing->parsed[text];
    if (parsed->first_op == RA_NONE)
        return RA_OK;
    const struct ra_dump_op *op = &listing->dump.ops.at[parsed->first_op];
    struct ra_view words = ra_dump_text(&listing->dump, op);
    struct ra_error error;
    error.message[0] = '\0';
    void *made = nullptr;
    crash_watch((struct ra_site){.file = listing->file, .line = op->line, .op = words.at});
    enum ra_parsed result =
        backend->parse(backend->context, words.at, words.length, storage_of(listing, text), &made, &error);
    error.message[sizeof error.message - 1] = '\0';
    if (result == RA_PARSED && made) {
        parsed->op = made;
        return RA_OK;
    }
    if (result != RA_PARSE_UNKNOWN && result != RA_PARSE_MALFORMED)
        return run_fail(run, listing->file, op->line, "the backend's `parse` gave no op and no reason for `%.*s`",
                        RA_QUOTE(words));
    if (result == RA_PARSE_MALFORMED && must_be_well_formed(&listing->dump, op))
        return run_fail(run, listing->file, op->line, "cannot read `%.*s`: %s", RA_QUOTE(words),
                        error.message[0] ? error.message : "it is malformed");
    parsed->refusal = strdup(error.message[0] ? error.message : "the backend does not know it");
    return parsed->refusal ? RA_OK : ra_fail_memory(&run->error);
}

static enum ra_status parse_texts(struct run *run, struct listing *listing, enum listing_parse which) {
    const struct ra_dump *dump = &listing->dump;
    uint32_t count = dump->texts.entries.count;
    listing->parsed = calloc(count, sizeof *listing->parsed);
    listing->storage = listing->backend ? calloc(count, storage_stride(listing->backend)) : nullptr;
    if (!listing->parsed || (listing->backend && !listing->storage))
        return ra_fail_memory(&run->error);
    for (uint32_t text = 0; text < count; text++)
        listing->parsed[text].first_op = RA_NONE;
    for (uint32_t i = dump->ops.count; i--;) {
        const struct ra_dump_op *op = &dump->ops.at[i];
        if ((which == PARSE_ALL || op->claims == RA_NONE) && !obstacle(listing, op))
            listing->parsed[op->text].first_op = i;
    }
    return run_jobs(run, &(struct jobs){"distinct ops read", count, PARSES_A_THREAD, parse_text, listing});
}

/* Bytes would be pointless unless they were meant to run, on the default target. */
static bool records_own_tables(const struct ra_dump *dump) {
    bool has_bytes = false;
    for (uint32_t i = 0; i < dump->claims.count; i++)
        has_bytes |= dump->claims.at[i].has_bytes;
    return !dump->target && dump->rewrites.count && dump->claims.count == dump->ops.count && !has_bytes;
}

static enum ra_status refuse_empty(struct run *run, const struct input *input) {
    return run_fail(run, input->name, 1, "nothing to check: the file %s",
                    input->source.size ? "has no op" : "is empty");
}

enum ra_status listing_read(struct run *run, const struct input *input, enum listing_parse which,
                            struct listing *listing) {
    *listing = (struct listing){.file = input->name};
    enum ra_status status = backends_choose(run, input, &listing->backend, &listing->target);
    if (status != RA_OK)
        return status;
    struct ra_dump *dump = &listing->dump;
    const char *comment_starts = listing->backend ? listing->backend->comment_starts : nullptr;
    status = ra_dump_read(dump, input->source.text, input->source.size, comment_starts, &run->error);
    if (status != RA_OK)
        return run_blame(run, input->name, status);
    if (!dump->ops.count)
        return refuse_empty(run, input);
    if (dump->target && !input->target.length)
        return run_fail(run, input->name, dump->target_line, "`.target` must stand on its own line, before all else");
    const char *format = dump->file_format;
    if (format && is_thumb(listing) &&
        ((!strstr(format, "arm") && strncmp(format, "elf", 3) == 0) || strstr(format, "64")))
        return run_fail(run, input->name, dump->ops.at[0].line,
                        "this is a listing of %.60s code, and the backend reads Thumb-2", format);
    if (!run->options->backend && records_own_tables(dump)) {
        listing->backend = nullptr;
        listing->target = nullptr;
    }
    return parse_texts(run, listing, which);
}

void listing_free(struct listing *listing) {
    for (uint32_t text = 0; listing->parsed && text < listing->dump.texts.entries.count; text++) {
        const struct parsed_text *parsed = &listing->parsed[text];
        if (parsed->op && listing->backend->free_op) {
            crash_watch(listing_site(listing, parsed->first_op));
            ra_op_release(listing->backend, parsed->op, storage_of(listing, text));
            crash_unwatch();
        }
        free(parsed->refusal);
    }
    free(listing->parsed);
    free(listing->storage);
    ra_dump_free(&listing->dump);
    *listing = (struct listing){};
}
