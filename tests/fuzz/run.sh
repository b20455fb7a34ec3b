#!/usr/bin/env bash
# run.sh BUILD_FOLDER [SECONDS] [NAME]: fuzzes each target, or one, with libFuzzer under ASan and UBSan.
# The corpus grows in BUILD_FOLDER/corpus. An input that fails is left in BUILD_FOLDER/faults; once the fault is fixed,
# keep it under inputs/, where the tests replay it.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=${1:?usage: run.sh BUILD_FOLDER [SECONDS] [NAME]}
seconds=${2:-60}
mapfile -t names < <(ls "$here/inputs")
if [[ -n ${3:-} ]]; then
    [[ -d $here/inputs/$3 ]] || {
        echo "there is no fuzz target '$3'; the targets are: ${names[*]}" >&2
        exit 2
    }
    names=("$3")
fi

[[ -f $build/build.ninja ]] || CC=clang-22 meson setup "$build" "$here/../.." -Dcli=enabled -Dtests=enabled \
    -Dllvm=disabled -Dunicorn=disabled -Doptimization=1 -Db_sanitize=address,undefined -Db_lundef=false \
    -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all' >/dev/null
ninja -C "$build" "${names[@]/#/tests/fuzz/}"

status=0
for name in "${names[@]}"; do
    mkdir -p "$build/corpus/$name" "$build/faults"
    log=$build/$name.log
    if "$build/tests/fuzz/$name" -max_total_time="$seconds" -max_len=2048 -timeout=20 -dict="$here/words.dict" \
        -artifact_prefix="$build/faults/$name-" "$build/corpus/$name" "$here/inputs/$name" 2>"$log"; then
        echo "$name: $(tail -n 1 "$log")"
    else
        grep -v '^#[0-9]' "$log" | tail -n 60
        echo "$name: FAILED; the whole log is $log"
        status=1
    fi
done
exit $status
