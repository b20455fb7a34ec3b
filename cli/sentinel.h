/* The sentinel oracle on a listing. It counts nothing: it clears checked[i] for each op that it cannot judge. */
#ifndef CLI_SENTINEL_H
#define CLI_SENTINEL_H

#include "cli/listing.h"

/* The ops without claims, on the backend's tables. */
enum ra_status sentinel_check_ops(struct run *run, const struct listing *listing, bool *checked);

/* The ops with claims, on their `.rewrite` records. */
enum ra_status sentinel_check_records(struct run *run, const struct listing *listing, bool *checked);

#endif
