/* LLVM's parser and verifier of MIR, and a guard against its habit of aborting. */
#ifndef MIR_ADAPTER_READER_H
#define MIR_ADAPTER_READER_H

#include "plugin/llvm/adapter/adapter.h"
#include "ra/text.h"

#include <llvm-c/TargetMachine.h>

/* Runs `work`. If LLVM crashes or gives up in it, this returns RA_BAD_INPUT, and what it was using must not be touched
 * again. */
enum ra_status mir_guard(enum ra_status (*work)(void *context), void *context, struct ra_error *error);

struct mir_file;

/* NULL, with the error set, if the target is unknown. An empty triple is that of the host. */
typedef LLVMTargetMachineRef mir_make_machine_fn(const void *context, const char *triple, struct ra_error *error);

/* NULL if it does not parse. The parser aborts on what its verifier rejects, unless a function says `failedISel: true`;
 * that mark is taken off again. `text` is NUL-terminated. */
struct mir_file *mir_file_parse(const char *text, mir_make_machine_fn *make_machine, const void *context,
                                struct ra_error *error);
void mir_file_free(struct mir_file *file);

const char *mir_file_architecture(const struct mir_file *file);
/* In the order of the text. NULL past the last. */
const struct mir_live *mir_file_function(const struct mir_file *file, uint32_t index);
const char *mir_live_name(const struct mir_live *live);
/* NULL if there is none. */
const struct mir_live *mir_file_find(const struct mir_file *file, const char *name, uint32_t *index);

/* Appends all that LLVM's machine verifier has to say. True if that is nothing. */
bool mir_verify(const struct mir_live *live, struct ra_text *complaints);

#endif
