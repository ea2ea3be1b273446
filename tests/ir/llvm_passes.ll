; LLVM's own passes mix with ours, in the order given, as IGC's scripts expect.
; FLAGS: --typed-pointers --platformPtl --inputps -regkey ForceDPEmulation=0 --igc-legalization --dce --verify

; CHECK-NOT: %unused
; CHECK: [[LOW:%.*]] = and i8 %a, 1
; CHECK-NEXT: %r = icmp ne i8 [[LOW]], 0

define i1 @f(i8 %a) {
  %unused = add i8 %a, 1
  %r = trunc i8 %a to i1
  ret i1 %r
}
