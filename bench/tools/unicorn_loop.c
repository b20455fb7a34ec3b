/* The peer of the execution oracle: Thumb-2 claims with `bytes`, run on Unicorn in the plainest way, as often as
 * racheck runs one instruction. It watches r0 to r12, maps no data, and prints no witness.
 *
 *     unicorn_loop FILE
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

enum { REGISTERS = 13, PAIRS = 185, CODE_ADDRESS = 0x10000, CODE_SIZE = 0x1000 };

struct claim {
    unsigned defs, uses; /* a bit for each register */
    size_t length;
    uint8_t code[CODE_SIZE];
};

static void require(uc_err error) {
    if (error != UC_ERR_OK) {
        fprintf(stderr, "unicorn_loop: %s\n", uc_strerror(error));
        exit(2);
    }
}

static unsigned registers_after(const char *line, const char *key) {
    char *at = strstr(line, key);
    unsigned mask = 0;
    for (at = at ? at + strlen(key) : nullptr; at && *at == 'r'; at += *at == ',')
        mask |= 1U << strtoul(at + 1, &at, 10) % 16;
    return mask;
}

static bool read_claim(const char *line, struct claim *claim) {
    const char *hex = strstr(line, "bytes=");
    if (!hex)
        return false;
    hex += strlen("bytes=");
    claim->defs = registers_after(line, "defs=");
    claim->uses = registers_after(line, "uses=");
    claim->length = strspn(hex, "0123456789abcdef") / 2;
    for (size_t i = 0; i < claim->length; i++)
        claim->code[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, nullptr, 16);
    return true;
}

static uint32_t draw(void) {
    static const uint32_t corners[] = {0, 1, 31, 32, 0x7fffffff, 0x80000000, 0xffffffff};
    uint32_t noise = (uint32_t)mrand48();
    return lrand48() % 2 ? noise : corners[noise % (sizeof corners / sizeof *corners)];
}

static void run(uc_engine *engine, const struct claim *claim, const uint32_t *in, uint32_t *out) {
    for (int i = 0; i < REGISTERS; i++)
        require(uc_reg_write(engine, UC_ARM_REG_R0 + i, &in[i]));
    require(uc_emu_start(engine, CODE_ADDRESS | 1, CODE_ADDRESS + claim->length, 0, 0));
    for (int i = 0; i < REGISTERS; i++)
        require(uc_reg_read(engine, UC_ARM_REG_R0 + i, &out[i]));
}

static unsigned differing(const uint32_t *a, const uint32_t *b) {
    unsigned mask = 0;
    for (int i = 0; i < REGISTERS; i++)
        mask |= (unsigned)(a[i] != b[i]) << i;
    return mask;
}

/* The two runs of a pair agree on the uses alone. */
static bool is_true(uc_engine *engine, const struct claim *claim) {
    require(uc_mem_write(engine, CODE_ADDRESS, claim->code, claim->length));
    require(uc_ctl_remove_cache(engine, (uint64_t)CODE_ADDRESS, (uint64_t)CODE_ADDRESS + CODE_SIZE));
    for (int pair = 0; pair < PAIRS; pair++) {
        uint32_t in[2][REGISTERS], out[2][REGISTERS];
        for (int i = 0; i < REGISTERS; i++) {
            in[0][i] = draw();
            in[1][i] = claim->uses >> i & 1 ? in[0][i] : draw();
        }
        run(engine, claim, in[0], out[0]);
        run(engine, claim, in[1], out[1]);
        if ((differing(in[0], out[0]) & ~claim->defs) || (differing(out[0], out[1]) & claim->defs))
            return false;
    }
    return true;
}

int main(int count, char **arguments) {
    uc_engine *engine = nullptr;
    require(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine));
    require(uc_mem_map(engine, CODE_ADDRESS, CODE_SIZE, UC_PROT_ALL));
    FILE *file = count == 2 ? fopen(arguments[1], "r") : nullptr;
    if (!file) {
        fputs("usage: unicorn_loop FILE\n", stderr);
        return 2;
    }
    unsigned checked = 0, faulty = 0;
    struct claim claim;
    for (char line[2 * CODE_SIZE]; fgets(line, sizeof line, file);) {
        if (read_claim(line, &claim)) {
            checked++;
            faulty += !is_true(engine, &claim);
        }
    }
    fclose(file);
    uc_close(engine);
    printf("%u claims checked, %u false\n", checked, faulty);
    return faulty != 0;
}
