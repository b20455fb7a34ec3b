#include <racheck/report.h>

#include <string.h>

#define ORACLE_NAME(id, name) name,
static const char *const oracle_names[] = {RA_ORACLES(ORACLE_NAME)};

#define RULE_ROW(id, name, oracle) {name, RA_ORACLE_##oracle},
static const struct {
    const char *name;
    enum ra_oracle oracle;
} rules[] = {RA_RULES(RULE_ROW)};

const char *ra_oracle_name(enum ra_oracle oracle) {
    return oracle_names[oracle];
}

const char *ra_rule_name(enum ra_rule rule) {
    return rules[rule].name;
}

enum ra_oracle ra_rule_oracle(enum ra_rule rule) {
    return rules[rule].oracle;
}

enum ra_rule ra_rule_named(const char *name) {
    enum ra_rule rule = 0;
    while (rule < RA_RULE_COUNT && strcmp(rules[rule].name, name) != 0)
        rule++;
    return rule;
}
