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
