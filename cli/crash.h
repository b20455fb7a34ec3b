/* Turns a crash inside a backend into an error that names the op that it was given. */
#ifndef CLI_CRASH_H
#define CLI_CRASH_H

#include <racheck/report.h>

/* Also catches a backend that calls exit, which could otherwise pass for success. */
void crash_install(void);

/* This thread is about to hand the backend this op, or this function if the site has no op. The site's strings must
 * last until the next call of either function. */
void crash_watch(struct ra_site site);
void crash_unwatch(void);

#endif
