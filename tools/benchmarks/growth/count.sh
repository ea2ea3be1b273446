#!/usr/bin/env bash
# Prints how each pass's CPU instructions grow with a function ten times as
# large. Unlike time, they do not depend on the caches. It needs valgrind.
#
# usage: count.sh [PASS]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
tools/bazel build -c opt --config=llvm14 //tools:igc_opt //tools/benchmarks/growth
bazel-bin/tools/benchmarks/growth/growth --write="$scratch" "$@" >/dev/null

# usage: count PASS FILE
count() {
  rm -f "$scratch/profile"
  valgrind --quiet --tool=callgrind --callgrind-out-file="$scratch/profile" \
    --toggle-collect='llvm::legacy::PassManager::run(*' \
    bazel-bin/tools/igc_opt -inputps -disable-output "-$1" "$2" 2>"$scratch/said" ||
    [[ "$2" == *refused* ]] || cat "$scratch/said" >&2
  sed -n 's/^summary: //p' "$scratch/profile"
}

for file in "$scratch"/*.1.ll; do
  name=$(basename "$file" .1.ll)
  small=$(count "${name%%:*}" "$file")
  large=$(count "${name%%:*}" "$scratch/$name.10.ll")
  awk -v name="$name" "BEGIN { printf \"%5.1f  %s\\n\", $large / $small, name }"
done
