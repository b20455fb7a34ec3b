/* The Thumb-2 backend's registers and register classes. */
#ifndef RA_THUMB2_REGISTERS_H
#define RA_THUMB2_REGISTERS_H

#include <racheck/backend.h>

enum t2_register {
    T2_R0 = 0,
    T2_R8 = 8,
    T2_IP = 12,
    T2_SP = 13,
    T2_LR = 14,
    T2_PC = 15,
    T2_ZR = 16, /* reads as zero, in the conditional selects */
    T2_S0 = 17,
    T2_D0 = T2_S0 + 32,
    T2_Q0 = T2_D0 + 16,
    /* The parts of the status register are kept apart, so that a compare is a whole write. */
    T2_FLAGS = T2_Q0 + 8, /* N, Z, C and V */
    T2_SATURATED,         /* Q */
    T2_GE,
    T2_FPSCR,
    T2_REGISTER_COUNT
};

enum t2_bank { T2_CORE, T2_SINGLE, T2_DOUBLE, T2_QUAD, T2_STATUS };

/* As ra_field.reg_class numbers them. The first four are the allocatable registers of each bank, in order. */
enum t2_class {
    T2_CLASS_CORE = 1,
    T2_CLASS_SINGLE,
    T2_CLASS_DOUBLE,
    T2_CLASS_QUAD,
    T2_CLASS_LOW,
    T2_CLASS_BELOW_SP,
    T2_CLASS_EVEN,
    T2_CLASS_ODD,
    T2_CLASS_COUNT = T2_CLASS_ODD
};

extern const struct ra_register ra_thumb2_registers[T2_REGISTER_COUNT];
extern const struct ra_register_class ra_thumb2_classes[T2_CLASS_COUNT];

extern const uint8_t ra_thumb2_bank_classes[T2_REGISTER_COUNT];

/* The class of all allocatable registers in this one's bank. 0 for a reserved or a virtual register. */
static inline unsigned t2_bank_class(ra_reg reg) {
    return reg < T2_REGISTER_COUNT ? ra_thumb2_bank_classes[reg] : 0;
}

static inline bool t2_is_virtual(ra_reg reg) {
    return reg & RA_VIRTUAL;
}

/* A core register that is never allocated. */
static inline bool t2_is_special(ra_reg reg) {
    return reg == T2_SP || reg == T2_PC || reg == T2_ZR;
}

static inline ra_reg t2_first_of(enum t2_bank bank) {
    static const uint8_t first[] = {T2_R0, T2_S0, T2_D0, T2_Q0, T2_FLAGS, T2_REGISTER_COUNT};
    return first[bank];
}

static inline bool t2_is_in_bank(ra_reg reg, enum t2_bank bank) {
    return reg >= t2_first_of(bank) && reg < t2_first_of(bank + 1);
}

#endif
