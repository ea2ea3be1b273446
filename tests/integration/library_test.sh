#!/usr/bin/env bash
# Checks what the library shows to a program: its symbols and its headers.
#
# usage: library_test.sh LLVM_NM HEADER_LIST LIBRARY
set -euo pipefail
source tests/integration/expect.sh

nm=$1 headers=$2 library=$3
symbols=$TEST_TMPDIR/symbols
"$nm" --extern-only --format=posix "$library" >"$symbols"

# usage: expect_no_symbol PATTERN COMPLAINT
expect_no_symbol() {
  if grep -E "$1" "$symbols"; then fail "$2"; fi
}

# Inline functions and templates are weak, and so cannot clash.
strong='[^ ]* [TDBR] '
grep -qE "^_ZN3IGC$strong" "$symbols" || fail "nm lists none of our symbols"
expect_no_symbol "^_Z(T[VIS])?NK?4llvm$strong" "it defines symbols of LLVM's"
expect_no_symbol '^_Z(T[VIS])?NK?4llvm2cl' "it has a command-line option"
expect_no_symbol '^_Z[A-Z]*4absl' "it uses Abseil"

diff tests/integration/public_headers.txt "$headers" ||
  fail "the headers of //:igc are not those in public_headers.txt"
