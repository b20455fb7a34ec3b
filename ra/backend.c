#include "ra/backend.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static enum ra_status validate_classes(const struct ra_backend *backend, struct ra_error *error) {
    const char *name = ra_backend_name(backend);
    if (backend->class_count > RA_MAX_CLASSES)
        return ra_fail(error, RA_BAD_BACKEND, 0, "%s has %u register classes; the limit is %u", name,
                       backend->class_count, RA_MAX_CLASSES);
    if (backend->class_count && !backend->classes)
        return ra_fail(error, RA_BAD_BACKEND, 0, "%s has a class_count but no classes", name);
    for (uint32_t i = 0; i < backend->class_count; i++) {
        const struct ra_register_class *class = &backend->classes[i];
        if (class->member_count > backend->register_count || (class->member_count && !class->members))
            return ra_fail(error, RA_BAD_BACKEND, 0, "register class %u of %s cannot have %u members", i, name,
                           class->member_count);
        for (uint32_t m = 0; m < class->member_count; m++)
            if (class->members[m] >= backend->register_count)
                return ra_fail(error, RA_BAD_BACKEND, 0, "register class %u of %s holds register %u, of only %u", i,
                               name, class->members[m], backend->register_count);
    }
    return RA_OK;
}

enum ra_status ra_backend_validate(const struct ra_backend *backend, struct ra_error *error) {
    if (!backend)
        return ra_fail(error, RA_BAD_BACKEND, 0, "there is no backend");
    /* No other member can be trusted to lie where this version has it. */
    if (backend->version != RA_BACKEND_VERSION)
        return ra_fail(error, RA_BAD_BACKEND, 0, "the backend has interface version %u, but this racheck needs %u",
                       backend->version, RA_BACKEND_VERSION);
    const char *name = ra_backend_name(backend);
    if (!backend->reg_effect || !backend->rewrite_op)
        return ra_fail(error, RA_BAD_BACKEND, 0, "%s has no %s", name,
                       backend->reg_effect ? "rewrite_op" : "reg_effect");
    if (backend->register_count > RA_MAX_REGISTERS)
        return ra_fail(error, RA_BAD_BACKEND, 0, "%s has %u registers; the limit is %u", name, backend->register_count,
                       RA_MAX_REGISTERS);
    if (backend->op_size > RA_MAX_OP_SIZE)
        return ra_fail(error, RA_BAD_BACKEND, 0, "%s has ops of %zu bytes; the limit is %d", name, backend->op_size,
                       RA_MAX_OP_SIZE);
    if ((backend->flags & RA_BACKEND_FLAT_OPS) && !backend->op_size)
        return ra_fail(error, RA_BAD_BACKEND, 0, "%s has flat ops but no op_size", name);
    return validate_classes(backend, error);
}

const char *ra_register_name(const struct ra_backend *backend, ra_reg reg, struct ra_spelling *spare) {
    if (reg < backend->register_count && backend->registers && backend->registers[reg].name)
        return backend->registers[reg].name;
    snprintf(spare->text, sizeof spare->text, "%c%u", ra_is_virtual(reg) ? '%' : 'r', reg & ~RA_VIRTUAL);
    return spare->text;
}

ra_reg ra_backend_register_named(const struct ra_backend *backend, const char *name, size_t length) {
    struct ra_spelling spare;
    for (ra_reg reg = 0; reg < backend->register_count; reg++) {
        const char *known = ra_register_name(backend, reg, &spare);
        if (strlen(known) == length && strncasecmp(known, name, length) == 0)
            return reg;
    }
    return RA_NONE;
}

void *ra_op_scratch_new(const struct ra_backend *backend) {
    return calloc(1, backend->op_size + 1);
}

bool ra_op_print(const struct ra_backend *backend, const void *op, struct ra_text *text) {
    if (!backend->print)
        return false;
    enum { USUAL_LENGTH = 127 };
    for (size_t room = USUAL_LENGTH; !text->failed;) {
        if (!ra_vec_reserve(text, text->length + room + 1)) {
            text->failed = true;
            break;
        }
        char *end = text->at + text->length;
        /* Zeroed, so that a printer that claims more than it wrote leaves a shorter text, not garbage. */
        memset(end, 0, room + 1);
        size_t length = backend->print(backend->context, op, end, room + 1);
        if (length <= room || room == RA_MAX_OP_TEXT) {
            length = strnlen(end, length < room ? length : room);
            end[length] = '\0';
            text->length += (uint32_t)length;
            break;
        }
        *end = '\0';
        room = length < RA_MAX_OP_TEXT ? length : RA_MAX_OP_TEXT;
    }
    return true;
}

enum ra_status ra_effect_validate(const struct ra_backend *backend, const struct ra_effect *effect,
                                  struct ra_error *error) {
    if (effect->count > RA_MAX_FIELDS)
        return ra_fail(error, RA_BAD_BACKEND, 0, "reg_effect reported %u fields; the limit is %u", effect->count,
                       RA_MAX_FIELDS);
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_field field = effect->fields[i];
        if (!ra_is_virtual(field.reg) && field.reg >= backend->register_count)
            return ra_fail(error, RA_BAD_BACKEND, 0, "reg_effect reported register %u, but register_count is %u",
                           field.reg, backend->register_count);
        if (!(field.flags & RA_ROLES))
            return ra_fail(error, RA_BAD_BACKEND, 0, "reg_effect gave field %u no role", i + 1);
        if (field.reg_class > backend->class_count)
            return ra_fail(error, RA_BAD_BACKEND, 0, "reg_effect put field %u in class %u, but class_count is %u",
                           i + 1, field.reg_class, backend->class_count);
    }
    return RA_OK;
}

enum ra_status ra_op_effect(const struct ra_backend *backend, const void *op, struct ra_effect *effect, bool *modelled,
                            struct ra_error *error) {
    effect->count = 0;
    *modelled = backend->reg_effect(backend->context, op, effect);
    if (!*modelled)
        effect->count = 0;
    return ra_effect_validate(backend, effect, error);
}

const char *ra_role_name(unsigned field_flags) {
    if (ra_is_rmw(field_flags))
        return "read-modify-write";
    if (field_flags & RA_USE)
        return "use";
    return field_flags & RA_DEF ? "def" : "clobber";
}

void ra_effect_print(const struct ra_backend *backend, const struct ra_effect *effect, struct ra_text *text) {
    static const struct {
        const char *key;
        unsigned flags;
    } keys[] = {{"defs", RA_DEF}, {"uses", RA_USE}, {"clobbers", RA_CLOBBER}, {"rmw", RA_RMW}, {"early", RA_EARLY}};
    uint32_t start = text->length;
    struct ra_spelling spare;
    for (size_t k = 0; k < RA_COUNT_OF(keys); k++) {
        bool first = true;
        for (uint32_t i = 0; i < effect->count; i++) {
            if ((effect->fields[i].flags & keys[k].flags) != keys[k].flags)
                continue;
            if (first)
                ra_text_printf(text, "%s%s=", text->length > start ? " " : "", keys[k].key);
            ra_text_printf(text, "%s%s", first ? "" : ",", ra_register_name(backend, effect->fields[i].reg, &spare));
            first = false;
        }
    }
    if (text->length == start)
        ra_text_put(text, "no registers");
}
