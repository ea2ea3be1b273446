; ModuleID = 'examples/opencl/tint.cl'
source_filename = "examples/opencl/tint.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn
define dso_local spir_kernel void @tint(<4 x float> addrspace(1)* nocapture noundef %pixels, i32 addrspace(1)* nocapture noundef %counts, i32 noundef %index) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %idxprom = zext i32 %index to i64
  %arrayidx = getelementptr inbounds <4 x float>, <4 x float> addrspace(1)* %pixels, i64 %idxprom
  %0 = load <4 x float>, <4 x float> addrspace(1)* %arrayidx, align 16, !tbaa !8
  %1 = extractelement <4 x float> %0, i64 3
  %cmp = fcmp ogt float %1, 0.000000e+00
  br i1 %cmp, label %if.end, label %cleanup

if.end:                                           ; preds = %entry
  %2 = extractelement <4 x float> %0, i64 0
  %div = fdiv float %2, %1, !fpmath !11
  %3 = insertelement <4 x float> %0, float %div, i64 0
  %4 = shufflevector <4 x float> %3, <4 x float> poison, <4 x i32> <i32 2, i32 1, i32 0, i32 3>
  store <4 x float> %4, <4 x float> addrspace(1)* %arrayidx, align 16, !tbaa !8
  %5 = load i32, i32 addrspace(1)* %counts, align 4, !tbaa !12
  %6 = tail call i32 @llvm.uadd.sat.i32(i32 %index, i32 %5)
  store i32 %6, i32 addrspace(1)* %counts, align 4, !tbaa !12
  br label %cleanup

cleanup:                                          ; preds = %entry, %if.end
  ret void
}

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.uadd.sat.i32(i32, i32) #1

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { nofree nosync nounwind readnone speculatable willreturn }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{i32 1, i32 1, i32 0}
!4 = !{!"none", !"none", !"none"}
!5 = !{!"float4*", !"uint*", !"uint"}
!6 = !{!"float __attribute__((ext_vector_type(4)))*", !"uint*", !"uint"}
!7 = !{!"", !"", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{float 2.500000e+00}
!12 = !{!13, !13, i64 0}
!13 = !{!"int", !9, i64 0}
