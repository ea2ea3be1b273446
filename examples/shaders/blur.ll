; blur.ll - One pass of a Gaussian blur of nine taps, along any direction.
;
; cbuffer Blur : b0 { float Sigma, Angle, Radius; }
; Texture2D Source : t0;

declare float @llvm.cos.f32(float)
declare float @llvm.sin.f32(float)
declare float @llvm.exp2.f32(float)
declare float @llvm.sqrt.f32(float)
declare <4 x i32> @llvm.genx.GenISA.resinfoptr(i8 addrspace(196608)*, i32) nounwind readnone willreturn
declare <4 x float> @llvm.genx.GenISA.sampleptr(float, float, float, float, float, i8 addrspace(196608)*, i8 addrspace(196608)*, i8 addrspace(589824)*, i32, i32, i32) nounwind readnone willreturn

define <4 x float> @main(float %u, float %v) {
entry:
  %sigma = load float, float addrspace(65536)* null
  %angle = load float, float addrspace(65536)* inttoptr (i32 4 to float addrspace(65536)*)
  %radius = load float, float addrspace(65536)* inttoptr (i32 8 to float addrspace(65536)*)

  ; step = float2(cos(Angle), sin(Angle)) * Radius / 4 / size
  %size = call <4 x i32> @llvm.genx.GenISA.resinfoptr(i8 addrspace(196608)* null, i32 0)
  %columns = extractelement <4 x i32> %size, i32 0
  %rows = extractelement <4 x i32> %size, i32 1
  %width = uitofp i32 %columns to float
  %height = uitofp i32 %rows to float
  %spacing = fmul float %radius, 0.25
  %cos = call float @llvm.cos.f32(float %angle)
  %sin = call float @llvm.sin.f32(float %angle)
  %texels.x = fmul float %cos, %spacing
  %texels.y = fmul float %sin, %spacing
  %step.u = fdiv float %texels.x, %width
  %step.v = fdiv float %texels.y, %height
  br label %tap

tap:
  %i = phi i32 [ -4, %entry ], [ %next, %tap ]
  %sum = phi <4 x float> [ zeroinitializer, %entry ], [ %new.sum, %tap ]
  %t = sitofp i32 %i to float

  ; exp(-(t * spacing)^2 / (2 Sigma^2)) * spacing / sqrt(2 pi Sigma^2)
  %variance = fmul float %sigma, %sigma
  %twice = fmul float %variance, 2.0
  %spacing2 = fmul float %spacing, %spacing
  %decay.e = fdiv float %spacing2, %twice
  %decay = fmul float %decay.e, 0xBFF7154760000000
  %circle = fmul float %twice, 0x400921FB60000000
  %root = call float @llvm.sqrt.f32(float %circle)
  %peak = fdiv float %spacing, %root
  %t2 = fmul float %t, %t
  %exponent = fmul float %t2, %decay
  %bell = call float @llvm.exp2.f32(float %exponent)
  %weight = fmul float %bell, %peak

  %du = fmul float %t, %step.u
  %dv = fmul float %t, %step.v
  %tap.u = fadd float %u, %du
  %tap.v = fadd float %v, %dv
  %texel = call <4 x float> @llvm.genx.GenISA.sampleptr(float %tap.u, float %tap.v, float 0.0, float 0.0, float 0.0, i8 addrspace(196608)* null, i8 addrspace(196608)* null, i8 addrspace(589824)* null, i32 0, i32 0, i32 0)
  %weight.0 = insertelement <4 x float> poison, float %weight, i32 0
  %weight.all = shufflevector <4 x float> %weight.0, <4 x float> poison, <4 x i32> zeroinitializer
  %weighted = fmul <4 x float> %texel, %weight.all
  %new.sum = fadd <4 x float> %sum, %weighted
  %next = add i32 %i, 1
  %more = icmp slt i32 %i, 4
  br i1 %more, label %tap, label %done

done:
  ret <4 x float> %new.sum
}
