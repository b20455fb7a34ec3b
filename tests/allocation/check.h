/* Checks a pair of generic functions written in a test. A semicolon stands for a line break. */
#ifndef TESTS_ALLOCATION_CHECK_H
#define TESTS_ALLOCATION_CHECK_H

#include <criterion/criterion.h>
#include <racheck/allocation.h>

struct outcome {
    enum ra_verdict verdict;
    size_t count;
    enum ra_rule rule; /* these three are of the first finding */
    char reg[64];
    uint32_t line; /* the first line of the text is 1 */
    char text[4096];
};

struct outcome check_pair(const char *before, const char *after);

void expect_proved(const char *before, const char *after);
/* Exactly one finding. `reg` may be NULL. */
struct outcome expect_finding(const char *before, const char *after, enum ra_rule rule, const char *reg);
void expect_wrong_value(const char *before, const char *after, const char *reg);

#define expect_says(outcome, words) cr_expect(strstr((outcome).text, words), "no '%s' in\n%s", words, (outcome).text)

#endif
