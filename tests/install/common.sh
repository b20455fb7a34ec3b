# shellcheck shell=bash
# Starts a test in an empty folder whose name holds a space, and shows each command.
set -euxo pipefail

# shellcheck disable=SC2034 # the tests use it
consumer=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/consumer
scratch=$(realpath "$(mktemp -d -t 'racheck test.XXXXXX')")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH PKG_CONFIG_PATH DESTDIR GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

needed_by() {
    readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}

# Both programs of the consumer, built in this folder, pass; and one holds the library itself.
run_consumer() {
    "$1/with_shared"
    "$1/with_static"
    [[ $(needed_by "$1/with_shared") == *libracheck.so* && $(needed_by "$1/with_static") != *racheck* ]]
}
