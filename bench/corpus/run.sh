#!/usr/bin/env bash
# Compiles real and random programs with and without the plugin, and prints the table of docs/llvm.md.
#
#   bench/corpus/run.sh WORK_FOLDER [GROUP...]      groups: stb xxhash cxx rust extensions allocators csmith stress others
#
# PLUGIN names the plugin, PROGRAMS the number of random programs of each kind, and TARGETS some of the four targets.
# IR and the objects' digests are kept in the work folder, so a second run costs one llc for each module.
# The status is 1 if there is a finding, a crash or an object that differs.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
plugin=$(realpath "${PLUGIN:-$here/../../build/racheck-llvm.so}")
programs=${PROGRAMS:-500}
read -ra targets <<<"${TARGETS:-x86-64 aarch64 thumb2 riscv64}"
work=$(realpath -m "${1:?name a work folder}")
shift
mkdir -p "$work"/{source,include,ir,digests,results}
ln -sf /usr/include/{stb,nlohmann,xxhash.h} "$work/include"

levels=(O0 O2 Os)
declare -A triples=([x86-64]=x86_64-linux-gnu [aarch64]=aarch64-linux-gnu [thumb2]=thumbv7em-none-eabihf
  [riscv64]=riscv64-linux-gnu)
declare -A front_flags=([x86-64]="" [aarch64]="" [riscv64]="" [thumb2]="-mcpu=cortex-m4 -isystem /usr/include/newlib")
declare -A back_flags=([x86-64]="" [aarch64]="" [thumb2]="-mcpu=cortex-m4" [riscv64]="-mattr=+m,+a,+f,+d,+c")

# check NAME LEVEL [LLC_FLAG...]: one module, under $group and $target.
check() {
  local ir=$work/ir/$1.bc level=${2/Os/O2} results=$work/results/$group.$target
  shift 2
  local llc=(timeout 120 llc-22 "-$level" -filetype=obj -relocation-model=pic "$@" "$ir" -o -)
  [[ $target == thumb2 ]] && llc[5]=-relocation-model=static
  local digest
  digest=$work/digests/$(basename "$ir")$(tr -c 'a-zA-Z0-9\n' _ <<<"$level $*")
  if [[ ! -f $digest ]]; then
    { "${llc[@]}" | sha256sum >"$digest"; } 2>/dev/null || : >"$digest"
  fi
  local outcome=identical seen
  if [[ ! -s $digest ]]; then
    outcome=uncompilable
  elif ! seen=$("${llc[@]}" --load-pass-plugin="$plugin" -racheck-warn -racheck-report="$results.json" \
    2>>"$results.log" | sha256sum); then
    outcome=crashed
  elif [[ $seen != "$(<"$digest")" ]]; then
    outcome=different
  fi
  echo "$outcome $ir -$level $*" >>"$results.modules"
}

# compile NAME LEVEL SOURCE [CLANG_FLAG...]: makes IR for $target, and checks it.
compile() {
  local name=$1.$target.$2 level=$2 source=$3
  shift 3
  # shellcheck disable=SC2086 # a list of flags
  [[ -f $work/ir/$name.bc ]] || clang-22 --target="${triples[$target]}" ${front_flags[$target]} "-$level" "$@" -w \
    -I "$work/include" -emit-llvm -c "$source" -o "$work/ir/$name.bc"
  # RISC-V takes its calling convention from the module's processor, not the function's.
  local processor=()
  [[ $target != riscv64 ]] || processor=("${back_flags[$target]}")
  check "$name" "$level" "${processor[@]}" "${llc_flags[@]}"
}

compile_every_way() {
  for level in "${levels[@]}"; do
    compile "$1" "$level" "${@:2}"
    compile "$1-g" "$level" "${@:2}" -g
  done
}

stb_libraries=(image image_write image_resize truetype vorbis)
for library in "${stb_libraries[@]}"; do
  printf '#define STB_%s_IMPLEMENTATION\n#include <stb/stb_%s.h>\n' "${library^^}" "$library" >"$work/source/$library.c"
