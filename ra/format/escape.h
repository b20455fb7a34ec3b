/* Keeps users' text as text. */
#ifndef RA_FORMAT_ESCAPE_H
#define RA_FORMAT_ESCAPE_H

#include "ra/text.h"

/* Appends `string` for a terminal: a tab becomes a space, and control characters and invalid UTF-8 become \xNN. */
void ra_text_put_printable(struct ra_text *text, const char *string);

/* Appends `string` as valid UTF-8: only the bytes that are not become \xNN. */
void ra_text_put_utf8(struct ra_text *text, const char *string);

#endif
