#!/bin/sh
# Runs one example as its reader would: examples.sh NAME RACHECK EXAMPLES [what that example needs]
set -eu
name=$1 racheck=$2 examples=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset RACHECK RACHECK_GAPS RACHECK_DUMP

# expect STATUS PATTERN COMMAND...
expect() {
    wanted=$1 pattern=$2 status=0
    shift 2
    "$@" >"$work/output" 2>&1 || status=$?
    cat "$work/output"
    test "$status" = "$wanted"
    grep -q -e "$pattern" "$work/output"
}

case $name in
toy)
    expect 1 'role-drift' "$racheck" tables --backend "$1"
    expect 0 '1 function checked' "$racheck" alloc --backend "$1" "$examples"/inputs/toy.before.ops "$examples"/inputs/toy.after.ops
    expect 0 '^store r5' "$2"
    expect 1 'wrong-value' env RACHECK=1 RACHECK_DUMP="$work/saved" "$2"
    expect 1 'wrong-value' "$racheck" alloc "$work"/saved/*.before.ops "$work"/saved/*.after.ops
    ;;
rust)
    rustc --version || exit 77
    rustc --edition 2021 --crate-type cdylib -o "$work/rust.so" "$examples/rust/backend.rs"
    expect 1 'Accumulate' "$racheck" tables --backend "$work/rust.so"
    grep -q ' 1 finding' "$work/output"
    ;;
script)
    python3 "$examples/script/dump_tables.py" >"$work/tables.ops"
    expect 1 'role-drift' "$racheck" "$work/tables.ops"
    grep -q ' 1 finding' "$work/output"
    ;;
cmake)
    [ "$HAS_CMAKE" = true ] && clang-22 --version || exit 77
    cmake -S "$examples/cmake" -B "$work/build" -G Ninja -DCMAKE_C_COMPILER=clang-22 -DRACHECK_PLUGIN="$(realpath "$1")"
    expect 0 '1 function checked' cmake --build "$work/build"
    ;;
esac
