// Shapes.cpp - Kinds of function that can be written in any size.

#include "tools/check/shapes/Shapes.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

using namespace IGC;
using namespace IGC::check;

std::vector<Shape> check::getAllShapes() {
  std::vector<Shape> All;
  for (llvm::ArrayRef<Shape> Family : {getArithmeticShapes(), getLoopShapes(),
                                       getPhiShapes(), getSuspendShapes()})
    All.insert(All.end(), Family.begin(), Family.end());
  return All;
}

static std::string writeRefusedFunctions(unsigned Size) {
  return R"(declare void @suspend() "igc-suspend")" + repeat(R"(
    define void @f$K(i8192* %p, { i8192 }* %q) {
    entry:
      %wide = load i8192, i8192* %p
      %square = mul i8192 %wide, %wide
      store i8192 %square, i8192* %p
      %struct = load { i8192 }, { i8192 }* %q
      call void @suspend()
      indirectbr i8* blockaddress(@f$K, %next), [ label %next ]
    next:
      %same = phi { i8192 } [ %struct, %entry ]
      store { i8192 } %same, { i8192 }* %q
      ret void
    })",
                                                             Size);
}

Shape check::getRefusedShape() {
  return {"many refused functions", writeRefusedFunctions, 2400};
}

std::string check::fill(std::string_view Text, unsigned K) {
  return absl::StrReplaceAll(Text, {{"$K", absl::StrCat(K)},
                                    {"$P", absl::StrCat(K - 1)},
                                    {"$N", absl::StrCat(K + 1)}});
}

std::string check::repeat(std::string_view Text, unsigned Count) {
  std::string Result;
  for (unsigned K = 1; K <= Count; ++K)
    Result += fill(Text, K);
  return Result;
}
