#!/usr/bin/env bash
# Loads the plugin into a stock opt, and into a stock clang if one is given.
#
# usage: plugin_test.sh PLUGIN IGC_OPT OPT [CLANG]
set -euo pipefail
source tests/integration/expect.sh

plugin=$PWD/$1 igc_opt=$2 opt=$3 clang=${4:-}
input=tests/integration/every_pass.ll
division='fdiv float %x, %y'

# LLVM 14 reads the command line before it loads a -load-pass-plugin, so there
# the plugin's flags need -load as well.
load=(-load-pass-plugin "$plugin")
if [[ "$("$opt" --version)" == *'version 14.'* ]]; then
  is_llvm14=true
  load_with_flags=(-load "$plugin" "${load[@]}")
else
  is_llvm14=false
  load_with_flags=("${load[@]}")
fi

# The host adds a data layout, and comments of its own.
functions() { "$@" -S "$input" | sed -n '/^define/,/^}/p'; }

# usage: expect_same_as_igc_opt PASS OPT_ARGUMENTS...
expect_same_as_igc_opt() {
  local expected actual
  expected=$(functions "$igc_opt" "-$1")
  actual=$(functions "$opt" "${@:2}")
  [[ "$expected" != "$(functions "$igc_opt")" ]] || fail "$1 changed nothing"
  diff <(echo "$expected") <(echo "$actual") || fail "opt ${*:2} differs"
}

test_new_pass_manager() {
  local pass
  for pass in igc-legalization igc-licm igc-pipeline; do
    expect_same_as_igc_opt $pass "${load[@]}" -passes=$pass
  done
  expect_error "in function 'booleans'" \
    "$opt" "${load[@]}" -passes=igc-verify-legal -disable-output "$input"

  local run=("$opt" "${load_with_flags[@]}" -S "$input"
    '-passes=function(instcombine,igc-legalization)')
  expect_no_output "$division" "${run[@]}" -platformtgllp
  expect_output "$division" "${run[@]}" -platformskl
}

test_legacy_pass_manager() {
  local pass legacy=(-enable-new-pm=0 -load "$plugin")
  for pass in igc-legalization igc-licm igc-pipeline; do
    expect_same_as_igc_opt $pass "${legacy[@]}" -$pass
  done
  expect_output "$division" \
    "$opt" "${legacy[@]}" -igc-legalization -platformskl -S "$input"
}

# Intel's library has a -preserve-nan. This host has every flag that we have.
test_beside_the_hosts_flags() {
  local ours
  ours=$("$opt" -load "$plugin" --help |
    awk -F '[ =<]+' '/^[A-Z]/ { is_ours = /^IGC/ } is_ours && /^ +--/ { print substr($2, 3) }' | xargs)
  [[ "$ours" == *preserve-nan* ]] || fail "the plugin's flags are only: $ours"
  local run=(env "HOST_FLAGS=$ours platformskl" "$opt"
    -load "$PWD/tests/integration/libhost_flags.so" -load "$plugin" "${load[@]}"
    -passes=igc-legalization -S "$input")
  expect_output 'fdiv float 1.0' "${run[@]}" -platformskl
  expect_output "$division" "${run[@]}" -igc-platformskl -igc-preserve-nan
}

test_clang() {
  local source=$TEST_TMPDIR/divide.c level
  echo 'float divide(float x, float y) { return x / y; }' >"$source"
  local compile=("$clang" -S -emit-llvm -fno-discard-value-names -o - "$source")
  expect_output "$division" "${compile[@]}" -O2

  compile+=(-fpass-plugin="$plugin")
  # The host divides, and the default GPU does not.
  expect_output "$division" "${compile[@]}" -O2
  compile+=(--target=spir64)
  expect_no_output "$division" "${compile[@]}" -O2
  for level in -O0 -O2; do
    expect_output 'fdiv float 1.0' "${compile[@]}" $level
  done

  # Only a library that -fplugin loads is there when -mllvm is read.
  compile+=(-O2 -fplugin="$plugin")
  expect_output "$division" "${compile[@]}" -mllvm -platformskl
  expect_output "$division" "${compile[@]}" -mllvm -igc-passes=igc-licm
  expect_error no-such-pass "${compile[@]}" -mllvm -igc-passes=no-such-pass
}

test_new_pass_manager
test_beside_the_hosts_flags
if $is_llvm14; then test_legacy_pass_manager; fi
if [[ -n "$clang" ]]; then test_clang; fi
