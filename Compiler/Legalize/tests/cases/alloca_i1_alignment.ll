; An alloca of i1 must keep its stated alignment. Returns a plus the low six address bits
; of two 64-byte-aligned flags, which must be zero.
; f(0x0, 0x0, 0x0) = 0x0
; f(0x100, 0x0, 0x0) = 0x100
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-n8:16:32"

define i64 @f(i64 %a, i64 %b, i64 %c) {
entry:
  %p = alloca i1, align 64
  %q = alloca i1, align 64
  %pbyte = bitcast i1* %p to i8*
  %qbyte = bitcast i1* %q to i8*
  %pat = ptrtoint i8* %pbyte to i64
  %qat = ptrtoint i8* %qbyte to i64
  %both = or i64 %pat, %qat
  %off = and i64 %both, 63
  %r = add i64 %a, %off
  ret i64 %r
}

!igc.functions = !{!900001}
!900000 = !{}
!900001 = !{i64 (i64, i64, i64)* @f, !900000}
