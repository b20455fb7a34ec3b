/* All of libracheck. */
#ifndef RACHECK_RACHECK_H
#define RACHECK_RACHECK_H

#include <racheck/allocation.h>
#include <racheck/backend.h>
#include <racheck/code.h>
#include <racheck/execute.h>
#include <racheck/format.h>
#include <racheck/function.h>
#include <racheck/gaps.h>
#include <racheck/generic.h>
#include <racheck/hash.h>
#include <racheck/hook.h>
#include <racheck/meaning.h>
#include <racheck/report.h>
#include <racheck/status.h>
#include <racheck/tables.h>
#include <racheck/thumb2.h>

#endif
