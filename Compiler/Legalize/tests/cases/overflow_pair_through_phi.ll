; The result of an overflow intrinsic flows whole through a phi.
; Both fields must arrive; the flag is bit 32.
; f(0xffffffff, 0x2, 0x1) = 0x100000001
; f(0x3, 0x4, 0x1) = 0x7
; f(0x3, 0x4, 0x0) = 0x5
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  %skip = icmp eq i64 %c, 0
  br i1 %skip, label %join, label %add
add:
  %added = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  br label %join
join:
  %pair = phi { i32, i1 } [ { i32 5, i1 false }, %entry ], [ %added, %add ]
  %sum = extractvalue { i32, i1 } %pair, 0
  %over = extractvalue { i32, i1 } %pair, 1
  %low = zext i32 %sum to i64
  %high = select i1 %over, i64 4294967296, i64 0
  %r = or i64 %high, %low
  ret i64 %r
}
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
