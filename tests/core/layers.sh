#!/bin/sh
# Includes point one way: cli, plugin -> oracle -> liveness, rewrite -> ra.
cd "$1" || exit 2
status=0
forbid() {
    grep -rnE "^#include [\"<]($2)" "$1" && status=1
}
forbid ra '(cli|plugin|oracle|liveness|rewrite)/'
forbid liveness '(cli|plugin|oracle|rewrite)/'
forbid rewrite '(cli|plugin|oracle|liveness)/'
forbid oracle '(cli|plugin)/|.*thumb2'
forbid plugin 'cli/'
exit $status
