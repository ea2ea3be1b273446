; Signed 64-bit multiply with overflow: the flag must be set whenever the product does not fit.
; Returns the flag when c is even, the product when c is odd.
; f(0x4000000000000000, 0x2, 0x0) = 0x1
; f(0x8000000000000000, 0xffffffffffffffff, 0x0) = 0x1
; f(0xffffffffffffffff, 0x1, 0x0) = 0x0
; f(0xc000000000000000, 0x2, 0x0) = 0x0
; f(0x4000000000000000, 0x2, 0x1) = 0x8000000000000000
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %pair = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %a, i64 %b)
  %product = extractvalue { i64, i1 } %pair, 0
  %over = extractvalue { i64, i1 } %pair, 1
  %flag = zext i1 %over to i64
  %bit = and i64 %c, 1
  %even = icmp eq i64 %bit, 0
  %r = select i1 %even, i64 %flag, i64 %product
  ret i64 %r
}
declare { i64, i1 } @llvm.smul.with.overflow.i64(i64, i64)

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
