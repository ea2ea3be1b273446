; insertelement into an i1 vector that already holds values: the other lanes must survive.
; Returns lane k in bit k.
; f(0x1010101, 0x2020202, 0x0) = 0xd
; f(0x1010101, 0x2020202, 0x1) = 0xf
; f(0x3010301, 0x2020202, 0x0) = 0x5
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %a32 = trunc i64 %a to i32
  %b32 = trunc i64 %b to i32
  %x = bitcast i32 %a32 to <4 x i8>
  %y = bitcast i32 %b32 to <4 x i8>
  %less = icmp ult <4 x i8> %x, %y
  %new = icmp ne i64 %c, 0
  %v = insertelement <4 x i1> %less, i1 %new, i32 1
  %e0 = extractelement <4 x i1> %v, i32 0
  %e1 = extractelement <4 x i1> %v, i32 1
  %e2 = extractelement <4 x i1> %v, i32 2
  %e3 = extractelement <4 x i1> %v, i32 3
  %w0 = select i1 %e0, i64 1, i64 0
  %w1 = select i1 %e1, i64 2, i64 0
  %w2 = select i1 %e2, i64 4, i64 0
  %w3 = select i1 %e3, i64 8, i64 0
  %low = or i64 %w0, %w1
  %high = or i64 %w2, %w3
  %r = or i64 %low, %high
  ret i64 %r
}

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
