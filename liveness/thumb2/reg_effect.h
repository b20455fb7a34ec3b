#ifndef RA_LIVENESS_THUMB2_REG_EFFECT_H
#define RA_LIVENESS_THUMB2_REG_EFFECT_H

#include <racheck/backend.h>

/* The op's registers in the order of its text, then the implicit ones. */
bool ra_thumb2_reg_effect(void *context, const void *op, struct ra_effect *effect);

#endif
