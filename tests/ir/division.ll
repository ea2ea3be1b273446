; The sequence that most of a real kernel's new instructions come from.
; FLAGS: -platformdg2 -igc-legalization

; CHECK:      [[BITS:%.*]] = bitcast float %y to i32
; CHECK-NEXT: lshr i32 [[BITS]], 2
; CHECK-NEXT: and i32
; CHECK-NEXT: sub i32
; CHECK-NEXT: [[SCALE:%.*]] = bitcast i32
; CHECK-NEXT: [[Y:%.*]] = fmul contract float %y, [[SCALE]]
; CHECK-NEXT: [[INVERSE:%.*]] = fdiv contract float 1.000000e+00, [[Y]], !fpmath
; CHECK-NEXT: [[X:%.*]] = fmul contract float %x, [[SCALE]]
; CHECK-NEXT: [[Q:%.*]] = fmul contract float [[X]], [[INVERSE]]
; CHECK-NEXT: [[NEARLY_ONE:%.*]] = fmul contract float [[Y]], [[INVERSE]]
; CHECK-NEXT: [[SAME:%.*]] = fcmp oeq float [[Q]], [[NEARLY_ONE]]
; CHECK-NEXT: %q = select i1 [[SAME]], float 1.000000e+00, float [[Q]]
; CHECK-NEXT: ret float %q

define float @f(float %x, float %y) {
  %q = fdiv contract float %x, %y, !fpmath !{float 2.5}
  ret float %q
}
