#!/usr/bin/env bash
# Unpacks the package outside the checkout, and builds drivers against it.
#
# usage: tests/consumer/package.sh [LLVM_PREFIX [TEST...]]
# The default is Debian's llvm-14-dev. It needs cmake, g++ and Intel's igfxfmid.h,
# from Debian's libigdgmm-dev, and on Debian's LLVM 14 also intel-opencl-icd.
# IGC_MODE is Bazel's compilation mode, if not opt.
set -euo pipefail

# shellcheck source=tests/consumer/suite.sh
source "$(dirname "${BASH_SOURCE[0]}")/suite.sh"

debian_llvm=/usr/lib/llvm-14
llvm=$(readlink -f "${1:-$debian_llvm}")
[[ -x $llvm/bin/llvm-config ]] || fail "$llvm has no bin/llvm-config; try: apt-get install llvm-14-dev"
release=$("$llvm/bin/llvm-config" --version | cut -d. -f1)

all_tests=(tools cmake headers released_driver intels_header)
# Intel's compiler is built for this one.
[[ $llvm != "$debian_llvm" ]] || all_tests+=(beside_igc)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix="$scratch/some where/igc"
compiler=(g++ -std=c++17 -Wall -Werror -I"$prefix/include/igc" -isystem "$llvm/include")

# usage: build_and_run NAME [FLAG...]
build_and_run() {
  "${compiler[@]}" "$here/programs/$1.cpp" -o "$1" "$prefix/lib/libigc.a" "${@:2}" \
    -L"$llvm/lib" -Wl,-rpath,"$llvm/lib" -lLLVM-"$release"
  "./$1" "$here/driver/light.ll" "$root/examples/opencl/tint.cl"
}

test_tools() {
  local kernel=$prefix/share/igc/tint.ll shader=$prefix/share/igc/lighting.ll
  expect_output spir_kernel "$prefix/bin/igc_opt" -igc-pipeline -S "$kernel"
  "$prefix/bin/igc_check" -igc-legalization "$kernel"
  expect_output GenISA.RuntimeValue "$prefix/bin/igc_opt" -inputps \
    -igc-pipeline -S --cb-program=lighting.cb "$shader"
  "$prefix/bin/igc_fold" --dump lighting.cb >/dev/null
  expect_output "$prefix/" grep libLLVM <(ldd "$prefix/bin/igc_opt")
  "$llvm/bin/opt" -load-pass-plugin "$prefix/lib/libigc_plugin.so" \
    -passes=igc-pipeline -disable-output "$shader"
}

test_cmake() {
  cmake --log-level=WARNING -S "$here/driver" -B cmake -DCMAKE_PREFIX_PATH="$prefix;$llvm"
  cmake --build cmake
  check_driver cmake/driver "$release"
}

# usage: expect_names HEADER DECLARATIONS
expect_names() {
  printf '#include "%s"\nusing namespace llvm;\nvoid f(%s);\n' "$1" "$2" |
    "${compiler[@]}" -fsyntax-only -xc++ -
}

test_headers() {
  # No header needs one that was left out.
  find "$prefix/include/igc" -type f ! -name 'LLVMWarnings*' -printf '#include "%P"\n' |
    "${compiler[@]}" -fsyntax-only -xc++ -

  # Each brings in what the original does.
  expect_names Compiler/LegalizationPass.hpp 'IRBuilder<> &, SetVector<int> &'
  expect_names AdaptorCommon/RayTracing/SplitAsyncUtils.h \
    'IRBuilder<> &, IGC::CodeGenContextWrapper &, char[sizeof(ToolOutputFile)]'
  expect_names Compiler/GenUpdateCB.h \
    'inst_iterator, decltype(&isInstructionTriviallyDead), decltype(&SplitEdge), ValueMapper &'
  expect_names lib/Target/LLVMIR/LLVMPasses.h 'llvm::BreakStructPhiNodesPass, CodeGenFileType'
}

test_released_driver() { build_and_run Released; }

test_intels_header() { build_and_run IntelsHeader -isystem /usr/include/igdgmm/inc/common; }

test_beside_igc() { build_and_run BesideIGC -locloc; }

mkdir "${prefix%/*}"
cd "$root"
tools/bazel build --config="llvm$release" -c "${IGC_MODE:-opt}" --strategy=CppCompile=local \
  --noshow_progress //tools/package
tar --extract --file=bazel-bin/tools/package/igc.tar.gz --directory="${prefix%/*}"
cd "$scratch"
(($# < 2)) || all_tests=("${@:2}")
run_tests "${all_tests[@]}"
