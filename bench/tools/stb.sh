#!/bin/sh
# Compiles the first COUNT of five stb libraries as one module:  stb.sh TARGET COUNT CLANG_OPTIONS...
set -eu
target=$1 count=$2
shift 2

case $target in
x86-64) set -- --target=x86_64-linux-gnu "$@" ;;
aarch64 | riscv64) set -- --target="$target-linux-gnu" -isystem "/usr/$target-linux-gnu/include" "$@" ;;
thumb2) set -- --target=thumbv7em-none-eabihf -mcpu=cortex-m4 -isystem /usr/include/newlib "$@" ;;
esac

printf '%s\n' image image_write truetype image_resize sprintf | head -n "$count" | while read -r library; do
    echo "#define STB_$(echo "$library" | tr '[:lower:]' '[:upper:]')_IMPLEMENTATION"
    echo "#include <stb_$library.h>"
done | clang-22 -w -I/usr/include/stb -DSTBI_NO_THREAD_LOCALS -x c - "$@"
