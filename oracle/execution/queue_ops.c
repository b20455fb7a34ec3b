/* Queues a backend's ops, each in the forms that its other register assignments give. */
#include "oracle/execution/queue.h"
#include "oracle/sentinel/assign.h"

enum { MOST_FORMS = 256, MOST_TURNS = 64 };

struct ra_op_queuer {
    struct ra_execution *execution;
    struct ra_assigner *assigner;
    void *scratch;
    struct ra_mask untracked;
    struct ra_text text;
    uint8_t code[RA_MAX_CODE + 1];

    /* Of the op at hand. */
    const void *op;
    struct ra_job *job;
    struct ra_effect effect, other;
    struct ra_wish wishes[RA_MAX_FIELDS];
    ra_reg to[RA_MAX_FIELDS];
    RA_VEC(uint64_t) tried; /* hashes of `to`: a collision would only cost a form */
};

void ra_op_queuer_free(struct ra_op_queuer *queuer) {
    if (!queuer)
        return;
    ra_assigner_free(queuer->assigner);
    free(queuer->scratch);
    ra_text_free(&queuer->text);
    ra_vec_free(&queuer->tried);
    free(queuer);
}

/* Finds each of the backend's registers on the machine. One that no allocator manages need not be there. */
static void match_registers(struct ra_op_queuer *queuer) {
    struct ra_execution *execution = queuer->execution;
    const struct ra_backend *backend = execution->backend;
    for (ra_reg reg = 0; reg < backend->register_count && !execution->failed; reg++) {
        struct ra_spelling spare;
        const char *name = ra_register_name(backend, reg, &spare);
        struct ra_claimed operand = {};
        if (ra_spot_find(execution->machine, name, &operand.place) || !ra_register_allocatable(backend, reg))
            operand.name = ra_execution_keep(execution, name, strlen(name));
        if (ra_register_flags(backend, reg) & RA_REGISTER_UNTRACKED)
            ra_mask_add(&queuer->untracked, ra_spot_widened(operand.place));
        execution->failed |= !ra_vec_push(&execution->naming, operand);
    }
}

static struct ra_op_queuer *get_queuer(struct ra_execution *execution) {
    if (execution->queuer || execution->failed)
        return execution->failed ? nullptr : execution->queuer;
    struct ra_op_queuer *queuer = execution->queuer = calloc(1, sizeof *queuer);
    if (queuer) {
        queuer->execution = execution;
        queuer->assigner = ra_assigner_new(execution->backend);
        queuer->scratch = ra_op_scratch_new(execution->backend);
    }
    execution->failed = !queuer || !queuer->assigner || !queuer->scratch;
    if (!execution->failed && execution->target && ra_execution_machine(execution))
        match_registers(queuer);
    return execution->failed ? nullptr : queuer;
}

static void encode(struct ra_op_queuer *queuer, const void *op, struct ra_form *form) {
    const struct ra_backend *backend = queuer->execution->backend;
    size_t length = backend->encode ? backend->encode(backend->context, op, queuer->code, RA_MAX_CODE)
                                    : backend->assembly(backend->context, op, (char *)queuer->code, RA_MAX_CODE + 1);
    if (!length)
        return;
    if (backend->encode)
        ra_form_set_code(queuer->execution, form, queuer->code, length);
    else if (length <= RA_MAX_CODE)
        ra_form_set_assembly(queuer->execution, form, (const char *)queuer->code, length);
    else
        form->failure = "its assembly is longer than 64 KiB";
    if (backend->size) {
        size_t estimate = backend->size(backend->context, op);
        form->estimate = estimate < RA_NONE ? (uint32_t)estimate : RA_NONE - 1;
    }
}

/* NULL, or why the op cannot be executed. */
static const char *add_operands(struct ra_execution *execution, const struct ra_effect *effect) {
    if (!execution->machine)
        return execution->no_machine.message;
    for (const struct ra_field *field = effect->fields; field < effect->fields + effect->count; field++) {
        if (ra_is_virtual(field->reg))
            return "it has virtual registers";
        struct ra_claimed operand = execution->naming.at[field->reg];
        struct ra_spelling spare;
        if (!operand.name)
            return ra_execution_printf(execution, "%s has no register '%s'", execution->machine->target,
                                       ra_register_name(execution->backend, field->reg, &spare));
        operand.flags = field->flags;
        execution->failed |= !ra_vec_push(&execution->operands, operand);
    }
    return nullptr;
}

/* Whether an allocator may put the two fields in one register, with the first as the one that is written. */
static bool may_overwrite(unsigned writer, unsigned victim) {
    if (writer & RA_EARLY && victim & RA_USE)
        return false;
    if (writer & RA_CLOBBER)
        return !(writer & RA_RMW) && victim & RA_RMW;
    return (writer & RA_RMW) == RA_DEF && (victim & (RA_RMW | RA_CLOBBER)) == RA_USE;
}

/* Notes which fields the new assignment puts together. False if no allocator would, or if two uses would then have to
 * hold one value. */
