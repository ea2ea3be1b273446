// Sweep.cpp - Picks out the few instructions that may need work.
//
// This is the only code that sees every instruction, so it sets the pass's
// time.

#include "Compiler/Legalize/Driver/Sweep.h"

#include "Compiler/Legalize/Driver/Dispatch.h"
#include "Compiler/Legalize/Driver/QuickFilter.h"
#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Legalize/Types.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace IGC;

static bool isUnusualType(Type *T, TypeInfo &Types) {
  if (const auto *Integer = dyn_cast<IntegerType>(T))
    return !isStandardWidth(Integer->getBitWidth());
  return Types.isIrregular(T);
}

bool IGC::hasUnusualValue(const Instruction &I, TypeInfo &Types,
                          const LegalizeOptions &Options) {
  for (const Value *V : I.operands())
    if (isUnusualType(V->getType(), Types) ||
        (isa<ConstantExpr, ConstantAggregate>(V) &&
         needsExpansion(*V, Options)))
      return true;
  return isUnusualType(I.getType(), Types);
}

/// Returns whether \p I is a candidate.
static bool add(Findings &Found, Instruction &I, TypeInfo &Types,
                const LegalizeOptions &Options) {
  bool IsUnusual = hasUnusualValue(I, Types, Options);
  Found.HasUnusualValues |= IsUnusual;
  bool IsCandidate = IsUnusual || findRule(I, Types, Options);
  if (IsCandidate)
    Found.Candidates.push_back(&I);
  if (auto *Return = dyn_cast<ReturnInst>(&I))
    Found.Returns.push_back(Return);
  else if (I.getOpcode() == Instruction::FDiv && !Options.Target.HasFDiv)
    Found.Divisions.push_back(&I);
  return IsCandidate;
}

/// The sweep mostly waits for memory, one list node after another. Instructions
/// tend to lie in the order of their creation, so the next ones can be guessed.
static void prefetchBeyond(const Instruction &I) {
  for (uintptr_t Distance : {2048, 2112, 2176, 2240})
    __builtin_prefetch(reinterpret_cast<const void *>(
        reinterpret_cast<uintptr_t>(&I) + Distance));
}

Findings IGC::sweep(Function &F, TypeInfo &Types,
                    const LegalizeOptions &Options) {
  QuickFilter Filter(F.getContext(), Types.getLayout());
  Findings Found;
  unsigned Count = 0;
  for (BasicBlock &Block : F)
    for (Instruction &I : Block) {
      prefetchBeyond(I);
      ++Count;
      if (Filter.isLegal(I)) {
        assert(!hasUnusualValue(I, Types, Options) &&
               !findRule(I, Types, Options) &&
               "the quick filter hides an instruction from its rule");
        continue;
      }
      if (Filter.isPlainDivision(I) && !Options.Target.HasFDiv) {
        Found.Divisions.push_back(&I);
        continue;
      }
      bool IsCandidate = add(Found, I, Types, Options);
      if (isa<DbgInfoIntrinsic>(I))
        --Count;
      else if (auto *Call = dyn_cast<CallInst>(&I); Call && !IsCandidate)
        Filter.noteLegal(*Call);
    }
  Found.InstructionCount = Count;
  return Found;
}

Findings IGC::sweep(Instruction &I, TypeInfo &Types,
                    const LegalizeOptions &Options) {
  Findings Found;
  add(Found, I, Types, Options);
  return Found;
}
