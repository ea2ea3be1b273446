; A struct phi has two edges from the same switch. Each field's phi must name one value
; for both edges.
; f(0xa, 0x3, 0x1) = 0x7
; f(0xa, 0x3, 0x2) = 0x7
; f(0xa, 0x3, 0x0) = 0xa
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %half = insertvalue { i64, i64 } zeroinitializer, i64 %a, 0
  %full = insertvalue { i64, i64 } %half, i64 %b, 1
  switch i64 %c, label %other [ i64 1, label %join
                                i64 2, label %join ]
other:
  br label %join
join:
  %s = phi { i64, i64 } [ %full, %entry ], [ %full, %entry ], [ %half, %other ]
  %x = extractvalue { i64, i64 } %s, 0
  %y = extractvalue { i64, i64 } %s, 1
  %r = sub i64 %x, %y
  ret i64 %r
}

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
