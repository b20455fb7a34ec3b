/* Finds and loads the optional modules, which keep LLVM and Unicorn out of every process that does not need them.
 *
 * The module `name` is the file racheck-NAME.so. It is looked for relative to the program or library that holds this
 * code, so a prefix can be moved; in the build tree, at its root or in plugin/NAME/; and where it was to be installed.
 */
#ifndef RA_LOADER_MODULE_H
#define RA_LOADER_MODULE_H

#include "ra/status.h"

#include <limits.h>

/* Writes the module's absolute path. False, with a message that names the module, if it is not installed. */
bool ra_module_path(const char *name, char path[PATH_MAX], struct ra_error *error);

/* The address of something that the module exports, best a table of functions. NULL, with a message that names the
 * module, if it is missing, does not load or lacks the symbol: the caller reports its work as unchecked.
 * A module stays loaded. Any thread may call this; each call searches again, so keep the result. */
const void *ra_module_symbol(const char *name, const char *symbol, struct ra_error *error);

#endif
