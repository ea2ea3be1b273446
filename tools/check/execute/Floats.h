// Floats.h - Arithmetic on half, bfloat, float and double lanes.

#pragma once

#include "tools/check/execute/Lanes.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Instruction.h"

#include <optional>

namespace IGC::check {

enum class Reciprocal {
  Exact,
  /// `1.0 / y` is the neighbor of the true value on that side of it.
  RoundedUp,
  RoundedDown,
};

/// How the target treats floats.
struct FloatModel {
  bool FlushesHalf = false;
  /// Applies to bfloat too.
  bool FlushesFloat = false;
  bool FlushesDouble = false;
  Reciprocal Reciprocals = Reciprocal::Exact;
  /// Whether a compare with a NaN may have either result.
  bool AssumesNoNaNs = false;
  /// Whether an fdiv or a sqrt is exact unless it says otherwise. It then need
  /// not flush.
  bool RoundsCorrectly = false;
  /// Whether doubles may keep their denormals, though FlushesDouble is set.
  bool EmulatesDoubles = false;

  void flushAllDenormals() {
    FlushesHalf = FlushesFloat = FlushesDouble = true;
  }
  bool flushes(llvm::Type *T) const;
  /// \p I divides.
  bool demandsExactness(const llvm::Instruction &I) const;
};

double toDouble(const llvm::APInt &Bits, llvm::Type *T);
llvm::APInt fromDouble(double Value, llvm::Type *T);
bool isNaN(const Lane &Value, llvm::Type *T);
Lane makeAnyNaN(llvm::Type *T);

/// How far \p Actual is from \p Exact, in units of the last place of \p T. As
/// in OpenCL's conformance tests, infinity counts as the next power of two.
double measureUlps(double Actual, double Exact, llvm::Type *T);

/// Computes in one scalar type. A result that the target may choose, such as
/// the payload of a NaN, comes back tainted.
class FloatUnit {
public:
  FloatUnit(llvm::Type *T, const FloatModel &Model) : T(T), Model(Model) {}

  Lane compute(unsigned Opcode, const Lane &A, const Lane &B) const;
  /// Divides without the target's reciprocal.
  Lane divideExactly(const Lane &A, const Lane &B) const;
  Lane compare(unsigned Predicate, const Lane &A, const Lane &B) const;
  Lane negate(const Lane &A) const;
  Lane convertTo(llvm::Type *To, const Lane &A) const;
  Lane fromInteger(const Lane &A, bool IsSigned) const;
  Lane toInteger(const Lane &A, unsigned Width, bool IsSigned,
                 bool Saturates) const;
  /// Returns the bit of `llvm.is.fpclass` that holds for a known \p A.
  unsigned classify(const Lane &A) const;

  /// \p Name is that of an LLVM intrinsic without its prefix, or rsq, fsat or
  /// frc. Returns nothing for an unknown name.
  std::optional<Lane> call(llvm::StringRef Name,
                           llvm::ArrayRef<Lane> Operands) const;

private:
  llvm::APFloat read(const Lane &A) const;
  double readDouble(const Lane &A) const;
  Lane write(llvm::APFloat Value) const;
  Lane write(double Value) const;
  /// Calls \p Compute, unless the operands are too vague for it.
  Lane ifKnown(llvm::ArrayRef<Lane> Operands,
               llvm::function_ref<Lane()> Compute) const;
  Lane divide(llvm::APFloat A, const llvm::APFloat &B) const;
  /// Extended math keeps the denormals of halves. Returns the unit for that,
  /// unless it is this one.
  std::optional<FloatUnit> getMathUnit() const;
  /// For what a GPU does in another type, which need not flush. The result is
  /// open where flushing would change it.
  Lane emulate(double (*Compute)(double, double), const Lane &A,
               const Lane &B) const;
  Lane copySign(const Lane &Magnitude, const Lane &Sign) const;
  Lane pickExtreme(llvm::StringRef Name, const Lane &A, const Lane &B) const;
  Lane multiplyAdd(llvm::ArrayRef<Lane> Operands, bool MayRoundTwice) const;

  llvm::Type *T;
  FloatModel Model;
};

} // namespace IGC::check
