; A phi of i1 has two edges from the same switch. After widening, both entries must still
; name one value.
; f(0x1, 0x2, 0x1) = 0x7
; f(0x2, 0x1, 0x2) = 0x9
; f(0x1, 0x2, 0x0) = 0x9
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %less = icmp ult i64 %a, %b
  switch i64 %c, label %other [ i64 1, label %join
                                i64 2, label %join ]
other:
  %same = icmp eq i64 %a, %b
  br label %join
join:
  %flag = phi i1 [ %less, %entry ], [ %less, %entry ], [ %same, %other ]
  %r = select i1 %flag, i64 7, i64 9
  ret i64 %r
}

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
