// Lanes.h - A value at run time, and which of its bits have a meaning.

#pragma once

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <algorithm>
#include <string>

namespace llvm {
class DataLayout;
class Type;
} // namespace llvm

namespace IGC::check {

/// Why some bits are unknown. A later kind absorbs an earlier one.
enum class Taint : uint8_t {
  None,
  AnyNaN, ///< A NaN, whose sign and payload the target chooses.
  Chosen, ///< A real value that the target chooses, as `freeze` does.
  Undef,
  Poison,
};

/// One integer, float or pointer.
struct Lane {
  llvm::APInt Bits;
  llvm::APInt Unknown;
  Taint Kind = Taint::None;
  /// What a pointer is based on. See Provenance.
  uint16_t Base = 0;

  Lane() = default;
  Lane(llvm::APInt Value)
      : Bits(std::move(Value)), Unknown(Bits.getBitWidth(), 0) {}
  /// Keeps the low \p Width bits of \p Value.
  static Lane of(unsigned Width, uint64_t Value) {
    return llvm::APInt(64, Value).zextOrTrunc(Width);
  }
  /// The result of computing with lanes as tainted as \p Cause.
  static Lane derive(llvm::APInt Bits, llvm::APInt Unknown, Taint Cause);
  static Lane unknown(unsigned Width, Taint Cause);
  static Lane poison(unsigned Width) { return unknown(Width, Taint::Poison); }

  unsigned width() const { return Bits.getBitWidth(); }
  bool isKnown() const { return Kind == Taint::None; }
  bool isPoison() const { return Kind == Taint::Poison; }

  /// The extremes of the values that the lane may have.
  llvm::APInt min(bool IsSigned = false) const;
  llvm::APInt max(bool IsSigned = false) const;
};

/// Any first-class value: its scalars in order, aggregates flattened.
using Lanes = llvm::SmallVector<Lane, 1>;

Taint getWorstTaint(llvm::ArrayRef<Lane> Value);

/// Whether the interpreter can hold a value of type \p T.
bool isRepresentable(llvm::Type *T);
/// Any other lane is a pointer, or a handle such as an image.
bool isNumber(llvm::Type *T);
/// Whether the types differ at most in the names of structs and in pointees.
bool haveSameShape(llvm::Type *A, llvm::Type *B);
uint64_t countLanes(llvm::Type *T);
llvm::SmallVector<llvm::Type *, 4> getLaneTypes(llvm::Type *T);
unsigned getLaneWidth(llvm::Type *T, const llvm::DataLayout &DL);
Lanes makeUnknown(llvm::Type *T, const llvm::DataLayout &DL, Taint Cause);

/// Regroups bits into lanes of \p Width, as `bitcast` does.
Lanes regroup(llvm::ArrayRef<Lane> Value, unsigned Width);

/// Prints bits in hex, with `?` for unknown digits, and floats in decimal too.
std::string toString(const Lane &Value, llvm::Type *T);
std::string toString(llvm::ArrayRef<Lane> Value, llvm::Type *T);

} // namespace IGC::check
