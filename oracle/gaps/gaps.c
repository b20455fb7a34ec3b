#include "oracle/gaps/gaps.h"

#include <string.h>

#define FIELD_NAME(id, name) name,
const char *const ra_gap_field_names[RA_GAP_FIELD_COUNT] = {RA_GAP_FIELDS(FIELD_NAME)};

struct ra_gaps *ra_gaps_new(const char *path) {
    struct ra_gaps *gaps = calloc(1, sizeof *gaps);
    if (!gaps)
        return nullptr;
    if (ra_names_intern(&gaps->strings, "", 0) == RA_GAP_ABSENT) {
        gaps->path = ra_names_intern(&gaps->strings, path, strlen(path));
        if (gaps->path != RA_NONE)
            return gaps;
    }
    ra_gaps_free(gaps);
    return nullptr;
}

void ra_gaps_free(struct ra_gaps *gaps) {
    if (!gaps)
        return;
    ra_names_free(&gaps->strings);
    ra_vec_free(&gaps->list);
    ra_index_free(&gaps->by_key);
    free(gaps);
}

bool ra_gaps_add(struct ra_gaps *gaps, const struct ra_gap *gap) {
    return ra_vec_push(&gaps->list, *gap) &&
           ra_index_add(&gaps->by_key, XXH3_64bits(&gap->key, sizeof gap->key), gaps->list.count - 1);
}

uint32_t ra_gaps_find(const struct ra_gaps *gaps, const struct ra_gap_key *key) {
    struct ra_probe probe = ra_index_probe(&gaps->by_key, XXH3_64bits(key, sizeof *key));
    for (uint32_t id; (id = ra_index_next(&gaps->by_key, &probe)) != RA_NONE;)
        if (memcmp(&gaps->list.at[id].key, key, sizeof *key) == 0)
            return id;
    return RA_NONE;
}

static bool is_blank(char c) {
    return c && ((unsigned char)c <= ' ' || c == '\x7f');
}

void ra_gap_normalise(struct ra_text *out, const char *value) {
    ra_text_clear(out);
    for (const char *at = value ? value : ""; *at;) {
        while (is_blank(*at))
            at++;
        const char *word = at;
        while (*at && !is_blank(*at))
            at++;
        if (at > word && out->length)
            ra_text_put(out, " ");
        ra_text_append(out, word, (size_t)(at - word));
    }
}

const char *ra_gap_field_of(const struct ra_finding *finding, enum ra_gap_field field) {
    bool of_function = ra_rule_oracle(finding->rule) == RA_ORACLE_ALLOCATION;
    const char *values[RA_GAP_FIELD_COUNT] = {
        [RA_GAP_FUNCTION] = of_function ? finding->site.function : nullptr,
        [RA_GAP_OP] = of_function ? nullptr : finding->site.op,
        [RA_GAP_REGISTER] = finding->reg,
        [RA_GAP_PASS] = finding->pass,
        [RA_GAP_MEASURED] = finding->measured,
    };
    return values[field];
}
