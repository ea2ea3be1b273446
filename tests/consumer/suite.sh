# shellcheck shell=bash
# What run.sh and package.sh share.

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
here=$root/tests/consumer
# shellcheck source=tests/integration/expect.sh
source "$root/tests/integration/expect.sh"

# usage: check_driver PATH LLVM_VERSION
check_driver() {
  local run=("$1" "$here/driver/light.ll")
  expect_output "; LLVM $2" "${run[@]}"
  expect_no_output alloca "${run[@]}"
  expect_no_output 'select i1 %is.inside, i1' "${run[@]}"
  expect_output GenISA.RuntimeValue "${run[@]}"
  expect_output '; derived: 0x40000000' "${run[@]}" # 18 / 3^2
}

# usage: run_tests NAME...
# Runs each function test_NAME, and fails if any did.
run_tests() {
  local name status failed=0
  for name in "$@"; do
    SECONDS=0
    # In the condition of an `if`, the test would carry on past an error.
    set +e
    (set -e && "test_$name")
    status=$?
    set -e
    if ((status == 0)); then
      echo "consumer $name: PASSED in ${SECONDS}s"
    else
      echo "consumer $name: FAILED in ${SECONDS}s"
      failed=$((failed + 1))
    fi
  done
  ((failed == 0))
}
