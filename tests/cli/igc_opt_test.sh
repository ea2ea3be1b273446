#!/usr/bin/env bash
# Runs igc_opt as a user does, on good input and on bad.
#
# usage: igc_opt_test.sh IGC_OPT EXAMPLE
set -euo pipefail
igc_opt=$(realpath "$1")
example=$(realpath "$2")
cd "$TEST_TMPDIR"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Prints the legal form of a module, less the line that names its file, and
# the layout, which LLVM's bitcode reader may upgrade.
legalize() {
  "$igc_opt" -igc-legalization -igc-verify-legal -S "$@" | grep -Ev '^(; ModuleID|target datalayout)'
}

# usage: refuses MESSAGE ARGUMENT...
refuses() {
  local message=$1 status=0
  shift
  echo precious >out
  "$igc_opt" "$@" -o out 2>errors || status=$?
  [[ $status == 1 ]] || fail "$*: exit status $status"
  grep -qF -- "$message" errors || fail "$*: no '$message' in: $(head -c 1000 errors)"
  [[ $(cat out) == precious ]] || fail "$*: the output was overwritten"
}

# The example is illegal before, and legal after.
refuses "in function 'tint': illegal shufflevector" -igc-verify-legal "$example"
legalize "$example" >expected
"$igc_opt" -igc-pipeline -disable-output "$example"

# Capabilities come on top of the platform's.
printf 'define double @f(double %%x) {\n %%r = fadd double %%x, %%x\n ret double %%r\n}' >sum.ll
refuses "illegal double" -igc-verify-legal sum.ll
"$igc_opt" -igc-verify-legal -with=rotate,fp64 -disable-output sum.ll
"$igc_opt" -igc-verify-legal -backend=llvm -without=int64 -disable-output sum.ll
refuses "illegal double" -igc-verify-legal -platformskl -without=fdiv,fp64 sum.ll
refuses "Cannot find option named 'fp128'" -without=fp128 sum.ll

# IGC's scripts name its drivers and devices.
for flag in -ocl --neo -dx10 '--device-id 0x0BD4' -has-emulated-64-bit-insts; do
  # shellcheck disable=SC2086 # One of them has a value.
  legalize $flag "$example" | diff - expected || fail "$flag changes the output"
done
refuses "'pvc' value invalid" -device-id pvc "$example"

# Up to LLVM 16, there are two kinds of pointer.
release=$("$igc_opt" --version | grep -oP 'LLVM version \K\d+')
legalize -opaque-pointers "$example" | grep 'ptr addrspace' >/dev/null || fail "no opaque pointer"
if ((release <= 16)); then
  legalize -typed-pointers "$example" | grep -F 'addrspace(1)*' >/dev/null || fail "no typed pointer"
else
  legalize -typed-pointers "$example" | diff - expected || fail "-typed-pointers has an effect"
fi

# Every way of storing it gives the same result.
"$igc_opt" "$example" -o tint.bc
sed 's/$/\r/' "$example" >crlf.ll
printf '\xef\xbb\xbf' | cat - "$example" >marked.ll
{ printf '\xff\xfe' && sed 's/$/\r/' "$example" | tr '\n' '\v' | sed 's/./&\x00/g' | tr '\v' '\n'; } >utf16.ll
for file in tint.bc crlf.ll marked.ll utf16.ll; do
  legalize "$file" | diff - expected || fail "$file reads differently"
  legalize <"$file" | diff - expected || fail "$file reads differently from a pipe"
done

# Under `bazel run`, a relative path means the caller's directory.
mkdir caller
cp tint.bc caller/only_here.bc
BUILD_WORKING_DIRECTORY=$PWD/caller "$igc_opt" only_here.bc -o copy.bc
[[ -s caller/copy.bc ]] || fail "the output is not in the caller's directory"

"$igc_opt" --help >help
grep -q -- --igc-legalization help || fail "--help lacks a pass"
grep -q '^IGC target and shader:' help || fail "--help has no groups"
read -ra example_flags < <(sed -n 's/^  igc_opt //p' help)
cp "$example" kernel.ll
"$igc_opt" "${example_flags[@]}"
[[ -s kernel.bc ]] || fail "the example in --help writes nothing"
(($(wc -l <help) < 100)) || fail "--help shows LLVM's flags"

head -c 400 tint.bc >cut.bc
# Two blocks: one names the producer "LLVM99", and one is a module of version 99.
base64 -d <<<QkPA3jUIAAAEAAAABwYrsIIttEIe5MFCAAAAACEIAAABAAAAB8E4AA== >newer.bc
head -c 700 "$example" >cut.ll
printf '\x03\x02\x23\x07\x00\x00\x01\x00' >shader.spv
echo 'kernel void k(global int *p) { *p = 1; }' >kernel.txt
printf 'define i8 @f() {\n %%a = add i8 %%b, 1\n %%b = add i8 %%a, 1\n ret i8 %%a\n}' >invalid.ll
refuses "missing.ll: No such file" missing.ll
refuses "cut.bc: the bitcode is cut short" cut.bc
refuses "newer.bc: the bitcode is from LLVM 99, which is newer" newer.bc
refuses "cut.ll:" cut.ll
refuses "shader.spv: this is SPIR-V" shader.spv
refuses "kernel.txt: this is OpenCL C" kernel.txt
refuses "invalid.ll: the IR is invalid" invalid.ll
refuses "Unknown command line argument '-igc-nonsense'" -igc-nonsense tint.bc
for flag in -has-anything --helpx -hx; do
  refuses "Unknown command line argument '$flag'" "$flag" tint.bc
