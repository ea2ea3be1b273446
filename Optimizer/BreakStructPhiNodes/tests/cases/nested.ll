; A loop carries a struct that contains a struct. No phi of struct type may remain, at any depth.
; f(0x1, 0x2, 0x0) = 0x3
; f(0x1, 0x2, 0x5) = 0x22
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %half = insertvalue { i64, { i64, i64 } } zeroinitializer, i64 %a, 1, 0
  %start = insertvalue { i64, { i64, i64 } } %half, i64 %b, 1, 1
  %last = and i64 %c, 7
  br label %loop
loop:
  %s = phi { i64, { i64, i64 } } [ %start, %entry ], [ %s3, %loop ]
  %i = extractvalue { i64, { i64, i64 } } %s, 0
  %x = extractvalue { i64, { i64, i64 } } %s, 1, 0
  %y = extractvalue { i64, { i64, i64 } } %s, 1, 1
  %sum = add i64 %x, %y
  %next = add i64 %i, 1
  %s1 = insertvalue { i64, { i64, i64 } } %s, i64 %next, 0
  %s2 = insertvalue { i64, { i64, i64 } } %s1, i64 %y, 1, 0
  %s3 = insertvalue { i64, { i64, i64 } } %s2, i64 %sum, 1, 1
  %more = icmp ult i64 %i, %last
  br i1 %more, label %loop, label %done
done:
  ret i64 %sum
}

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
