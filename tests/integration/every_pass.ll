; every_pass.ll - A function for each pass that the example shaders leave idle.

declare i32 @trace(i32) "igc-suspend"

define i1 @booleans(i1 %c, i1 %a, i1 %b) {
  %r = select i1 %c, i1 %a, i1 %b
  ret i1 %r
}

; Unifying the returns changes the control flow.
define float @returns(i1 %c, float %x, float %y) {
  br i1 %c, label %divide, label %keep
divide:
  %q = fdiv float %x, %y
  ret float %q
keep:
  ret float %x
}

; Wide division becomes a loop.
define i128 @wide(i128 %x, i128 %y) {
  %q = udiv i128 %x, %y
  ret i128 %q
}

; The optimizer makes such widths out of vectors.
define i32 @odd_width(<3 x i32> %v) {
  %bits = bitcast <3 x i32> %v to i96
  %shifted = lshr i96 %bits, 32
  %lane = trunc i96 %shifted to i32
  ret i32 %lane
}

define i32 @struct_phi(i1 %c, i32 %x) {
entry:
  br i1 %c, label %fill, label %join
fill:
  %filled = insertvalue { i32, i32 } zeroinitializer, i32 %x, 1
  br label %join
join:
  %pair = phi { i32, i32 } [ zeroinitializer, %entry ], [ %filled, %fill ]
  %second = extractvalue { i32, i32 } %pair, 1
  ret i32 %second
}

; The loop has no preheader, so hoisting changes the control flow.
define i32 @invariant(i1 %c, i32 %x, i32 %y, i32 %n) {
entry:
  br i1 %c, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = mul i32 %x, %y
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %r
}

define i32 @suspends(i32 %x) {
  %hit = call i32 @trace(i32 %x)
  %sum = add i32 %hit, %x
  ret i32 %sum
}

define internal i24 @odd_helper(i24 %x) {
  ret i24 %x
}

define double @repeated_emulation(double %x) {
  %square = fmul double %x, %x
  %cube = fmul double %square, %x
  ret double %cube
}
