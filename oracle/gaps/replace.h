#ifndef RA_ORACLE_GAPS_REPLACE_H
#define RA_ORACLE_GAPS_REPLACE_H

#include "ra/text.h"

/* Gives the file these contents, all at once or not at all. A link is followed, and permissions are kept. */
enum ra_status ra_replace_file(const char *path, const struct ra_text *contents, struct ra_error *error);

#endif
