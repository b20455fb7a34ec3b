/* Code that keeps more values alive than there are registers, in every type and across every kind of edge. */
#include <stdint.h>

#define EIGHT(step, row) \
    step(row##0) step(row##1) step(row##2) step(row##3) step(row##4) step(row##5) step(row##6) step(row##7)
#define FORTY(step) EIGHT(step, 1) EIGHT(step, 2) EIGHT(step, 3) EIGHT(step, 4) EIGHT(step, 5)

#define LOAD(n) element v##n = in[n];
#define MIX(n) \
    v##n = v##n * last + in[i + (n)]; \
    last = v##n - last * (scalar)(n);
#define STORE(n) out[n] = v##n;

void opaque(void);

#define PRESSURE(name, lane, type) \
    void name(const void *from, void *to, int count) { \
        typedef lane scalar; \
        typedef type element; \
        const element *in = from; \
        element *out = to; \
        element last = in[0]; \
        FORTY(LOAD) \
        for (int i = 0; i < count; i++) { \
            FORTY(MIX) \
            if (i % 64 == 0) \
                opaque(); \
        } \
        FORTY(STORE) \
    }

#define VECTOR(lane, bytes) lane __attribute__((vector_size(bytes)))

PRESSURE(bytes, uint8_t, uint8_t)
PRESSURE(halves, int16_t, int16_t)
PRESSURE(words, uint32_t, uint32_t)
PRESSURE(doublewords, uint64_t, uint64_t)
PRESSURE(floats, float, float)
PRESSURE(doubles, double, double)
PRESSURE(long_doubles, long double, long double)
PRESSURE(float_pairs, float, VECTOR(float, 8))
PRESSURE(float_vectors, float, VECTOR(float, 16))
PRESSURE(half_vectors, int16_t, VECTOR(int16_t, 32))
PRESSURE(double_vectors, double, VECTOR(double, 64))

#define LOAD_WORD(n) uint32_t v##n = in[n];
#define WIDEN(n) sum = sum * 31 + v##n + (uint64_t)(int16_t)v##n + (uint8_t)v##n;
#define CHOOSE(n) v##n = sum > v##n ? v##n >> 3 : (uint32_t)sum;

uint64_t extensions(const uint32_t *in, int count) {
    uint64_t sum = 0;
    FORTY(LOAD_WORD)
    while (count--) {
        FORTY(WIDEN)
        opaque();
        FORTY(CHOOSE)
    }
    return sum;
}

#define THROUGH_ASSEMBLY(n) \
    __asm__ volatile("" : "+r"(v##n), "=&r"(spare) : "r"(count), "m"(in[n])); \
    sum += spare;

uint64_t assembly(const uint32_t *in, int count) {
    uint64_t sum = 0;
    uint32_t spare;
    FORTY(LOAD_WORD)
    while (count--) {
        FORTY(THROUGH_ASSEMBLY)
#if !defined __wasm__ && !defined __AMDGPU__
        /* No outputs, which LLVM 22 loses when it spills them. */
        __asm__ goto("" : : "r"(v30) : "memory" : early);
#endif
        FORTY(CHOOSE)
    }
    opaque();
early:
    FORTY(WIDEN)
    return sum;
}

void interleave(const uint8_t *restrict in, uint8_t *restrict out, const float *restrict weights, int count) {
    for (int i = 0; i < count; i++, in += 3, out += 4) {
        out[0] = in[2];
        out[1] = weights[i] > 0.5F ? in[1] : in[0];
        out[2] = (uint8_t)((float)in[0] * weights[i]);
        out[3] = in[0] ^ in[1] ^ in[2];
    }
}
