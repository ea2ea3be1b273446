#!/usr/bin/env bash
# usage: run_on_pocl.sh IGC_OPT
# Runs shade.cl with and without derived arguments. IGC_OPT is built for LLVM 14, with
# igc_fold beside it. It needs Debian's clang-14, g++, llvm-spirv-14, ocl-icd-opencl-dev,
# pocl-opencl-icd and spirv-tools.
set -euo pipefail

igc_opt=$(readlink -f "${1:?usage: run_on_pocl.sh IGC_OPT}")
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

clang-14 -target spir64 -O2 -cl-std=CL1.2 -c -emit-llvm "$here/shade.cl" -o before.bc
"$igc_opt" -igc-derive-constants -igc-uniforms=arguments before.bc -o after.bc \
  --kernel-programs=.
g++ -std=c++17 -ffp-contract=off -I "$here/../.." "$here/shade_host.cpp" \
  "$here"/../../Compiler/DerivedConstants/Runtime/*.cpp -lOpenCL -o host
OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$work ./host before.bc after.bc shade.cb

# The same program as a function for a GPU, which a SPIR-V driver would take.
"${igc_opt%/*}/igc_fold" shade.cb --emit-llvm=preamble --triple=spir64 --addrspace=1 |
  "$igc_opt" -igc-legalization -backend=spirv -o preamble.bc
llvm-spirv-14 preamble.bc
spirv-val preamble.spv
