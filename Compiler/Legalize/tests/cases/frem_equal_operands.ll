; x rem x is zero for every finite non-zero x, also where x * (1 / x) rounds below 1, as for 41.
; Any NaN is returned as 0x7fc00000.
; f(0x42240000, 0x42240000, 0x0) = 0x0
; f(0x40000000, 0x40000000, 0x0) = 0x0
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %a32 = trunc i64 %a to i32
  %b32 = trunc i64 %b to i32
  %x = bitcast i32 %a32 to float
  %y = bitcast i32 %b32 to float
  %q = frem float %x, %y
  %bits = bitcast float %q to i32
  %size = and i32 %bits, 2147483647
  %nan = icmp ugt i32 %size, 2139095040
  %fixed = select i1 %nan, i32 2143289344, i32 %bits
  %r = zext i32 %fixed to i64
  ret i64 %r
}

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
