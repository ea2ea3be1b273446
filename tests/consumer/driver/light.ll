; light.ll - The brightness of a lit surface: albedo * Power / Distance^2.
;
; cbuffer Light : b0 { float Power, Distance; }

define float @main(float %albedo, i1 %is.inside, i1 %sees.lamp, i1 %sees.sun) {
  %slot = alloca float
  %power = load float, float addrspace(65536)* null
  %distance = load float, float addrspace(65536)* inttoptr (i32 4 to float addrspace(65536)*)
  store float %distance, float* %slot
  %reloaded = load float, float* %slot
  %square = fmul float %distance, %reloaded
  %intensity = fdiv float %power, %square
  %lit = fmul float %albedo, %intensity
  %is.lit = select i1 %is.inside, i1 %sees.lamp, i1 %sees.sun
  %color = select i1 %is.lit, float %lit, float 0.0
  ret float %color
}