done
"$igc_opt" -h | diff - help || fail "-h differs from --help"
refuses "unknown regkey 'Nonsense'" -regkey Nonsense tint.bc
refuses "no/program: No such file" --cb-program=no/program tint.bc

# One path for two files, however it is spelled.
ln -s out link
for path in out ./out "$PWD/out" link; do
  refuses "--cb-program is also the module's output" --cb-program="$path" tint.bc
done
refuses "--cb-program is also the input" --cb-program=tint.bc tint.bc
if "$igc_opt" --cb-program=- tint.bc >both 2>errors; then
  fail "both outputs went to standard output"
fi
"$igc_opt" --cb-program=- -disable-output tint.bc | grep -q IGDC || fail "no program"
"$igc_opt" --cb-program=/dev/null -o /dev/null tint.bc

# Each kernel has a program of its own, whatever its name.
for name in plain ../odd; do
  echo "define spir_kernel void @\"$name\"(i32 %n, i32* %p) {
    %r = mul i32 %n, %n
    store i32 %r, i32* %p
    ret void
  }"
done >kernels.ll
refuses "add --kernel-programs" -igc-pipeline -igc-uniforms=arguments --cb-program=one kernels.ll
"$igc_opt" -igc-pipeline -igc-uniforms=hlsl,arguments --kernel-programs=a/b kernels.ll -o /dev/null
[[ -s a/b/plain.cb && -s a/b/%2E%2E%2Fodd.cb ]] || fail "a kernel's program is missing"
"$igc_opt" -igc-derive-constants -igc-uniforms=arguments -igc-least-gain=2 --kernel-programs=none \
  kernels.ll -o /dev/null
rmdir none || fail "a multiplication was worth two additions"
refuses "129 is more than 128" -igc-payload-dwords=129 kernels.ll
refuses "15 is more than 14" -igc-readable-buffers=0,15 kernels.ll

# A write that fails half way leaves both old files, and no other.
mkdir 100%
echo old | tee 100%/module >100%/program
if (ulimit -f 1 && "$igc_opt" -S tint.bc -o 100%/module --cb-program=100%/program); then
  fail "the module fitted in 1 KiB"
fi
if "$igc_opt" tint.bc -o /dev/full --cb-program=100%/program 2>errors; then
  fail "/dev/full took the module"
fi
grep -q "No space left" errors || fail "the cause is not named"
[[ $(cat 100%/*) == $'old\nold' ]] || fail "a failed write changed a file"
[[ $(ls -A 100%) == $'module\nprogram' ]] || fail "a temporary file is left"

# A link, a pipe and a file's permissions all survive.
chmod 640 100%/module
ln -s 100%/module to-module
ln -s 100%/new to-new
"$igc_opt" -S tint.bc -o to-module --cb-program=to-new
[[ -L to-module && -L to-new && -s 100%/new ]] || fail "a link was replaced"
[[ $(stat -c %a 100%/module) == 640 ]] || fail "the permissions changed"
"$igc_opt" -S tint.bc -o /dev/stdout | cmp - 100%/module || fail "the pipe differs"

# Values past a limit.
cat >huge.ll <<'EOF'
define i1000000 @multiply(i1000000 %a) {
  %r = mul i1000000 %a, %a
  ret i1000000 %r
}
define <9000000 x i8> @shuffle(<2 x i8> %a) {
  %r = shufflevector <2 x i8> %a, <2 x i8> %a, <9000000 x i32> zeroinitializer
  ret <9000000 x i8> %r
}
define [100000000 x i32] @merge([100000000 x i32] %a) {
entry:
  br label %next
next:
  %r = phi [100000000 x i32] [ %a, %entry ]
  ret [100000000 x i32] %r
}
EOF
refuses "limit of 4096 bits" -igc-pipeline huge.ll
grep -q "limit of 1024 lanes" errors || fail "the shuffle was not refused"
grep -q "limit of 4096 leaves" errors || fail "the phi was not refused"
(($(wc -c <errors) < 2000)) || fail "the diagnostics are long"

# What cannot be lowered is a warning, until a back end is named.
echo 'declare double @llvm.sin.f64(double)
define double @f(double %x) {
  %s = call double @llvm.sin.f64(double %x)
  ret double %s
}' >sine.ll
"$igc_opt" -igc-pipeline -disable-output sine.ll 2>warnings
[[ $(grep -c "warning: .*has no llvm.sin.f64: call %s" warnings) == 1 ]] || fail "$(cat warnings)"
refuses "back end 'igc' has no llvm.sin.f64" -igc-pipeline -backend=igc sine.ll
"$igc_opt" -igc-pipeline -backend=spirv -disable-output sine.ll 2>warnings
[[ ! -s warnings ]] || fail "$(cat warnings)"
refuses "Cannot find option named 'vulkan'" -backend=vulkan sine.ll
