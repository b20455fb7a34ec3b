/* The text of a MIR file: what LLVM's parser is given, and the lines that it does not remember. */
#ifndef MIR_TEXT_H
#define MIR_TEXT_H

#include "ra/dump/lines.h"
#include "ra/text.h"

struct mir_document {
    uint32_t line; /* of the function's name */
    uint32_t first_instruction, instruction_count;
    struct ra_view name; /* as it is written */
};

/* A zeroed one is empty. */
struct mir_text {
    struct ra_source source;
    struct ra_text for_parser; /* with plain line ends, and a line after each name that holds the verifier off */
    RA_VEC(struct mir_document) functions;
    ra_ids lines; /* of the instructions */
    RA_VEC(struct ra_view) instructions;
};

enum ra_status mir_text_load(struct mir_text *text, const char *path, struct ra_error *error);
void mir_text_free(struct mir_text *text);

/* The line of the file that a line of `for_parser` came from. */
uint32_t mir_text_original_line(const struct mir_text *text, uint32_t line);
/* The line of the last function that a message names in quotes, or 0. */
uint32_t mir_text_line_named_in(const struct mir_text *text, const char *message);

#endif
