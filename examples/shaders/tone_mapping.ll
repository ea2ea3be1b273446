; tone_mapping.ll - Camera exposure, a filmic curve, gamma and quantization.
;
; cbuffer Camera : b0 { float Aperture, ShutterTime, Iso, Compensation; }
; cbuffer Display : b1 { float Shoulder, Linear, Angle, Toe;      // 0
;                        float White, Gamma; uint Bits, IsHdr; }  // 16
;
; curve(x) = (x (A x + C B) + 0.02 D) / (x (A x + B) + 0.25 D) - 0.08, where A
; to D are the first four values of Display.

%Camera = type { float, float, float, float }
%Display = type { [4 x float], float, float, i32, i32 }

declare float @llvm.log2.f32(float)
declare float @llvm.exp2.f32(float)
declare float @llvm.pow.f32(float, float)
declare float @llvm.genx.GenISA.fsat.f32(float) nounwind readnone willreturn

define i32 @main(float %luminance, float %dither) {
  ; 1 / (1.25 * 2^(log2(Aperture^2 / ShutterTime * 100 / Iso) - Compensation))
  %aperture = load float, float addrspace(65536)* null
  %time = load float, float addrspace(65536)* getelementptr (%Camera, %Camera addrspace(65536)* null, i32 0, i32 1)
  %iso = load float, float addrspace(65536)* getelementptr (%Camera, %Camera addrspace(65536)* null, i32 0, i32 2)
  %compensation = load float, float addrspace(65536)* getelementptr (%Camera, %Camera addrspace(65536)* null, i32 0, i32 3)
  %area = fmul float %aperture, %aperture
  %rate = fdiv float %area, %time
  %gain = fdiv float 100.0, %iso
  %metered = fmul float %rate, %gain
  %ev100 = call float @llvm.log2.f32(float %metered)
  %ev = fsub float %ev100, %compensation
  %stops = call float @llvm.exp2.f32(float %ev)
  %saturation = fmul float %stops, 1.25
  %exposure = fdiv float 1.0, %saturation
  %x = fmul float %luminance, %exposure

  ; curve(x)
  %shape = load <4 x float>, <4 x float> addrspace(65537)* null
  %a = extractelement <4 x float> %shape, i32 0
  %b = extractelement <4 x float> %shape, i32 1
  %c = extractelement <4 x float> %shape, i32 2
  %d = extractelement <4 x float> %shape, i32 3
  %cb = fmul float %c, %b
  %de = fmul float %d, 0x3F947AE140000000
  %df = fmul float %d, 0.25
  %ax = fmul float %a, %x
  %x.top.0 = fadd float %ax, %cb
  %x.top.1 = fmul float %x, %x.top.0
  %x.top = fadd float %x.top.1, %de
  %x.bottom.0 = fadd float %ax, %b
  %x.bottom.1 = fmul float %x, %x.bottom.0
  %x.bottom = fadd float %x.bottom.1, %df
  %x.ratio = fdiv float %x.top, %x.bottom
  %x.curve = fsub float %x.ratio, 0x3FB47AE140000000

  ; 1 / curve(White)
  %w = load float, float addrspace(65537)* getelementptr (%Display, %Display addrspace(65537)* null, i32 0, i32 1)
  %aw = fmul float %a, %w
  %w.top.0 = fadd float %aw, %cb
  %w.top.1 = fmul float %w, %w.top.0
  %w.top = fadd float %w.top.1, %de
  %w.bottom.0 = fadd float %aw, %b
  %w.bottom.1 = fmul float %w, %w.bottom.0
  %w.bottom = fadd float %w.bottom.1, %df
  %w.ratio = fdiv float %w.top, %w.bottom
  %w.curve = fsub float %w.ratio, 0x3FB47AE140000000
  %white.scale = fdiv float 1.0, %w.curve
  %scaled = fmul float %x.curve, %white.scale
  %mapped = call float @llvm.genx.GenISA.fsat.f32(float %scaled)

  ; pow(mapped, IsHdr ? 1 : 1 / Gamma)
  %gamma = load float, float addrspace(65537)* getelementptr (%Display, %Display addrspace(65537)* null, i32 0, i32 2)
  %flag = load i32, i32 addrspace(65537)* getelementptr (%Display, %Display addrspace(65537)* null, i32 0, i32 4)
  %is.hdr = icmp ne i32 %flag, 0
  %per.gamma = fdiv float 1.0, %gamma
  %power = select i1 %is.hdr, float 1.0, float %per.gamma
  %encoded = call float @llvm.pow.f32(float %mapped, float %power)

  ; uint(encoded * ((1 << (Bits & 15)) - 1) + saturate(dither))
  %bits = load i32, i32 addrspace(65537)* getelementptr (%Display, %Display addrspace(65537)* null, i32 0, i32 3)
  %width = and i32 %bits, 15
  %levels = shl i32 1, %width
  %top = sub i32 %levels, 1
  %top.float = uitofp i32 %top to float
  %level = fmul float %encoded, %top.float
  %noise = call float @llvm.genx.GenISA.fsat.f32(float %dither)
  %dithered = fadd float %level, %noise
  %code = fptoui float %dithered to i32
  ret i32 %code
}
