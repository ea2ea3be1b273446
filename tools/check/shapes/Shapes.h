// Shapes.h - Kinds of function that can be written in any size.

#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <string_view>
#include <vector>

namespace IGC::check {

struct Shape {
  const char *Name;
  std::string (*Write)(unsigned Size);
  /// The smaller of the two sizes that are compared.
  unsigned Size;
};

llvm::ArrayRef<Shape> getArithmeticShapes();
llvm::ArrayRef<Shape> getLoopShapes();
llvm::ArrayRef<Shape> getPhiShapes();
llvm::ArrayRef<Shape> getSuspendShapes();
std::vector<Shape> getAllShapes();

/// Many functions, which every pass that can refuse one does. It is not among
/// the others, since they compile.
Shape getRefusedShape();

/// In \p Text, $K stands for \p K, $P for the number before and $N the next.
std::string fill(std::string_view Text, unsigned K);

/// Fills \p Text for each number from 1 to \p Count.
std::string repeat(std::string_view Text, unsigned Count);

} // namespace IGC::check
