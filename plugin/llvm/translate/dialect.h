/* What LLVM's generic hooks do not tell about a family of targets. It is keyed by name, since the targets' own headers
 * are not installed. */
#ifndef MIR_TRANSLATE_DIALECT_H
#define MIR_TRANSLATE_DIALECT_H

#include "plugin/llvm/translate/translation.h"

#define MIR_SCALE_BY_WIDTH UINT8_MAX

/* Opcodes that move their register operands, in order, to or from consecutive bytes of a stack object. */
struct mir_access {
    const char *pattern; /* for fnmatch; NULL ends a table */
    uint8_t width;       /* the bytes moved for each register; 0 for all of them. A load zeroes the others */
    uint8_t scale;       /* of the immediate after the object; 0 if that is no offset */
};

struct mir_dialect {
    const char *family; /* NULL for the dialect of every other target */
    const char *zero_register;
    const char *half_classes; /* a list of those that hold two bytes, though LLVM gives them more */
    const struct mir_access *accesses;
    /* Whether writing the low `size` bytes of a root zeroes the rest. */
    bool (*zeroes_above)(uint32_t root_size, uint32_t size);
    /* Called once for each of the target's own opcodes. */
    void (*classify)(struct mir_target *target, struct mir_opcode *opcode);
    /* Called for opcodes that `classify` marked. Either translates the instruction and returns true, or leaves in
     * `view` one of the same meaning. */
    bool (*rewrite)(struct mir_translation *translation, struct mir_view *view);
};

const struct mir_dialect *mir_dialect_of(const char *family);

/* Whether a list of words, each between spaces, has this one. */
bool mir_lists(const char *list, const char *word);

extern const struct mir_dialect mir_x86_dialect, mir_riscv_dialect;

#endif
