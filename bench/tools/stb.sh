#!/bin/sh
# Compiles an stb library, or the first COUNT of five, as one module:  stb.sh TARGET LIBRARY|COUNT CLANG_OPTIONS...
set -eu
target=$1 libraries=$2
shift 2

case $target in
x86-64) set -- --target=x86_64-linux-gnu "$@" ;;
aarch64 | riscv64) set -- --target="$target-linux-gnu" -isystem "/usr/$target-linux-gnu/include" "$@" ;;
thumb2) set -- --target=thumbv7em-none-eabihf -mcpu=cortex-m4 -isystem /usr/include/newlib "$@" ;;
esac

case $libraries in
[1-5]) libraries=$(printf '%s\n' sprintf image image_write truetype image_resize | head -n "$libraries") ;;
esac

for library in $libraries; do
    echo "#define STB_$(echo "$library" | tr '[:lower:]' '[:upper:]')_IMPLEMENTATION"
    echo "#include <stb_$library.h>"
done | clang-22 -w -I/usr/include/stb -DSTBI_NO_THREAD_LOCALS -x c - "$@"