static bool find_sharing(const struct ra_op_queuer *queuer, struct ra_form *form) {
    const struct ra_backend *backend = queuer->execution->backend;
    const struct ra_field *fields = queuer->effect.fields;
    for (uint32_t i = 0; i < queuer->effect.count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            if ((fields[i].flags | fields[j].flags) & RA_BY_CONVENTION ||
                !ra_registers_overlap(backend, queuer->to[i], queuer->to[j]) ||
                ra_registers_overlap(backend, fields[i].reg, fields[j].reg))
                continue;
            form->writer = may_overwrite(fields[i].flags, fields[j].flags) ? i : j;
            form->victim = i + j - form->writer;
            if (!may_overwrite(fields[form->writer].flags, fields[form->victim].flags))
                return false;
        }
    }
    return true;
}

/* Whether the op that rewrite_op made has the registers that were asked for. If not, that is the sentinel's finding. */
static bool is_as_assigned(struct ra_op_queuer *queuer, const void *op) {
    bool modelled = false;
    if (ra_op_effect(queuer->execution->backend, op, &queuer->other, &modelled, nullptr) != RA_OK || !modelled ||
        queuer->other.count != queuer->effect.count)
        return false;
    for (uint32_t i = 0; i < queuer->effect.count; i++)
        if (queuer->other.fields[i].reg != queuer->to[i] ||
            (queuer->other.fields[i].flags ^ queuer->effect.fields[i].flags) & RA_RMW)
            return false;
    return true;
}

static bool is_new_assignment(struct ra_op_queuer *queuer) {
    uint64_t hash = XXH3_64bits(queuer->to, queuer->effect.count * sizeof *queuer->to);
    for (uint32_t i = 0; i < queuer->tried.count; i++)
        if (queuer->tried.at[i] == hash)
            return false;
    queuer->execution->failed |= !ra_vec_push(&queuer->tried, hash);
    return true;
}

static const char *print(struct ra_op_queuer *queuer, const void *op, const struct ra_effect *effect) {
    ra_text_clear(&queuer->text);
    if (!ra_op_print(queuer->execution->backend, op, &queuer->text))
        ra_effect_print(queuer->execution->backend, effect, &queuer->text);
    queuer->execution->failed |= queuer->text.failed;
    return ra_execution_keep(queuer->execution, ra_text_string(&queuer->text), queuer->text.length);
}

/* Adds the form that `wishes` ask for. False if there is none. */
static bool add_form(struct ra_op_queuer *queuer, unsigned flags) {
    struct ra_execution *execution = queuer->execution;
    struct ra_form form = ra_form_new(execution, nullptr);
    if (queuer->job->forms.count >= MOST_FORMS ||
        !ra_assign(queuer->assigner, &queuer->effect, queuer->wishes, flags, queuer->to) ||
        !find_sharing(queuer, &form))
        return false;
    if (!is_new_assignment(queuer))
        return true;
    void *op = ra_assigner_rewrite(queuer->assigner, queuer->op, &queuer->effect, queuer->to, queuer->scratch);
    bool usable =
        op && is_as_assigned(queuer, op) && (queuer->job->obstacle || !add_operands(execution, &queuer->other));
    if (usable) {
        form.text = print(queuer, op, &queuer->other);
        encode(queuer, op, &form);
        ra_job_add_form(execution, queuer->job, &form);
    }
    if (op != queuer->op)
        ra_op_release(execution->backend, op, queuer->scratch);
    return usable;
}

static void add_wish(struct ra_op_queuer *queuer, uint32_t field, struct ra_wish wish, unsigned flags) {
    ra_wishes_fill(queuer->wishes, &queuer->effect, RA_WISH_ANY);
    queuer->wishes[field] = wish;
    add_form(queuer, flags);
}

/* A wish for the register that comes `turn` places after the field's own, among those that it may hold. */
static struct ra_wish turned(const struct ra_op_queuer *queuer, struct ra_field field, uint32_t turn) {
    struct ra_registers choices = ra_field_choices(queuer->assigner, field);
    if (ra_field_fixed(queuer->assigner, field) || field.flags & (RA_IN_LIST | RA_CONSECUTIVE) || turn >= choices.count)
        return (struct ra_wish){RA_WISH_ANY, 0};
    uint32_t own = 0;
    while (own + 1 < choices.count && choices.at[own] < field.reg)
        own++;
    return (struct ra_wish){RA_WISH_REGISTER, choices.at[(own + turn) % choices.count]};
}

/* Puts each field on each of its registers, and so on the high ones and on any that the encoder borrows. Turning all
 * fields at once does that in the fewest forms; where a constraint forbids it, they turn one by one. */
