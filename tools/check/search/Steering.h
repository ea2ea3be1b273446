// Steering.h - Changes an input so that a value in the code comes out as
// wanted.
//
// This is concolic execution with no solver. It walks from the value back to an
// argument, an id, a load or a call, and inverts each operation on the way with
// the other operands as a run saw them. It may well miss; the next run tells.

#pragma once

#include "tools/check/search/Inputs.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"

namespace IGC::check {

class Steering {
public:
  /// \p Done is a run of \p Entry on \p In, with the values of \p Item.
  Steering(const InputSpace &Space, const llvm::Function &Entry, Input &In,
           unsigned Item, const Run &Done, Random &Source)
      : Space(Space), Entry(Entry), In(In), Item(Item), Done(Done),
        Source(Source) {}

  // Each returns whether it found something to change.
  bool set(const llvm::Value *V, unsigned Lane, const llvm::APInt &Wanted);
  /// Makes the first operand the second's value plus \p Distance.
  bool align(const llvm::CmpInst &Compare, unsigned Lane, int Distance);
  bool branch(const llvm::BasicBlock &From, const llvm::BasicBlock &To);
  /// Tries to remove the undefined behavior that \p Culprit had.
  bool repair(const llvm::Instruction &Culprit);

private:
  std::optional<llvm::APInt> get(const llvm::Value *V, unsigned Lane = 0) const;
  /// Tries two ways in a random order.
  bool either(llvm::function_ref<bool(unsigned)> Way);

  bool invert(const llvm::Instruction &I, unsigned Lane,
              const llvm::APInt &Wanted);
  bool setArgument(const llvm::Argument &Parameter, unsigned Lane,
                   const llvm::APInt &Wanted);
  bool setCompare(const llvm::CmpInst &Compare, unsigned Lane, bool Wanted);
  bool setBinary(const llvm::Instruction &I, unsigned Lane,
                 const llvm::APInt &Wanted);
  bool setCast(const llvm::CastInst &Cast, unsigned Lane,
               const llvm::APInt &Wanted);
  bool setSelect(const llvm::SelectInst &Select, unsigned Lane,
                 const llvm::APInt &Wanted);
  bool setPhi(const llvm::PHINode &Phi, unsigned Lane,
              const llvm::APInt &Wanted);
  bool setLoad(const llvm::LoadInst &Load, unsigned Lane,
               const llvm::APInt &Wanted);
  bool setCall(const llvm::CallInst &Call, unsigned Lane,
               const llvm::APInt &Wanted);

  const InputSpace &Space;
  const llvm::Function &Entry;
  Input &In;
  unsigned Item;
  const Run &Done;
  Random &Source;
  /// The way back so far, and how many more values it may look at.
  llvm::SmallPtrSet<const llvm::Value *, 16> Path;
  unsigned Fuel = 256;
};

/// Returns the integer or float of type \p T that is \p Distance steps above
/// \p Bits.
llvm::APInt stepFrom(const llvm::APInt &Bits, llvm::Type *T, int Distance);

} // namespace IGC::check
