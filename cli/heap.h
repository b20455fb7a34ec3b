/* Sets the C library's heap up for a command that will hold an input in large arrays. */
#ifndef CLI_HEAP_H
#define CLI_HEAP_H

#include <stddef.h>

/* Call before any thread starts. It only affects speed. */
void heap_prepare(size_t input_size);

#endif
