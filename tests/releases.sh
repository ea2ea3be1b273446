#!/usr/bin/env bash
# Runs the tests on every pinned LLVM, or on the given major versions, and builds
# a driver with g++ against each, through the CMake package and through local_llvm.
# A release takes about 12 minutes on two cores.
#
# usage: tests/releases.sh [VERSION...]
set -uo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
mapfile -t versions < <(grep -oP '^build:llvm\K\d+' third_party/llvm/configs.bazelrc)
(($# == 0)) || versions=("$@")

# These releases have both kinds of pointer, so the tests also get the kind that
# their text would not.
declare -A other_pointers=([15]=-opaque-pointers [16]=-opaque-pointers=0)

status=0
summary=()

# usage: step LABEL COMMAND...
step() {
  local result=passed
  "${@:2}" || result=FAILED status=1
  summary+=("$1: $result")
}

external=$(tools/bazel info output_base)/external || exit
for version in "${versions[@]}"; do
  test=(tools/bazel test --config="llvm$version" --keep_going --strategy=CppCompile=local //...)
  step "LLVM $version" "${test[@]}"
  flag=${other_pointers[$version]:-}
  if [[ -n $flag ]]; then
    step "LLVM $version with $flag" "${test[@]}" --test_lang_filters=cc \
      --test_env=IGC_LLVM_FLAG="$flag"
  fi
  step "LLVM $version's package" env IGC_MODE=fastbuild \
    tests/consumer/package.sh "$external/igc_llvm$version/env" tools cmake
  step "LLVM $version as local_llvm" env IGC_OWN_LLVM="$external/igc_llvm$version/env" \
    tests/consumer/run.sh own_llvm
done
printf '%s\n' "${summary[@]}"
exit $status
