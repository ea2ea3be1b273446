#!/usr/bin/env bash
# The same input gives the same bytes, wherever the heap happens to lie.
#
# usage: determinism_test.sh IGC_OPT SHADER...
set -euo pipefail
source tests/integration/expect.sh

igc_opt=$1
out=$TEST_TMPDIR

# usage: compile SHADER NAME
compile() {
  "$igc_opt" -inputps -igc-pipeline "$1" -o "$out/$2.bc" \
    --cb-program="$out/$2.cb"
}

for shader in "${@:2}"; do
  compile "$shader" first
  # Each of these makes glibc hand out addresses in another order.
  for tunable in tcache_count=0 mxfast=0 mmap_threshold=64 perturb=165; do
    GLIBC_TUNABLES=glibc.malloc.$tunable compile "$shader" again
    for kind in bc cb; do
      cmp "$out/first.$kind" "$out/again.$kind" ||
        fail "$shader differs with $tunable"
    done
  done
done
