#!/usr/bin/env bash
# fold_test.sh - Runs igc_fold as a user would, on good and bad input.
set -euo pipefail

fold=$PWD/$1
stored=$PWD/$2
stored_blocks=$PWD/$3
cd "$TEST_TMPDIR"

# usage: expect STATUS PATTERN ARGUMENTS...
expect() {
  local wanted=$1 pattern=$2 status=0 output
  shift 2
  output=$("$fold" "$@" 2>&1) || status=$?
  # shellcheck disable=SC2053 # The pattern is a glob.
  if [[ $status != "$wanted" || $output != $pattern ]]; then
    echo "igc_fold $* exited with $status, and printed: $output"
    exit 1
  fi
}

unhex() {
  printf '%b' "$(sed -E 's/#.*//; s/([0-9a-f]{2})/\\x\1/g' "$1" | tr -d ' \n')"
}

unhex "$stored" >program
printf '\x9c\xff\xff\xff' >first
printf '\0\0\0\0\0\0\x20\xc0' >last
head -c 100 program >short

# The first three results are cb0[0], cb14[4] and uav5.z at LOD 3.
expect 0 $'0xffffff9c\n0xc0200000\n0x00000007\n*' \
  program --cb0=first --cb14=last --resinfo=uav5:3:5,6,7,8
expect 0 $'0x00000000\n0x00000000\n0x00000000\n*' program --cb14=first
expect 0 '*%1 = load f32 cb14*dword 0 = %0*' --dump program

expect 1 '*short: the program is cut short*' short
expect 1 '*first: not a derived-constants program' first
expect 1 '*missing: No such file*' missing
expect 1 '*missing: No such file*' program --cb3=missing
expect 1 '*--resinfo=uav5:3:1,2: expected*' program --resinfo=uav5:3:1,2
expect 1 '*--cb15*' program --cb15=first
expect 1 "*Unknown command line argument '-has-anything'*" program -has-anything

expect 0 '*target triple = "spir64"*define void @main(*addrspace(1)*@llvm.sqrt*' \
  program --emit-llvm=main --triple=spir64 --addrspace=1
expect 1 '*short: the program is cut short*' short --emit-llvm
expect 1 '*@llvm.sqrt.f32 is taken' program --emit-llvm=llvm.sqrt.f32

unhex "$stored_blocks" >blocks
expect 0 $'0xc0200000\n0xffffff9c\n0x0000ffff\n0xffffff9c\n0x00000000\n*' blocks \
  --push-constants=last --arg=2:first --bindless=64:first --bindless=0xc0200080:first
expect 1 '*--arg=first: expected*' blocks --arg=first
