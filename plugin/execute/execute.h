/* The execution oracle joined to its modules. */
#ifndef PLUGIN_EXECUTE_EXECUTE_H
#define PLUGIN_EXECUTE_EXECUTE_H

#include "oracle/execution/execution.h"
#include "oracle/sentinel/catalogue.h"

/* Loads racheck-unicorn.so and racheck-assembler.so. */
extern const struct ra_equipment ra_installed_equipment;

/* ra_execute_tables with a watch, which may be NULL. */
enum ra_status ra_execute_catalogue(const struct ra_backend *backend, const struct ra_watch *watch, unsigned jobs,
                                    struct ra_report *report, struct ra_error *error);

#endif
