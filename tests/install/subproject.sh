#!/usr/bin/env bash
# Another project fetches these sources from a git URL, and builds the library alone.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

mkdir origin
tar -C "$consumer/../../.." --exclude='./build*' --exclude=./.git --exclude-tag-all=build.ninja -c . | tar -C origin -x
git -C origin init -q -b main
git -C origin add -A
git -C origin -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm sources

cp -r "$consumer" project
mkdir project/subprojects
cat >project/subprojects/racheck.wrap <<END
[wrap-git]
url = file://$scratch/origin
revision = main
depth = 1

[provide]
dependency_names = racheck
END

meson setup build project --buildtype=plain --wrap-mode=forcefallback | tee setup.log
for feature in 'racheck command' 'LLVM plugin' 'execution module'; do
    grep "$feature.*: left out" setup.log
done
ninja -C build with_shared with_static
run_consumer build
