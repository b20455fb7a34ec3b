/* Someone else's program, in C or C++. It prints the library's version, and the summary of a check. */
#include <racheck/racheck.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    const char *claims = "mov r0, r1 // ra: defs=r0 uses=r1 bytes=0846";
    bool executes = count > 1 && strcmp(arguments[1], "execute") == 0;
    struct ra_report *report = ra_report_new();
    if (!report)
        return EXIT_FAILURE;
    enum ra_status status = executes ? ra_execute_claims(claims, strlen(claims), NULL, 1, report, NULL)
                                     : ra_check_tables(ra_thumb2_backend(), report, NULL);
    char *text = ra_format_report(report, NULL);
    printf("racheck %s\n%s", ra_version(), text ? text : "");
    bool passed = status == RA_OK && ra_report_verdict(report) == RA_CONSISTENT;
    free(text);
    ra_report_free(report);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
