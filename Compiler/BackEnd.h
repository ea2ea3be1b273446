// BackEnd.h - A table of the forms of IR that a back end takes.
//
// Every back end takes scalar arithmetic at the standard widths, branches,
// calls, and vectors as containers. Legalization lowers whatever else its table
// lacks, or reports it. docs/back-ends.md describes the main forms, and
// Legalize/Rewrites/ shows what each one becomes.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace llvm {
class Type;
} // namespace llvm

namespace IGC {

class BackEnd {
public:
  enum Form {
    /// Intel's intrinsics. It also asks for the rewrites that suit Intel.
    GenISA,
    Freeze,
    /// Any lane-wise operation on vectors.
    VectorArithmetic,
    Shuffle,
    /// Vectors of pointers, and lengths other than 2, 3, 4, 8 and 16.
    AnyVector,
    /// A phi, select or insertelement of i1.
    BoolMerge,
    /// fcmp with ord, uno, one, ueq, ugt, uge, ult and ule.
    AnyPredicate,
    /// A load, store, phi, select or freeze of a struct or array.
    Aggregate,
    /// An access of other than 1, 2, or up to 32 bytes in whole dwords.
    AnyAccessSize,
    Switch,
    ManyReturns,
    Division64,
    /// The type bfloat. Its arithmetic needs PlatformCapabilities::HasPureBF16.
    BFloat,
    /// atomicrmw, cmpxchg, fence, and orderings above monotonic.
    Atomic,
    /// Atomic accesses of 8 and 16 bits.
    NarrowAtomic,
    /// Atomic accesses of floats and pointers, and updates other than xchg,
    /// add, sub, and, or, xor and the integer minima and maxima.
    AnyAtomic,
    /// What LLVM allows and SPIR-V does not, such as blocks in any order.
    AnyStructure,
    /// Exceptions, indirect branches, va_arg, scalable vectors, and floats
    /// wider than double.
    HostForm,
    /// Calls of new internal functions, in which emulation shares its code.
    Subroutine,
  };

  /// The lanes of an intrinsic's first operand, or else of its result, as bits.
  enum Lanes : unsigned {
    I8 = 1,
    I16 = 2,
    I32 = 4,
    I64 = 8,
    F16 = 16,
    F32 = 32,
    F64 = 64,
    Integers = I8 | I16 | I32 | I64,
    Floats = F16 | F32 | F64,
    AnyLanes = ~0u,
  };

  /// A back end that takes none of the forms, and no intrinsic.
  explicit BackEnd(llvm::StringRef Name) : Name(Name) {}

  /// `igc`, `llvm` and `spirv`, in that order.
  static llvm::ArrayRef<BackEnd> getKnown();
  /// Returns null unless \p Name is one of those.
  static const BackEnd *find(llvm::StringRef Name);

  BackEnd &take(Form F) {
    Forms |= uint64_t(1) << F;
    return *this;
  }
  BackEnd &drop(Form F) {
    Forms &= ~(uint64_t(1) << F);
    return *this;
  }

  /// Sets the lanes for which it takes some of LLVM's intrinsics, such as
  /// "sqrt vector.reduce.add". Names that this LLVM lacks are passed over.
  BackEnd &take(llvm::StringRef Names, unsigned Taken = AnyLanes);
  BackEnd &drop(llvm::StringRef Names) { return take(Names, 0); }

  llvm::StringRef getName() const { return Name; }
  bool takes(Form F) const { return Forms >> F & 1; }
  /// \p ID is an llvm::Intrinsic::ID.
  bool takes(unsigned ID, const llvm::Type *Subject) const;

  bool operator==(const BackEnd &Other) const {
    return Name == Other.Name && Forms == Other.Forms &&
           Intrinsics == Other.Intrinsics;
  }

private:
  std::string Name;
  uint64_t Forms = 0;
  llvm::DenseMap<unsigned, unsigned> Intrinsics;
};

} // namespace IGC
