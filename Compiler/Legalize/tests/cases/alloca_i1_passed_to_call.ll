; The address of an i1 alloca is passed to functions that set and read the flag.
; The calls must stay, and share the same memory.
; f(0x0, 0x0, 0x0) = 0x9
; f(0x1, 0x0, 0x0) = 0x7
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

@seen = global i64 0
define void @set(i1* %p, i64 %v) {
entry:
  %flag = icmp ne i64 %v, 0
  store i1 %flag, i1* %p
  ret void
}
define void @report(i1* %p) {
entry:
  %flag = load i1, i1* %p
  %v = select i1 %flag, i64 7, i64 9
  store i64 %v, i64* @seen
  ret void
}
define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %p = alloca i1
  call void @set(i1* %p, i64 %a)
  call void @report(i1* %p)
  %r = load i64, i64* @seen
  ret i64 %r
}

!igc.functions = !{!900001, !900002, !900003}
!900000 = !{}
!900001 = !{void (i1*, i64)* @set, !900000}
!900002 = !{void (i1*)* @report, !900000}
!900003 = !{i64 (i64, i64, i64)* @f, !900000}
