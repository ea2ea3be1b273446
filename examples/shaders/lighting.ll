; lighting.ll - A pixel shader for one spot light, with Blinn-Phong and fog.
;
; cbuffer Light : b0 { float3 Direction; float Intensity;   // 0
;                      float3 Color;     float Range;       // 16
;                      float InnerAngle, OuterAngle, FogStart, FogEnd; } // 32
; cbuffer Material : b1 { float3 Albedo; float Roughness; }

declare float @llvm.cos.f32(float)
declare float @llvm.pow.f32(float, float)
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.genx.GenISA.rsq.f32(float) nounwind readnone willreturn
declare float @llvm.genx.GenISA.fsat.f32(float) nounwind readnone willreturn

define <3 x float> @main(<3 x float> %to.light, float %distance,
                         float %n.dot.l, float %n.dot.h, float %depth) {
  ; normalize(Direction)
  %direction = load <3 x float>, <3 x float> addrspace(65536)* null
  %squares = fmul <3 x float> %direction, %direction
  %xx = extractelement <3 x float> %squares, i32 0
  %yy = extractelement <3 x float> %squares, i32 1
  %zz = extractelement <3 x float> %squares, i32 2
  %xy = fadd float %xx, %yy
  %length2 = fadd float %xy, %zz
  %scale = call float @llvm.genx.GenISA.rsq.f32(float %length2)
  %scale.0 = insertelement <3 x float> poison, float %scale, i32 0
  %scale.all = shufflevector <3 x float> %scale.0, <3 x float> poison, <3 x i32> zeroinitializer
  %axis = fmul <3 x float> %direction, %scale.all

  ; saturate((dot(axis, to.light) - cos(Outer)) / (cos(Inner) - cos(Outer)))
  %products = fmul <3 x float> %axis, %to.light
  %px = extractelement <3 x float> %products, i32 0
  %py = extractelement <3 x float> %products, i32 1
  %pz = extractelement <3 x float> %products, i32 2
  %pxy = fadd float %px, %py
  %cosine = fadd float %pxy, %pz
  %inner.degrees = load float, float addrspace(65536)* inttoptr (i32 32 to float addrspace(65536)*)
  %outer.degrees = load float, float addrspace(65536)* inttoptr (i32 36 to float addrspace(65536)*)
  %inner.radians = fmul float %inner.degrees, 0x3F91DF46A0000000
  %outer.radians = fmul float %outer.degrees, 0x3F91DF46A0000000
  %inner = call float @llvm.cos.f32(float %inner.radians)
  %outer = call float @llvm.cos.f32(float %outer.radians)
  %penumbra = fsub float %inner, %outer
  %sharpness = fdiv float 1.0, %penumbra
  %inside = fsub float %cosine, %outer
  %ramp = fmul float %inside, %sharpness
  %cone = call float @llvm.genx.GenISA.fsat.f32(float %ramp)

  ; saturate(1 - distance^2 / Range^2)
  %range = load float, float addrspace(65536)* inttoptr (i32 28 to float addrspace(65536)*)
  %range2 = fmul float %range, %range
  %per.range2 = fdiv float 1.0, %range2
  %distance2 = fmul float %distance, %distance
  %reach = fmul float %distance2, %per.range2
  %remaining = fsub float 1.0, %reach
  %falloff = call float @llvm.genx.GenISA.fsat.f32(float %remaining)

  ; shininess = 2 / Roughness^4 - 2, normalized by (shininess + 8) / (8 pi)
  %roughness = load float, float addrspace(65537)* inttoptr (i32 12 to float addrspace(65537)*)
  %clamped = call float @llvm.maxnum.f32(float %roughness, float 0.03125)
  %alpha = fmul float %clamped, %clamped
  %alpha2 = fmul float %alpha, %alpha
  %ratio = fdiv float 2.0, %alpha2
  %shininess = fsub float %ratio, 2.0
  %lobe = fadd float %shininess, 8.0
  %normalizer = fmul float %lobe, 0x3FA45F3060000000
  %highlight = call float @llvm.pow.f32(float %n.dot.h, float %shininess)
  %specular = fmul float %highlight, %normalizer

  ; saturate((FogEnd - depth) / (FogEnd - FogStart))
  %fog.start = load float, float addrspace(65536)* inttoptr (i32 40 to float addrspace(65536)*)
  %fog.end = load float, float addrspace(65536)* inttoptr (i32 44 to float addrspace(65536)*)
  %fog.span = fsub float %fog.end, %fog.start
  %per.span = fdiv float 1.0, %fog.span
  %to.end = fsub float %fog.end, %depth
  %clear = fmul float %to.end, %per.span
  %visibility = call float @llvm.genx.GenISA.fsat.f32(float %clear)

  ; (Albedo / pi + specular) * Color * Intensity * attenuation
  %albedo = load <3 x float>, <3 x float> addrspace(65537)* null
  %diffuse = fmul <3 x float> %albedo, <float 0x3FD45F3060000000, float 0x3FD45F3060000000, float 0x3FD45F3060000000>
  %color = load <3 x float>, <3 x float> addrspace(65536)* inttoptr (i32 16 to <3 x float> addrspace(65536)*)
  %intensity = load float, float addrspace(65536)* inttoptr (i32 12 to float addrspace(65536)*)
  %intensity.0 = insertelement <3 x float> poison, float %intensity, i32 0
  %intensity.all = shufflevector <3 x float> %intensity.0, <3 x float> poison, <3 x i32> zeroinitializer
  %radiance = fmul <3 x float> %color, %intensity.all
  %specular.0 = insertelement <3 x float> poison, float %specular, i32 0
  %specular.all = shufflevector <3 x float> %specular.0, <3 x float> poison, <3 x i32> zeroinitializer
  %brdf = fadd <3 x float> %diffuse, %specular.all
  %lit = fmul <3 x float> %brdf, %radiance
  %spot = fmul float %cone, %falloff
  %facing = fmul float %spot, %n.dot.l
  %weight = fmul float %facing, %visibility
  %weight.0 = insertelement <3 x float> poison, float %weight, i32 0
  %weight.all = shufflevector <3 x float> %weight.0, <3 x float> poison, <3 x i32> zeroinitializer
  %result = fmul <3 x float> %lit, %weight.all
  ret <3 x float> %result
}
