; A flag is stored to an i1 alloca and loaded back. Each access must be rewritten once.
; f(0x0, 0x0, 0x0) = 0x9
; f(0x1, 0x0, 0x0) = 0x7
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %p = alloca i1
  %x = icmp ne i64 %a, 0
  store i1 %x, i1* %p
  %y = load i1, i1* %p
  %r = select i1 %y, i64 7, i64 9
  ret i64 %r
}

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
