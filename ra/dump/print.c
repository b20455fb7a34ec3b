#include "ra/dump/print.h"

void ra_dump_print_list(struct ra_text *text, const struct ra_dump *dump, struct ra_range list) {
    for (uint32_t i = 0; i < list.count; i++)
        ra_text_printf(text, "%s%s", i ? "," : "", ra_dump_register(dump, list, i));
}

static void print_effect(struct ra_text *text, const struct ra_dump *dump, const struct ra_dump_effect *effect) {
    const struct {
        const char *key;
        struct ra_range list;
    } lists[] = {{"defs", effect->defs}, {"uses", effect->uses},   {"clobbers", effect->clobbers},
                 {"rmw", effect->rmw},   {"early", effect->early}, {"implicit", effect->implicit}};
    for (size_t i = 0; i < RA_COUNT_OF(lists); i++) {
        if (lists[i].list.count)
            ra_text_printf(text, " %s=", lists[i].key);
        ra_dump_print_list(text, dump, lists[i].list);
    }
}

void ra_dump_print_claims(struct ra_text *text, const struct ra_dump *dump, const struct ra_dump_op *op) {
    const struct ra_dump_claims *claims = &dump->claims.at[op->claims];
    ra_text_put(text, " // ra:");
    print_effect(text, dump, &claims->effect);
    if (claims->size != RA_NONE)
        ra_text_printf(text, " size%s=%u", claims->size_is_bound ? "<" : "", claims->size);
    ra_text_put(text, claims->has_bytes ? " bytes=" : "");
    for (uint32_t i = 0; i < op->bytes.count; i++)
        ra_text_printf(text, "%02x", dump->bytes.at[op->bytes.first + i]);
}

static void print_map(struct ra_text *text, const struct ra_dump *dump, const char *key, struct ra_range map) {
    ra_text_printf(text, " %s=", key);
    for (uint32_t i = 0; i < map.count; i += 2)
        ra_text_printf(text, "%s%s:%s", i ? "," : "", ra_dump_register(dump, map, i),
                       ra_dump_register(dump, map, i + 1));
}

void ra_dump_print_rewrites(struct ra_text *text, const struct ra_dump *dump, const struct ra_dump_op *op) {
    struct ra_range rewrites = dump->claims.at[op->claims].rewrites;
    for (uint32_t i = 0; i < rewrites.count; i++) {
        const struct ra_dump_rewrite *rewrite = &dump->rewrites.at[rewrites.first + i];
        ra_text_put(text, "  .rewrite");
        print_map(text, dump, "defs", rewrite->def_map);
        print_map(text, dump, "uses", rewrite->use_map);
        ra_text_put(text, rewrite->declined ? " -> declined" : " ->");
        print_effect(text, dump, &rewrite->result);
        ra_text_put(text, "\n");
    }
}
