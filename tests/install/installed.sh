#!/usr/bin/env bash
# installed.sh BUILD PREFIX BINDIR LIBDIR INCLUDEDIR MANDIR: installs a build, moves it, and uses it as others would.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

meson install -C "$1" --no-rebuild --quiet --destdir "$scratch/staged"
prefix=$scratch/moved
mv "staged$2" "$prefix"
bin=$prefix/$3 lib=$prefix/$4 include=$prefix/$5 man=$prefix/$6
export PKG_CONFIG_PATH=$lib/pkgconfig

shared_library_is_self_contained() {
    local version
    version=$(pkg-config --modversion racheck)
    [[ $(readelf -d "$lib/libracheck.so") == *"soname: [libracheck.so.${version%%.*}]"* ]]
    [[ $(needed_by "$lib/libracheck.so" | grep -cvE '^(libc|libxxhash|ld-linux.*)\.so') == 0 ]]
}

only_the_public_api_is_exported() {
    diff <(sed -n 's/^RA_API [^(]*\b\(ra_[a-z0-9_]*\)(.*/\1/p' "$include"/racheck/*.h | sort) \
        <(nm -D --defined-only -j "$lib/libracheck.so" | sort)
    # The static library hides nothing, so all its names need the prefix.
    [[ $(nm -g --defined-only -j "$lib/libracheck.a" | grep -vE '^(ra_|$)|:$' || true) == '' ]]
}

each_header_stands_alone() {
    local header flags=(-fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -I "$include")
    for header in "$include"/racheck/*.h; do
        header=racheck/${header##*/}
        cc -x c -std=c11 "${flags[@]}" - <<<"#include <$header>"
        c++ -x c++ -std=c++11 "${flags[@]}" - <<<"#include <$header>"
        [[ $header == racheck/racheck.h ]] || grep -F "#include <$header>" "$include/racheck/racheck.h"
    done
}

pkg_config_links_c_and_cpp() {
    # pkg-config escapes spaces for the shell.
    eval "c++ -x c++ \"\$consumer/main.c\" -o with_shared -Wl,-rpath,\"\$lib\" $(pkg-config --cflags --libs racheck)"
    eval "cc \"\$consumer/main.c\" -o with_static $(pkg-config --cflags racheck) \"\$lib/libracheck.a\""
    run_consumer .
}

cmake_finds_the_package() {
    cmake -G Ninja -S "$consumer" -B cmake -DCMAKE_PREFIX_PATH="$prefix" | tee cmake.log
    cmake --build cmake
    run_consumer cmake
}

command_runs() {
    env -i "$bin/racheck" tables
    [[ $(groff -man -Tascii -ww -P-cbu "$man/man1/racheck.1" 2>&1) == RACHECK* ]]
}

emulator_is_found() {
    env -i ./with_shared execute
    [[ -x $bin/racheck ]] || return 0
    ln -s "$bin/racheck" linked
    env -i ./linked - <<<'mov r0, r1 // ra: defs=r0 uses=r1 bytes=0846'
}

plugin_is_found() {
    local plugin=$lib/racheck/racheck-llvm.so
    [[ $(pkg-config --variable=llvm_plugin racheck | tr -d '\\\n') -ef $plugin ]]
    if [[ $HAS_CMAKE == true ]]; then grep -F "plugin: $plugin" cmake.log; fi
    [[ -x $bin/racheck ]] || return 0
    [[ $(env -i "$bin/racheck" --print-plugin) == "$plugin" ]]
    printf 'define i32 @f(i32 %%a) {\n  ret i32 %%a\n}\n' >f.ll
    env -i "$bin/racheck" f.ll
}

shared_library_is_self_contained
only_the_public_api_is_exported
each_header_stands_alone
pkg_config_links_c_and_cpp
if [[ $HAS_CMAKE == true ]]; then cmake_finds_the_package; fi
if [[ -e $bin/racheck ]]; then command_runs; fi
if [[ -e $lib/racheck/racheck-unicorn.so ]]; then emulator_is_found; fi
if [[ -e $lib/racheck/racheck-llvm.so ]]; then plugin_is_found; fi
