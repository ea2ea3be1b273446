# shellcheck shell=bash
# Assertions for the tests that are shell scripts.

fail() {
  printf 'FAILED: %s\n' "$@" >&2
  exit 1
}

# usage: expect_output TEXT COMMAND...
expect_output() {
  local output
  output=$("${@:2}" 2>&1) || fail "${*:2}: exit status $?" "$output"
  [[ "$output" == *"$1"* ]] || fail "${*:2}: no '$1' in its output" "$output"
}

# usage: expect_no_output TEXT COMMAND...
expect_no_output() {
  local output
  output=$("${@:2}" 2>&1) || fail "${*:2}: exit status $?" "$output"
  [[ "$output" != *"$1"* ]] || fail "${*:2}: '$1' in its output" "$output"
}

# usage: expect_error TEXT COMMAND...
# The command must exit with status 1, and so not by a signal.
expect_error() {
  local output status=0
  output=$("${@:2}" 2>&1) || status=$?
  ((status == 1)) || fail "${*:2}: exit status $status" "$output"
  [[ "$output" == *"$1"* ]] || fail "${*:2}: no '$1' in its output" "$output"
}
