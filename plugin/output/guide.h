/* What each rule means, for `racheck --explain`, SARIF and docs/rules.md. */
#ifndef RA_PLUGIN_OUTPUT_GUIDE_H
#define RA_PLUGIN_OUTPUT_GUIDE_H

#include <racheck/report.h>

struct ra_rule_guide {
    const char *title; /* one sentence */
    const char *meaning, *miscompile, *fix;
};

const struct ra_rule_guide *ra_rule_guide(enum ra_rule rule);

#endif
