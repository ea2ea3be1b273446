#!/bin/bash
# igc_check_test.sh - Runs igc_check as a user does.
set -eu
check=$(realpath "$1")
cd "$TEST_TMPDIR"

# expect STATUS TEXT ARGUMENTS...
expect() {
  local status=0
  "$check" "${@:3}" >log 2>&1 || status=$?
  if [[ $status != "$1" ]] || ! grep -qF -- "$2" log; then
    echo "igc_check ${*:3}: wanted status $1 and '$2', got $status and:"
    cat log
    exit 1
  fi
}

expect 0 '40 passed, 0 failed' --random=40 --seed=1 --engine=interpreter \
  --inputs=8 -igc-legalization
expect 0 '40 passed, 0 failed' --random=40 --seed=2 --engine=interpreter \
  --inputs=8 -inputps -igc-pipeline

for back_end in llvm spirv; do
  expect 0 '20 passed, 0 failed' --random=20 --seed=1 --engine=interpreter \
    --inputs=8 -igc-pipeline -backend=$back_end
done

# Without the legalizer, programs fail; the saved one fails in the same way.
expect 1 'saved as igc_check-s3_0.ll' --random=5 --seed=3 --max-failures=1 \
  -igc-verify-legal
expect 1 'illegal' igc_check-s3_0.ll -igc-verify-legal
expect 0 'illegal' igc_check-s3_0.ll -igc-verify-legal --expect-failure=illegal
expect 1 'illegal' igc_check-s3_0.ll -igc-verify-legal --expect-failure=differs

echo 'declare void @g() define void @f() { call void @g() ret void }' >call.ll
expect 2 'not run: @f' call.ll -igc-legalization
expect 0 '1 passed (1 also under ORC)' call.ll -igc-legalization --stub-externals

# The first quotient is scalarized away, and may be NaN where the exact one is 0.
echo 'define <2 x float> @f(<2 x float> %y) {
  %q = fdiv arcp <2 x float> zeroinitializer, %y
  %r = fdiv <2 x float> %q, %y
  ret <2 x float> %r
}' >chain.ll
expect 0 '1 passed' chain.ll -igc-legalization --inputs=200

# The branch is folded on a false promise, and the division is deleted.
echo 'define i1 @lie(i1 returned %new, i1 %old) { ret i1 %old }
define float @f(i1 %c, float %x, float %y) {
  %taken = call i1 @lie(i1 false, i1 %c)
  br i1 %taken, label %divide, label %skip
divide:
  %q = fdiv float %x, %y
  ret float %q
skip:
  ret float 42.0
}' >skip.ll
expect 1 'result differs' skip.ll -igc-legalization -instcombine --function=f

echo 'define i8 @f(i8 %a) { %r = udiv i8 1, %a ret i8 %r }
define void @k() { ret void }
!igc.functions = !{!0}
!0 = !{void ()* @k, !{!{!"function_type", i32 0}}}' >notes.ll
expect 0 '@f: compared 255 of 256 inputs' notes.ll -igc-legalization
expect 0 '@f: not legalized' notes.ll -igc-legalization

echo 'target triple = "spir64"
define i32 @f(i32 %a) { %r = add i32 %a, 1  ret i32 %r }' >spir.ll
expect 0 '1 passed (1 also under ORC)' spir.ll -igc-legalization

echo 'define float @f(float %unused) {
  %r = fdiv ninf float 1.0, 0x36A0000000000000  ret float %r
}' >overflow.ll
expect 2 'no input could be compared' overflow.ll -instsimplify --reciprocal=down

if "$check" --version | grep -qE 'version (1[6-9]|[2-9][0-9])'; then
  echo 'declare target("spirv.Sampler") @make_sampler(i8)
  declare i24 @read(target("spirv.Image"), target("spirv.Sampler"))
  define i24 @f(target("spirv.Image") %image, i8 %mode) {
    %copy = alloca target("spirv.Image")
    store target("spirv.Image") %image, ptr %copy
    %same = load target("spirv.Image"), ptr %copy
    %sampler = call target("spirv.Sampler") @make_sampler(i8 %mode)
    %r = call i24 @read(target("spirv.Image") %same, target("spirv.Sampler") %sampler)
    %twice = add i24 %r, %r
    ret i24 %twice
  }' >image.ll
  expect 0 '1 passed' image.ll -mem2reg -igc-legalization --stub-externals
fi

expect 0 '15 passed, 0 failed' --random=15 --seed=7 --forms=loop-nests \
  --engine=interpreter -igc-licm
if grep 'compared' log; then
  echo 'loop nests must be defined on every input'
  exit 1
fi

for flag in forms=loops save-dir=. max-failures=1; do
  expect 0 "warning: --${flag%=*} is ignored" notes.ll -dce "--$flag"
done
expect 1 '--ulps must be' notes.ll -dce --ulps=-1
expect 1 '--ulps must be' notes.ll -dce --ulps=nan

kernel() {
  echo "define spir_kernel void @k(i32 addrspace(1)* %p, i32 %n) {
    %old = load i32, i32 addrspace(1)* %p
    %new = $1 i32 %old, %n
    store i32 %new, i32 addrspace(1)* %p
    ret void
  }"
}
kernel add >add.ll
kernel or >or.ll
head -c 4 /dev/zero >zeros
expect 0 'reached 1 of 1 blocks (100%), 1 of 1 stores' add.ll --against=add.ll
expect 1 'byte 0 of argument 0 differs' add.ll --against=or.ll
expect 0 '1 passed' add.ll --against=or.ll --arg=n=0
expect 0 '1 passed' add.ll --against=or.ll --arg=p=@zeros --global-size=1
expect 1 'of size (2, 1, 1)' add.ll --against=or.ll --arg=0=@zeros --local-size=2
expect 1 'no such parameter' add.ll --against=or.ll --arg=m=0
expect 1 '--arg=n=x: in @k' add.ll --against=or.ll --arg=n=x
expect 1 'multiple of' add.ll --against=or.ll --global-size=3 --local-size=2
expect 1 'missing.ll' add.ll --against=missing.ll
expect 1 'no function in common' add.ll --against=spir.ll
expect 1 'not both' add.ll --against=or.ll -dce
echo 'define spir_kernel void @k(i32 %n) { ret void }' >short.ll
expect 1 'changed the type of @k' add.ll --against=short.ll
(echo 'target datalayout = "p1:32:32"' && cat add.ll) >narrow.ll
expect 1 'pointer to address space 1' add.ll --against=narrow.ll

touch empty.ll
expect 2 'empty.ll: it defines no function' empty.ll -igc-legalization
expect 1 'need a file' --random=1 --function=f
expect 1 'need a file' --random=1 --expect-failure
expect 1 'at most' call.ll -igc-legalization --buffer-size=4000000000
expect 1 'missing.ll' missing.ll -igc-legalization
expect 1 'does not define @h' call.ll -igc-legalization --function=h
expect 1 'name the passes' call.ll
expect 1 'no family' --random=1 --forms=nothing
