// Legalize.cpp - Drives the rewrites until a function is legal.
//
// One sweep, which edits nothing, picks out the few instructions that may need
// work. From then on only those, and what the rewrites build, are looked at.

#include "Compiler/Legalize/Legalize.h"

#include "Compiler/Legalize/Driver/Dispatch.h"
#include "Compiler/Legalize/Driver/QuickFilter.h"
#include "Compiler/Legalize/Driver/Refusals.h"
#include "Compiler/Legalize/Driver/Sweep.h"
#include "Compiler/Legalize/Driver/UnreachableBlocks.h"
#include "Compiler/Legalize/Rewrites/AggregateSplitter.h"
#include "Compiler/Legalize/Rewrites/Division.h"
#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Legalize/Widths/IntegerWidths.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace IGC;

namespace {

class Legalizer {
public:
  explicit Legalizer(Rewriter &R)
      : R(R), Options(R.getOptions()),
        Filter(R.getFunction().getContext(), R.getLayout()) {}

  enum class Scope { Function, Instruction };
  LegalizeResult run(const Findings &Found, Scope Extent);

  bool builtLoops() const { return BuiltLoops; }
  bool metUnusualValues() const { return MetUnusualValues; }

private:
  void runRound();
  void drain();
  void rewrite(Instruction &I);
  void expandNewDivisions();

  Rewriter &R;
  const LegalizeOptions &Options;
  QuickFilter Filter;
  std::optional<AggregateSplitter> Aggregates;
  /// A stack, so that what a rewrite builds is lowered before its users are.
  SmallVector<Instruction *, 64> Pending;
  /// Those whose rule found nothing to do yet, or that have an odd width.
  SmallVector<Instruction *, 32> Declined;
  SmallVector<Instruction *> Loops;
  bool HasNewDivisions = false;
  bool BuiltLoops = false;
  bool MetUnusualValues = false;
};

} // namespace

void Legalizer::rewrite(Instruction &I) {
  bool IsUnusual = hasUnusualValue(I, R.getTypes(), Options);
  MetUnusualValues |= IsUnusual;
  if (IsUnusual && expandConstantOperands(I, R))
    return;
  if (!Options.Target.HasFDiv && isExpandedDivision(I)) {
    HasNewDivisions = true;
    return;
  }
  Rule Rewrite = findRule(I, R.getTypes(), Options);
  if (Rewrite && expandsToLoop(I, Options)) {
    Loops.push_back(&I);
    return;
  }
  bool IsDone = IsUnusual && AggregateSplitter::handles(I, R.getTypes())
                    ? Aggregates->lower(I)
                    : Rewrite && Rewrite(I, R);
  if ((IsUnusual || Rewrite) && !Rewriter::isErased(I) && !IsDone)
    Declined.push_back(&I);
}

void Legalizer::drain() {
  for (R.takeNewWork(Pending); !Pending.empty(); R.takeNewWork(Pending)) {
    Instruction *I = Pending.back();
    Pending.pop_back();
    if (!Rewriter::isErased(*I) && !Filter.isLegal(*I))
      rewrite(*I);
  }
}

/// Runs the rules on what is pending, and again on what declined last time.
void Legalizer::runRound() {
  Pending.insert(Pending.begin(), Declined.rbegin(), Declined.rend());
  Declined.clear();
  Aggregates.emplace(R);
  drain();
  R.eraseDeadCode();
  // Last first, so that each split moves only the code up to the next one. An
  // unused one goes now: once it is a loop, nothing would find it dead.
  while (!Loops.empty()) {
    Instruction *I = Loops.pop_back_val();
    if (Rewriter::isErased(*I))
      continue;
    if (I->use_empty())
      R.replace(*I, PoisonValue::get(I->getType()));
    else
      BuiltLoops |= findRule(*I, R.getTypes(), Options)(*I, R);
    drain();
    R.eraseDeadCode();
  }
}

void Legalizer::expandNewDivisions() {
  SmallVector<Instruction *> Divisions;
  for (Instruction &I : instructions(R.getFunction()))
    if (isExpandedDivision(I))
      Divisions.push_back(&I);
  expandDivisions(Divisions, R);
}

