; x / y must be exactly 1 when x and y are the same normal number, as for 41 / 41.
; Returns the quotient's bits for such operands, else 0.
; f(0x42240000, 0x42240000, 0x0) = 0x3f800000
; f(0x7f7fffff, 0x7f7fffff, 0x0) = 0x3f800000
; f(0x40000000, 0x40000000, 0x0) = 0x3f800000
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %a32 = trunc i64 %a to i32
  %b32 = trunc i64 %b to i32
  %x = bitcast i32 %a32 to float
  %y = bitcast i32 %b32 to float
  %q = fdiv float %x, %y
  %bits = bitcast float %q to i32
  %size = and i32 %a32, 2147483647
  %above = sub i32 %size, 8388608
  %normal = icmp ult i32 %above, 2130706432
  %same = icmp eq i32 %a32, %b32
  %counts = and i1 %normal, %same
  %kept = select i1 %counts, i32 %bits, i32 0
  %r = zext i32 %kept to i64
  ret i64 %r
}

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
