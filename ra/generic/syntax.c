#include "ra/generic/syntax.h"

#define RA_KEYWORD_ENTRY(id, text, flag) {text, flag},
const struct ra_keyword_entry ra_keywords[RA_KEYWORD_COUNT] = {{"", 0}, RA_KEYWORDS(RA_KEYWORD_ENTRY)};

/* Letters include _ . $ and the bytes past ASCII, but for those that start Unicode's spaces and punctuation in UTF-8:
 * taken into a name, a no-break space would silently make it another. */
const uint8_t ra_char_classes[256] = {
    0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, /* 00 */
    1, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0, 0, 0, 0, 0, 0, /* 20 */
    0, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 0, 0, 0, 0, 3, /* 40 */
    0, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 0, 0, 0, 0, 0, /* 60 */
    3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, /* 80 */
    3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, /* a0 */
    3, 3, 0, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, /* c0 */
    3, 3, 0, 0, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 0, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, /* e0 */
};

enum ra_keyword ra_keyword_spelled(const char *text, size_t length) {
    for (unsigned keyword = RA_KEYWORD_NONE + 1; keyword < RA_KEYWORD_COUNT; keyword++)
        if (ra_view_is((struct ra_view){text, length}, ra_keywords[keyword].text))
            return (enum ra_keyword)keyword;
    return RA_KEYWORD_NONE;
}