LegalizeResult Legalizer::run(const Findings &Found, Scope Extent) {
  mergeReturns(findReturnsToMerge(Found.Returns), R);
  Pending.assign(Found.Candidates.rbegin(), Found.Candidates.rend());
  R.takeNewWork(Pending);
  if (Found.HasUnusualValues) {
    HasNewDivisions = !Found.Divisions.empty();
  } else {
    // With no constant expression among its operands, what this builds is
    // legal.
    expandDivisions(Found.Divisions, R);
    R.skipNewInstructions();
  }

  // The widths wait for a round in which no rule applies, so that they meet
  // only the operations that they know.
  size_t Before = 0;
  do {
    Before = R.getEditCount();
    runRound();
    if (std::exchange(HasNewDivisions, false))
      expandNewDivisions();
    if (R.getEditCount() == Before && Extent == Scope::Function &&
        any_of(Declined, [](Instruction *I) {
          return !Rewriter::isErased(*I) && needsWidthLowering(*I);
        }))
      lowerIntegerWidths(R);
  } while (R.getEditCount() != Before);

  LegalizeResult Result;
  Result.Changed = R.getEditCount() != 0;
  Result.InstructionCount = Found.InstructionCount + R.getGrowth();
  return Result;
}

static LegalizeResult refuse(const Instruction &I, std::string Reason) {
  LegalizeResult Result;
  Result.Refused = &I;
  Result.Reason = std::move(Reason);
  return Result;
}

static std::optional<LegalizeResult>
findRefusal(const Findings &Found, TypeInfo &Types,
            const LegalizeOptions &Options) {
  for (Instruction *I : Found.Candidates)
    if (Found.HasUnusualValues || !isNeverRefused(*I))
      if (auto Reason = findRefusal(*I, Types, Options))
        return refuse(*I, *Reason);
  for (Instruction *I : Found.Divisions)
    if (I->getType()->isVectorTy() && isExpandedDivision(*I))
      if (auto Reason = findOversizedValue(*I, Types))
        return refuse(*I, *Reason);
  for (ReturnInst *Exit : findReturnsToMerge(Found.Returns))
    if (auto Reason = findMergeRefusal(*Exit, Types))
      return refuse(*Exit, *Reason);
  return std::nullopt;
}

/// Sets \p NeedsSweep if a second sweep would find what the first could not.
static LegalizeResult legalizeOnce(Function &F, const LegalizeOptions &Options,
                                   bool &NeedsSweep) {
  Rewriter R(F, Options);
  TypeInfo &Types = R.getTypes();
  Findings Found = sweep(F, Types, Options);
  if (std::optional<LegalizeResult> Refusal =
          ::findRefusal(Found, Types, Options))
    return *Refusal;

  if (Found.Candidates.empty() && Found.Divisions.empty() &&
      Found.Returns.size() <= 1) {
    LegalizeResult Unchanged;
    Unchanged.InstructionCount = Found.InstructionCount;
    return Unchanged;
  }

  // Unreachable code can use a value before it is defined, or in its own
  // definition. The rewrites of unusual values follow definitions.
  bool DroppedBlocks = Found.HasUnusualValues && deleteUnreachableBlocks(F);
  if (DroppedBlocks)
    Found = sweep(F, Types, Options);

  Legalizer Driver(R);
  LegalizeResult Result = Driver.run(Found, Legalizer::Scope::Function);
  // The rewrites can bring in the first unusual value, and a loop can part a
  // return from its suspend call.
  NeedsSweep = (Driver.metUnusualValues() && !Found.HasUnusualValues) ||
               (Driver.builtLoops() && Found.Returns.size() > 1);
  Result.Changed |= DroppedBlocks;
  if (R.hasChangedCFG())
    Result.InstructionCount = count_if(instructions(F), [](Instruction &I) {
      return !isa<DbgInfoIntrinsic>(I);
    });
  return Result;
}

LegalizeResult IGC::legalize(Function &F, const LegalizeOptions &Options) {
  bool NeedsSweep = false;
  LegalizeResult Result = legalizeOnce(F, Options, NeedsSweep);
  while (std::exchange(NeedsSweep, false)) {
    Result = legalizeOnce(F, Options, NeedsSweep);
    Result.Changed = true;
  }
  return Result;
}

LegalizeResult IGC::legalize(Instruction &I, const LegalizeOptions &Options) {
  Rewriter R(*I.getFunction(), Options);
  Findings Found = sweep(I, R.getTypes(), Options);
  if (std::optional<LegalizeResult> Refusal =
          ::findRefusal(Found, R.getTypes(), Options))
    return *Refusal;
  return Legalizer(R).run(Found, Legalizer::Scope::Instruction);
}

LegalizeResult IGC::emulateDivisions(Function &F,
                                     const LegalizeOptions &Options) {
  Findings Found;
  for (Instruction &I : instructions(F))
    if (isExpandedDivision(I))
      Found.Divisions.push_back(&I);
  Rewriter R(F, Options);
  if (std::optional<LegalizeResult> Refusal =
          ::findRefusal(Found, R.getTypes(), Options))
    return *Refusal;
  expandDivisions(Found.Divisions, R);
  LegalizeResult Result;
  Result.Changed = R.getEditCount() != 0;
  return Result;
}
