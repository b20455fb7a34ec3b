/* Queues the claims lines of a dump. */
#include "oracle/execution/queue.h"

struct list {
    struct ra_range names;
    uint16_t flags;
};

enum { LIST_COUNT = 6 }; /* the last is of untracked registers */

static void write_key(struct ra_text *key, const struct ra_dump *dump, const struct ra_dump_op *op,
                      const struct list *lists) {
    const struct ra_dump_claims *claims = &dump->claims.at[op->claims];
    uint32_t head[] = {0, claims->size, claims->size_is_bound, claims->has_bytes, op->bytes.count};
    ra_text_clear(key);
    ra_text_append(key, (const char *)head, sizeof head);
    if (op->bytes.count)
        ra_text_append(key, (const char *)dump->bytes.at + op->bytes.first, op->bytes.count);
    for (unsigned i = 0; i < LIST_COUNT; i++) {
        for (uint32_t at = 0; at < lists[i].names.count; at++) {
            ra_text_put(key, ra_dump_register(dump, lists[i].names, at));
            ra_text_put(key, ",");
        }
        ra_text_put(key, " ");
    }
    ra_text_put(key, claims->has_bytes ? "" : ra_dump_text(dump, op).at);
}

static bool is_virtual(const char *name) {
    return name[0] == '%' && ra_is_digit(name[1]);
}

static enum ra_status add_operands(struct ra_execution *execution, struct ra_job *job, const struct ra_dump *dump,
                                   const struct list *lists, uint32_t line, struct ra_error *error) {
    struct ra_mask untracked = {};
    for (const struct list *list = lists; list < lists + LIST_COUNT; list++) {
        for (uint32_t at = 0; at < list->names.count; at++) {
            const char *name = ra_dump_register(dump, list->names, at);
            struct ra_claimed operand = {ra_execution_keep(execution, name, strlen(name)), .flags = list->flags};
            if (is_virtual(name))
                job->obstacle = "it has virtual registers";
            else if (!ra_spot_find(execution->machine, name, &operand.place))
                return ra_fail(error, RA_BAD_INPUT, line, "%s has no register '%.40s'%s", execution->machine->target,
                               name, list->flags ? "" : ", which .untracked names");
            if (!list->flags)
                ra_mask_add(&untracked, ra_spot_widened(operand.place));
            else if (ra_vec_push(&execution->operands, operand))
                job->operand_count++;
            else
                execution->failed = true;
        }
    }
    ra_job_set_untracked(execution, job, &untracked);
    if (job->operand_count > RA_MAX_FIELDS)
        return ra_fail(error, RA_BAD_INPUT, line, "more than %u registers are claimed of one op", RA_MAX_FIELDS);
    return RA_OK;
}

enum ra_status ra_execution_add_claims(struct ra_execution *execution, const struct ra_dump *dump,
                                       const struct ra_dump_op *op, const struct ra_site *site, uint32_t ticket,
                                       struct ra_error *error) {
    const struct ra_dump_claims *claims = &dump->claims.at[op->claims];
    const struct ra_dump_effect *effect = &claims->effect;
    const struct list lists[LIST_COUNT] = {{effect->defs, RA_DEF},         {effect->uses, RA_USE},
                                           {effect->clobbers, RA_CLOBBER}, {effect->early, RA_DEF | RA_EARLY},
                                           {effect->rmw, RA_RMW},          {claims->untracked, 0}};
    write_key(&execution->scratch, dump, op, lists);
    struct ra_job *job = ra_execution_enter(execution, site, ticket);
    if (!job)
        return ra_execution_status(execution, error);
    job->is_claim = true;
    job->wants_size = claims->size != RA_NONE;
    job->size_is_bound = claims->size_is_bound;
    job->wants_execution = true;

    struct ra_form form = ra_form_new(execution, nullptr);
    form.estimate = claims->size;
    if (claims->has_bytes)
        ra_form_set_code(execution, &form, op->bytes.count ? dump->bytes.at + op->bytes.first : (const uint8_t *)"",
                         op->bytes.count);
    else
        ra_form_set_assembly(execution, &form, ra_dump_text(dump, op).at, ra_dump_text(dump, op).length);
    ra_job_add_form(execution, job, &form);

    enum ra_status status = RA_OK;
    if (ra_execution_machine(execution))
        status = add_operands(execution, job, dump, lists, op->line, error);
    else if (execution->target_unknown)
        status = ra_fail(error, RA_BAD_INPUT, dump->target_line, "%s", execution->no_machine.message);
    else
        job->obstacle = execution->no_machine.message;
    return status == RA_OK ? ra_execution_status(execution, error) : status;
}
