/* How named operands and suffixes are spelled, for the parser and the printer. */
#ifndef RA_THUMB2_SPELLING_H
#define RA_THUMB2_SPELLING_H

#include "ra/thumb2/op.h"

struct t2_word {
    const char *text;
    uint8_t value;
};

/* Each list ends with a NULL text. The first word for a value is the one that is printed. */
extern const struct t2_word ra_thumb2_conditions[], ra_thumb2_shifts[], ra_thumb2_barriers[];
extern const struct t2_word ra_thumb2_special_registers[], ra_thumb2_status_suffixes[], ra_thumb2_integer_types[];

/* Special registers, as their encodings number them. Those below T2_SPECIAL_IPSR include the APSR. */
enum { T2_SPECIAL_APSR = 0, T2_SPECIAL_IPSR = 5, T2_SPECIAL_MSP = 8, T2_SPECIAL_PSP = 9, T2_SPECIAL_CONTROL = 20 };
enum { T2_MASK_FAULTS = 1, T2_MASK_INTERRUPTS = 2 };
enum { T2_BARRIER_SY = 15 };

/* `text` is in lower case. */
bool ra_thumb2_find_word(const struct t2_word *words, const char *text, size_t length, uint8_t *value);
/* NULL if the value has no name. */
const char *ra_thumb2_word(const struct t2_word *words, unsigned value);

/* The integer types that a letter of a row's type suffix stands for, a bit for each; 0 for any other letter. */
unsigned ra_thumb2_types_of(char letter);
unsigned ra_thumb2_integer_bits(unsigned integer_type);

/* The floating-point constants that fit an instruction are whole numbers of this unit. */
#define T2_FLOAT_UNITS_IN_ONE 10000000U
/* The magnitude of such a constant, from its 8-bit encoding. */
uint32_t ra_thumb2_float_units(uint32_t encoded);

#endif
