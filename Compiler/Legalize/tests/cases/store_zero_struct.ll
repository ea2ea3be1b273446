; A zeroinitializer struct is stored over earlier contents when c is not zero.
; Every field must then read as zero.
; f(0x5, 0x6, 0x1) = 0x0
; f(0x5, 0x6, 0x0) = 0xb
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %p = alloca { i64, i32 }
  %first = getelementptr { i64, i32 }, { i64, i32 }* %p, i32 0, i32 0
  %second = getelementptr { i64, i32 }, { i64, i32 }* %p, i32 0, i32 1
  %b32 = trunc i64 %b to i32
  store i64 %a, i64* %first
  store i32 %b32, i32* %second
  %keep = icmp eq i64 %c, 0
  br i1 %keep, label %read, label %clear
clear:
  store { i64, i32 } zeroinitializer, { i64, i32 }* %p
  br label %read
read:
  %x = load i64, i64* %first
  %y = load i32, i32* %second
  %wide = zext i32 %y to i64
  %r = add i64 %x, %wide
  ret i64 %r
}

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
