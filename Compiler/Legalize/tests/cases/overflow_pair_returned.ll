; The result of an overflow intrinsic is returned whole, with no extractvalue beside it.
; Both fields must reach the caller; the flag is bit 32.
; f(0xffffffff, 0x2, 0x0) = 0x100000001
; f(0x3, 0x4, 0x0) = 0x7
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define { i32, i1 } @checked(i32 %x, i32 %y) {
entry:
  %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  ret { i32, i1 } %pair
}
define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  %pair = call { i32, i1 } @checked(i32 %x, i32 %y)
  %sum = extractvalue { i32, i1 } %pair, 0
  %over = extractvalue { i32, i1 } %pair, 1
  %low = zext i32 %sum to i64
  %high = select i1 %over, i64 4294967296, i64 0
  %r = or i64 %high, %low
  ret i64 %r
}
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

!igc.functions = !{!900001, !900002}
!900000 = !{}
!900001 = !{{ i32, i1 } (i32, i32)* @checked, !900000}
!900002 = !{i64 (i64, i64, i64)* @f, !900000}
