; Every rewrite keeps its source line, and a promoted variable keeps a value.
; FLAGS: -enable-debugify -GenOptLegalizer -igc-legalization -igc-verify-legal

; CHECK-NOT: WARNING
; CHECK: CheckModuleDebugify: PASS
; CHECK: %sum = add i32
; CHECK-NEXT: dbg{{.}}value({{(metadata )?}}i32 %sum,

define i32 @f(i32 %a, float %x, <2 x i16> %v, i1* %p) {
entry:
  %flag = load i1, i1* %p
  %less = fcmp ult float %x, 1.0
  %both = select i1 %flag, i1 %less, i1 false
  %rest = frem float %x, 3.0
  %ratio = fdiv float %rest, %x
  %bits = fptosi float %ratio to i24
  %sum = add i24 %bits, 5
  %wide = zext i24 %sum to i32
  br i1 %both, label %swap, label %done

swap:
  %swapped = shufflevector <2 x i16> %v, <2 x i16> %v, <2 x i32> <i32 1, i32 0>
  %word = bitcast <2 x i16> %swapped to i32
  %capped = call i32 @llvm.uadd.sat.i32(i32 %word, i32 %a)
  %odd = trunc i32 %capped to i1
  br label %done

done:
  %kept = phi i1 [ %flag, %entry ], [ %odd, %swap ]
  store i1 %kept, i1* %p
  ret i32 %wide
}

declare i32 @llvm.uadd.sat.i32(i32, i32)
