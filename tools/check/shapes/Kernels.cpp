// Kernels.cpp - Writes the IR that the loop benchmarks run on.

#include "tools/check/shapes/Kernels.h"

#include "tools/check/shapes/Shapes.h"

#include "absl/strings/str_cat.h"

using namespace IGC;
using namespace IGC::check;

std::string check::writeFilterKernel(unsigned Taps) {
  std::string Text = R"(
    define void @filter(float addrspace(1)* %in, float addrspace(1)* %out,
                        float %sigma, float %gain, i32 %width) {
    entry:
      %count = and i32 %width, 7
      br label %row
    row:
      %x = phi i32 [ 0, %entry ], [ %next, %row ]
      %sum0 = uitofp i32 %x to float)";
  for (unsigned K = 1; K <= Taps; ++K)
    Text +=
        fill(absl::StrCat(R"(
      %spread$K = fadd float %sigma, $K.0
      %weight$K = )",
                          K % 4 ? "fmul" : "fdiv", R"( float %gain, %spread$K
      %at$K = add i32 %x, $K
      %from$K = getelementptr float, float addrspace(1)* %in, i32 %at$K
      %pixel$K = load float, float addrspace(1)* %from$K
      %term$K = fmul float %pixel$K, %weight$K
      %sum$K = fadd float %sum$P, %term$K)"),
             K);
  return Text + fill(R"(
      %to = getelementptr float, float addrspace(1)* %out, i32 %x
      store float %sum$K, float addrspace(1)* %to
      %next = add i32 %x, 1
      %more = icmp ult i32 %next, %count
      br i1 %more, label %row, label %done
    done:
      ret void
    })",
                     Taps);
}