done
printf '#define XXH_STATIC_LINKING_ONLY\n#define XXH_IMPLEMENTATION\n#include <xxhash.h>\n' >"$work/source/xxhash.c"

group_stb() {
  for library in "${stb_libraries[@]}"; do
    compile_every_way "$library" "$work/source/$library.c"
  done
}

group_xxhash() {
  compile_every_way xxhash "$work/source/xxhash.c"
}

group_cxx() {
  local headers=()
  if [[ $target == thumb2 ]]; then
    local library
    library=$(echo /usr/include/newlib/c++/*)
    headers=(-I "$library" -I "$library/arm-none-eabi/thumb/v7e-m+fp/hard")
  fi
  compile_every_way json "$here/json.cpp" "${headers[@]}"
}

# rustc brings only the host's standard library, so its IR is handed to the other targets as it is.
group_rust() {
  local -A opt_levels=([O0]=0 [O2]=2 [Os]=s)
  for level in "${levels[@]}"; do
    for debug in 0 2; do
      local name=rust-$debug.$level
      [[ -f $work/ir/$name.bc ]] ||
        rustc --crate-type=lib --emit=llvm-ir -C "opt-level=${opt_levels[$level]}" -C "debuginfo=$debug" \
          -C codegen-units=1 "$here/words.rs" -o - |
        sed -E 's/ "(target-cpu|probe-stack)"="[^"]*"//g' | llvm-as-22 -o "$work/ir/$name.bc"
      # shellcheck disable=SC2086
      check "$name" "$level" -mtriple="${triples[$target]}" ${back_flags[$target]}
    done
  done
}

# Vector units, long double and inline assembly.
group_extensions() {
  local -A choices=(
    [x86-64]="-march=skylake-avx512,-mprefer-vector-width=512 -march=haswell -march=diamondrapids"
    [aarch64]="-march=armv8.2-a+sve+fp16 -mcpu=neoverse-n1"
    [thumb2]="-mcpu=cortex-m55 -mcpu=cortex-a9,--target=thumbv7a-none-eabihf,-mthumb,-mfpu=neon,-ffast-math -fPIC"
    [riscv64]="-march=rv64gcv -march=rv64gc_zba_zbb_zbs_zicond")
  compile_every_way numeric "$here/numeric.c"
  for choice in ${choices[$target]}; do
    for source in "$here/numeric.c" "$work"/source/{image,image_resize,vorbis,xxhash}.c; do
      # shellcheck disable=SC2086
      compile "$(basename "$source" .c)${choice//[^a-zA-Z0-9]/_}" O3 "$source" ${choice//,/ }
    done
    # shellcheck disable=SC2086
    compile "numeric${choice//[^a-zA-Z0-9]/_}" O0 "$here/numeric.c" ${choice//,/ }
  done
}

group_allocators() {
  for choice in -regalloc=basic -regalloc=pbqp -regalloc=fast,-optimize-regalloc=false; do
    read -ra llc_flags <<<"${choice//,/ }"
    for source in "$here/numeric.c" "$work"/source/{image_write,truetype}.c; do
      compile "$(basename "$source" .c)" O2 "$source"
    done
  done
}

# The random programs take the levels, -g and the allocators in turn.
rotate() {
  local allocators=(greedy greedy basic greedy pbqp)
  level=${levels[$1 % 3]}
  with_debug=$(($1 / 3 % 2))
  llc_flags=()
  [[ $level == O0 ]] || llc_flags=("-regalloc=${allocators[$1 % 5]}")
}

group_csmith() {
  for ((seed = 1; seed <= programs; seed++)); do
    local source=$work/source/csmith$seed.c
    # Static functions would mostly be optimised away.
    [[ -f $source ]] || (cd "$work/source" && csmith --seed "$seed" --max-funcs 4 --max-block-depth 3 \
      --max-array-dim 2 --max-array-len-per-dim 4 --no-checksum --nomain | sed "s,^static \(.*func_\),\1," >"$source")
    rotate "$seed"
    compile "csmith$seed" "$level" "$source" -I /usr/include/csmith -g$((2 * with_debug))
  done
}

group_stress() {
  local -A features=([x86-64]="+sse2 +avx2 +avx512f,+avx512vl,+avx512bw,+avx512dq +sse4.2"
    [aarch64]="+neon +neon +sve +neon" [riscv64]="+c +v +zba,+zbb +c" [thumb2]="+dsp +dsp +mve.fp,+armv8.1-m.main +dsp")
  local choices
  read -ra choices <<<"${features[$target]}"
  for ((seed = 1; seed <= programs; seed++)); do
    rotate "$seed"
    local name=stress$seed passes=(verify debugify) attributes=()
    [[ $level == Os ]] && attributes=(-force-attribute=optsize)
    [[ -f $work/ir/$name.bc ]] || llvm-stress-22 -seed "$seed" -size 150 |
      opt-22 "-passes=forceattrs,${passes[with_debug]}" "${attributes[@]}" -o "$work/ir/$name.bc"
    # shellcheck disable=SC2086
    check "$name" "$level" -mtriple="${triples[$target]}" ${back_flags[$target]} -mattr="${choices[seed % 4]}" \
      "${llc_flags[@]}"
  done
}

# Targets that have no dialect of their own, and the other variants of those that have.
group_others() {
  [[ $target == "${targets[0]}" ]] || return 0
  for target in powerpc64le-linux-gnu powerpc-linux-gnu s390x-linux-gnu mips64el-linux-gnuabi64 mips-linux-gnu \
    loongarch64-linux-gnu sparcv9-linux-gnu hexagon i686-linux-gnu x86_64-windows-msvc aarch64_be-linux-gnu \
    arm64-apple-macos armv7-linux-gnueabihf thumbv6m-none-eabi riscv32 wasm32 amdgcn-amd-amdhsa; do
    triples[$target]=$target
    front_flags[$target]="-ffreestanding -nogpulib"
    rm -f "$work/results/$group.$target".*
    for level in O0 O2; do
      compile numeric "$level" "$here/numeric.c"
      compile sprintf "$level" /usr/include/stb/stb_sprintf.h -xc -DSTB_SPRINTF_IMPLEMENTATION
    done
  done
}

print_table() {
  echo '| Programs | Target | Modules | Identical objects | Functions | Proved | Findings |'
  echo '|---|---|--:|--:|--:|--:|--:|'
  for modules in "$work"/results/*.modules; do
    local name=${modules%.modules}
    touch "$name.json"
    jq -rs --arg name "$(basename "$name")" --arg all "$(grep -vc ^uncompilable "$modules")" \
      --arg same "$(grep -c ^identical "$modules")" '
      (map(.functions.checked) | add // 0) as $checked | (map(.functions.unchecked) | add // 0) as $unchecked |
      ([.[] | [.findings[].function] | unique | length] | add // 0) as $faulty |
      "| \($name | sub("\\."; " | ")) | \($all) | \($same) | \($checked + $unchecked) | \($checked - $faulty) | " +
      "\(map(.findings | length) | add // 0) |"' "$name.json"
  done
  echo
  echo "Modules that llc cannot compile even without the plugin: $(cat "$work"/results/*.modules | grep -c ^uncompilable)"
  jq -r '.unchecked[]?.reason' "$work"/results/*.json | sort | uniq -c | sort -rn
}

groups=("$@")
((${#groups[@]})) || groups=(stb xxhash cxx rust extensions allocators csmith stress others)
for group in "${groups[@]}"; do
  for target in "${targets[@]}"; do
    llc_flags=()
    rm -f "$work/results/$group.$target".*
    "group_$group"
  done
done
print_table
! grep -hE '^(crashed|different)' "$work"/results/*.modules && ! grep -q '"rule"' "$work"/results/*.json