static void add_turns(struct ra_op_queuer *queuer) {
    const struct ra_effect *effect = &queuer->effect;
    for (uint32_t turn = 1; turn < MOST_TURNS; turn++) {
        bool any_turned = false;
        for (uint32_t i = 0; i < effect->count; i++) {
            queuer->wishes[i] = turned(queuer, effect->fields[i], turn);
            any_turned |= queuer->wishes[i].kind != RA_WISH_ANY;
        }
        if (!any_turned)
            return;
        if (add_form(queuer, 0))
            continue;
        for (uint32_t i = 0; i < effect->count; i++)
            if (turned(queuer, effect->fields[i], turn).kind != RA_WISH_ANY)
                add_wish(queuer, i, turned(queuer, effect->fields[i], turn), 0);
    }
}

/* Puts each def on each use, and each operand on each clobber: on low registers, then on high ones. */
static void add_sharing(struct ra_op_queuer *queuer) {
    const struct ra_effect *effect = &queuer->effect;
    for (uint32_t i = 0; i < effect->count; i++) {
        for (uint32_t j = 0; j < effect->count; j++) {
            struct ra_field writer = effect->fields[i], victim = effect->fields[j];
            if (i == j || (writer.flags | victim.flags) & RA_BY_CONVENTION ||
                !may_overwrite(writer.flags, victim.flags))
                continue;
            bool writer_stays = ra_field_fixed(queuer->assigner, writer);
            uint32_t moved = writer_stays ? j : i, stays = writer_stays ? i : j;
            add_wish(queuer, moved, (struct ra_wish){RA_WISH_SAME, stays}, 0);
            ra_wishes_fill(queuer->wishes, effect, RA_WISH_MOVE);
            queuer->wishes[moved] = (struct ra_wish){RA_WISH_SAME, stays};
            add_form(queuer, RA_ASSIGN_HIGH);
        }
    }
}

static void add_other_forms(struct ra_op_queuer *queuer) {
    queuer->tried.count = 0;
    for (uint32_t i = 0; i < queuer->effect.count; i++)
        queuer->to[i] = queuer->effect.fields[i].reg;
    is_new_assignment(queuer);
    add_turns(queuer);
    ra_wishes_fill(queuer->wishes, &queuer->effect, RA_WISH_MOVE);
    add_form(queuer, RA_ASSIGN_HIGH);
    add_sharing(queuer);
}

/* Names the oracles that the backend has no callbacks for. False if that is both. */
static bool note_skipped(struct ra_execution *execution) {
    const struct ra_backend *backend = execution->backend;
    const char *lack = !backend->encode && !backend->assembly   ? "the backend has no encode or assembly callback"
                       : !backend->encode && !execution->target ? "the backend names no target"
                                                                : nullptr;
    execution->skipped[RA_ORACLE_EXECUTION] = lack || execution->target ? lack : "the backend names no target";
    execution->skipped[RA_ORACLE_SIZE] = lack || backend->size ? lack : "the backend has no size callback";
    return !execution->skipped[RA_ORACLE_EXECUTION] || !execution->skipped[RA_ORACLE_SIZE];
}

static void fill_job(struct ra_op_queuer *queuer, bool modelled, bool reassign) {
    struct ra_execution *execution = queuer->execution;
    struct ra_job *job = queuer->job;
    job->wants_execution = !execution->skipped[RA_ORACLE_EXECUTION];
    job->wants_size = !execution->skipped[RA_ORACLE_SIZE];
    job->size_is_bound = execution->backend->flags & RA_BACKEND_SIZE_IS_BOUND;
    job->operand_count = queuer->effect.count;
    ra_job_set_untracked(execution, job, &queuer->untracked);

    struct ra_form form = ra_form_new(execution, nullptr);
    job->obstacle = modelled ? add_operands(execution, &queuer->effect) : "reg_effect does not model it";
    encode(queuer, queuer->op, &form);
    ra_job_add_form(execution, job, &form);
    if (reassign && modelled && (form.code || form.assembly != RA_NONE))
        add_other_forms(queuer);
}

enum ra_status ra_execution_add_op(struct ra_execution *execution, const void *op, bool reassign,
                                   const struct ra_site *site, uint32_t ticket, struct ra_error *error) {
    struct ra_op_queuer *queuer = note_skipped(execution) ? get_queuer(execution) : nullptr;
    if (!queuer)
        return ra_execution_status(execution, error);
    bool modelled = false;
    enum ra_status status = ra_op_effect(execution->backend, op, &queuer->effect, &modelled, error);
    if (status != RA_OK)
        return status;

    struct ra_site named = *site;
    named.op = site->op ? site->op : print(queuer, op, &queuer->effect);
    /* A line's text is all that there is to its op. A printer may leave things out, so any other op stands alone. */
    uint32_t key_head[] = {1, site->line && site->op ? RA_NONE : execution->entries.count};
    ra_text_clear(&execution->scratch);
    ra_text_append(&execution->scratch, (const char *)key_head, sizeof key_head);
    ra_text_put(&execution->scratch, named.op);
    queuer->op = op;
    queuer->job = ra_execution_enter(execution, &named, ticket);
    if (queuer->job)
        fill_job(queuer, modelled, reassign);
    return ra_execution_status(execution, error);
}
