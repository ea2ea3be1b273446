; Signed 32-bit multiply with overflow: the flag (bit 32) must be set whenever the product
; does not fit, also when only its sign bit is lost.
; f(0x40000000, 0x2, 0x0) = 0x180000000
; f(0x80000000, 0xffffffff, 0x0) = 0x180000000
; f(0xffffffff, 0x1, 0x0) = 0xffffffff
; f(0xc0000000, 0x2, 0x0) = 0x80000000
; f(0x3, 0x5, 0x0) = 0xf
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  %pair = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %x, i32 %y)
  %product = extractvalue { i32, i1 } %pair, 0
  %over = extractvalue { i32, i1 } %pair, 1
  %low = zext i32 %product to i64
  %high = select i1 %over, i64 4294967296, i64 0
  %r = or i64 %high, %low
  ret i64 %r
}
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
