// TestForms.h - Every instruction that GenUpdateCB can move, as text.

#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <vector>

namespace IGC::forms {

struct Scalar {
  const char *Name;
  unsigned Bits;
  bool IsFloat;
  /// The buffer that TestShader fills with this type's edge cases.
  unsigned Buffer;
};

constexpr Scalar Scalars[] = {{"i1", 1, false, 4},    {"i8", 8, false, 4},
                              {"i16", 16, false, 5},  {"i32", 32, false, 1},
                              {"i64", 64, false, 6},  {"half", 16, true, 2},
                              {"float", 32, true, 0}, {"double", 64, true, 3}};
constexpr Scalar Bool = Scalars[0], Byte = Scalars[1], Dword = Scalars[3];

struct Shape {
  Scalar Lane;
  /// Zero for a scalar.
  unsigned Count = 0;

  Shape with(Scalar Other) const { return {Other, Count}; }
  unsigned getBits() const { return Lane.Bits * std::max(Count, 1U); }
  std::string getName() const {
    return Count ? llvm::formatv("<{0} x {1}>", Count, Lane.Name).str()
                 : Lane.Name;
  }
  std::string getSuffix() const {
    return (Count ? "v" + llvm::utostr(Count) : "") +
           (Lane.IsFloat ? "f" : "i") + llvm::utostr(Lane.Bits);
  }
};

/// An instruction. In its text, {0} is the result's type, {1} to {3} are the
/// operands with their types, {4} is the last operand without, and {5} is
/// the name of the first line.
struct Form {
  std::string Text;
  Shape Result;
  std::vector<Shape> Operands;
  std::string Declaration = "";
};

/// Returns the forms whose first operand has the shape \p T.
const std::vector<Form> &getForms(Shape T);

} // namespace IGC::forms
