/* The built-in backend for Thumb-2, as the Cortex-M processors run it. */
#ifndef RACHECK_THUMB2_H
#define RACHECK_THUMB2_H

#include <racheck/backend.h>

RA_API const struct ra_backend *ra_thumb2_backend(void);

#endif
