#include "ra/thumb2/registers.h"

#include "ra/status.h"

static constexpr uint32_t FLOAT_FILE = 64U;
static constexpr uint32_t STATUS_FILE = FLOAT_FILE + 128U;

#define SAVED_IF(condition) ((condition) ? RA_REGISTER_CALLEE_SAVED : 0)
#define CORE(n) {"r" #n, T2_CORE, SAVED_IF((n) >= 4 && (n) <= 11), 4 * (n), 4}
#define SINGLE(n) {"s" #n, T2_SINGLE, SAVED_IF((n) >= 16), FLOAT_FILE + 4 * (n), 4}
#define DOUBLE(n) {"d" #n, T2_DOUBLE, SAVED_IF((n) >= 8), FLOAT_FILE + 8 * (n), 8}
#define QUAD(n) {"q" #n, T2_QUAD, SAVED_IF((n) >= 4), FLOAT_FILE + 16 * (n), 16}
#define STATUS(name, n) {name, T2_STATUS, RA_REGISTER_RESERVED, STATUS_FILE + 4 * (n), 4}

#define FIRST_8(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#define FIRST_13(F) FIRST_8(F), F(8), F(9), F(10), F(11), F(12)
#define FIRST_16(F) FIRST_13(F), F(13), F(14), F(15)
#define FIRST_24(F) FIRST_16(F), F(16), F(17), F(18), F(19), F(20), F(21), F(22), F(23)
#define FIRST_32(F) FIRST_24(F), F(24), F(25), F(26), F(27), F(28), F(29), F(30), F(31)

const struct ra_register ra_thumb2_registers[T2_REGISTER_COUNT] = {
    FIRST_13(CORE),
    {"sp", T2_CORE, RA_REGISTER_RESERVED, 4 * T2_SP, 4},
    {"lr", T2_CORE, 0, 4 * T2_LR, 4},
    {"pc", T2_CORE, RA_REGISTER_RESERVED, 4 * T2_PC, 4},
    {"zr", T2_CORE, RA_REGISTER_RESERVED, 0, 0},
    FIRST_32(SINGLE),
    FIRST_16(DOUBLE),
    FIRST_8(QUAD),
    STATUS("flags", 0),
    STATUS("q", 1),
    STATUS("ge", 2),
    STATUS("fpscr", 3),
};

#define R(n) (T2_R0 + (n))
#define S(n) (T2_S0 + (n))
#define D(n) (T2_D0 + (n))
#define Q(n) (T2_Q0 + (n))

#define IN_CORE(n) [R(n)] = T2_CLASS_CORE
#define IN_SINGLE(n) [S(n)] = T2_CLASS_SINGLE
#define IN_DOUBLE(n) [D(n)] = T2_CLASS_DOUBLE
#define IN_QUAD(n) [Q(n)] = T2_CLASS_QUAD

const uint8_t ra_thumb2_bank_classes[T2_REGISTER_COUNT] = {
    FIRST_13(IN_CORE), IN_CORE(T2_LR), FIRST_32(IN_SINGLE), FIRST_16(IN_DOUBLE), FIRST_8(IN_QUAD),
};

static const ra_reg core[] = {FIRST_13(R), T2_LR};
static const ra_reg singles[] = {FIRST_32(S)};
static const ra_reg doubles[] = {FIRST_16(D)};
static const ra_reg quads[] = {FIRST_8(Q)};
static const ra_reg even[] = {R(0), R(2), R(4), R(6), R(8), R(10), R(12), T2_LR};
static const ra_reg odd[] = {R(1), R(3), R(5), R(7), R(9), R(11)};

const struct ra_register_class ra_thumb2_classes[T2_CLASS_COUNT] = {
    [T2_CLASS_CORE - 1] = {"core", core, RA_COUNT_OF(core)},
    [T2_CLASS_SINGLE - 1] = {"single", singles, RA_COUNT_OF(singles)},
    [T2_CLASS_DOUBLE - 1] = {"double", doubles, RA_COUNT_OF(doubles)},
    [T2_CLASS_QUAD - 1] = {"quad", quads, RA_COUNT_OF(quads)},
    [T2_CLASS_LOW - 1] = {"r0-r7", core, T2_R8},
    [T2_CLASS_BELOW_SP - 1] = {"r0-r12", core, T2_SP},
    [T2_CLASS_EVEN - 1] = {"even", even, RA_COUNT_OF(even)},
    [T2_CLASS_ODD - 1] = {"odd", odd, RA_COUNT_OF(odd)},
};
