// Legalize.cpp - Drives the rules until a function is legal.
//
//   1. sweep    List the few instructions that may need work. Edit nothing.
//   2. refuse   Check those. Nothing can fail after this, and what may stay
//               is passed over from now on.
//   3. rewrite  Run the phases of Legalizer::run until none has work.
//
// What a rule builds may be illegal, and is looked at in turn. The rest of the
// function is never looked at again.

#include "Compiler/Legalize/Legalize.h"

#include "Compiler/Legalize/Driver/Emulated.h"
#include "Compiler/Legalize/Driver/Refusals.h"
#include "Compiler/Legalize/Driver/Rules.h"
#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Legalize/Widths/IntegerWidths.h"
#include "Compiler/Target/Forms.h"
#include "common/IR/Editing.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace IGC;

static constexpr char PassName[] = "igc-legalization";

static bool wantsRemarks(LLVMContext &C) {
  return C.getLLVMRemarkStreamer() ||
         C.getDiagHandlerPtr()->isPassedOptRemarkEnabled(PassName);
}

static OptimizationRemark draftRemark(StringRef Rule, Instruction &I) {
  return OptimizationRemark(PassName, Rule, &I)
         << describe(I) << " rewritten by rule " << Rule;
}

namespace {

/// Returns and odd widths are lowered for a whole function, or not at all.
enum class Scope { Function, Instruction };

class Legalizer {
public:
  Legalizer(Rewriter &R, Findings &Found, Scope Extent)
      : R(R), F(R.getFunction()), Found(Found), Extent(Extent),
        Pending(Found.Candidates.rbegin(), Found.Candidates.rend()),
        WantsRemarks(wantsRemarks(F.getContext())) {}

  void run();

private:
  void mergeExits();
  void applyBatches();
  void applyRules();
  void buildLoops();
  void lowerWidths();

  void drain();
  void addToBatch(Instruction &I);
  void visit(Instruction &I);
  bool apply(const Rule &Row, Instruction &I);
  void skipIfLegal(const Rule &Applied) {
    if (Applied.Traits & rule::BuildsLegal && !Found.HasUnusualValues)
      R.skipNewInstructions();
  }
  void remark(StringRef Name, Instruction &I) {
    if (WantsRemarks)
      F.getContext().diagnose(draftRemark(Name, I));
  }

  Rewriter &R;
  Function &F;
  Findings &Found;
  Scope Extent;

  /// A stack, so that what a rule builds is lowered before its users are.
  SmallVector<Instruction *, 64> Pending;
  /// Those whose rules have declined so far, or that have an odd width.
  SmallVector<Instruction *, 32> Waiting;
  SmallVector<std::pair<Instruction *, const Rule *>> Loops;
  /// Those for a batch that the sweep did not find, in no order.
  DenseSet<Instruction *> Late;
  bool WantsRemarks;
};

} // namespace

void Legalizer::run() {
  size_t Before = 0;
  do {
    Before = R.getEditCount();
    // In each round, since a loop can part a return from its suspend call.
    mergeExits();
    applyBatches();
    applyRules();
    buildLoops();
    // This waits until no rule applies, and so meets only plain operations.
    if (R.getEditCount() == Before && Late.empty())
      lowerWidths();
  } while (R.getEditCount() != Before || !Late.empty());
}

void Legalizer::mergeExits() {
  if (Found.Returns < 2)
    return;
  if (SmallVector<ReturnInst *> Exits = findReturnsToMerge(F); !Exits.empty()) {
    remark("returns", *Exits.front());
    mergeReturns(Exits, R);
  }
}

/// The rules before the batch's have declined, though their guards still hold.
void Legalizer::addToBatch(Instruction &I) {
  Match M = matchRule(I, R);
  while (M.First && !M.First->RewriteAll)
    M = matchRule(I, R, M.First);
  if (M.First)
    Found.add(I, M);
  else
    Waiting.push_back(&I);
}

void Legalizer::applyBatches() {
  if (!Late.empty())
    for (Instruction &I : instructions(F))
      if (Late.contains(&I))
        addToBatch(I);
  Late.clear();

  for (auto &[Row, Batch] : Found.Batches) {
    for (Instruction *I : Batch)
      remark(Row->Name, *I);
    R.takeNewWork(Pending);
    Row->RewriteAll(Batch, R);
    skipIfLegal(*Row);
  }
  Found.Batches.clear();
}

void Legalizer::applyRules() {
  Pending.insert(Pending.begin(), Waiting.rbegin(), Waiting.rend());
  Waiting.clear();
  drain();
}

/// Last first, so that each split moves only the code up to the next one. An
/// unused one goes now: once it is a loop, nothing would find it dead.
void Legalizer::buildLoops() {
  while (!Loops.empty()) {
    auto [I, Row] = Loops.pop_back_val();
    if (Rewriter::isErased(*I))
      continue;
    if (I->use_empty() && !I->mayHaveSideEffects())
      R.replace(*I, PoisonValue::get(I->getType()));
    else
      apply(*Row, *I);
    drain();
  }
}

void Legalizer::lowerWidths() {
  auto *Odd = find_if(Waiting, [](Instruction *I) {
    return !Rewriter::isErased(*I) && needsWidthLowering(*I);
  });
  if (Extent == Scope::Function && Odd != Waiting.end()) {
    remark("odd-widths", **Odd);
    lowerIntegerWidths(R);
  }
}

void Legalizer::drain() {
  for (R.takeNewWork(Pending); !Pending.empty(); R.takeNewWork(Pending))
    if (Instruction *I = Pending.pop_back_val(); !Rewriter::isErased(*I))
      visit(*I);
  R.eraseDeadCode();
}

void Legalizer::visit(Instruction &I) {
  auto [Row, IsUnusual] = matchRule(I, R);
  if (!Row && !IsUnusual)
    return;
  Found.HasUnusualValues |= IsUnusual;
  if (Found.Staying.count(&I))
    return;
  for (; Row; Row = matchRule(I, R, Row).First) {
    if (Row->isLack())
      return (void)Found.Staying.insert({&I, describeLack(I, *Row, R)});
    if (Row->RewriteAll)
      return (void)Late.insert(&I);
    if (Row->Traits & rule::BuildsLoop)
      return Loops.push_back({&I, Row});
    if (apply(*Row, I))
      return skipIfLegal(*Row);
  }
  Waiting.push_back(&I);
}

bool Legalizer::apply(const Rule &Row, Instruction &I) {
  if (!WantsRemarks)
    return R.apply(I, Row.Rewrite);
  // A rule may erase the instruction, or decline.
  OptimizationRemark Remark = draftRemark(Row.Name, I);
  bool Fired = R.apply(I, Row.Rewrite);
  if (Fired)
    F.getContext().diagnose(Remark);
  return Fired;
}

static std::vector<Obstruction> listStaying(const Findings &Found) {
  std::vector<Obstruction> List;
  for (const auto &[I, Reason] : Found.Staying)
    if (!Rewriter::isErased(*I))
      List.push_back({I, Reason});
  return List;
}

static LegalizeResult rewrite(Rewriter &R, Findings &Found, Scope Extent) {
  if (!Found.Candidates.empty() || !Found.Batches.empty() || Found.Returns > 1)
    Legalizer(R, Found, Extent).run();
  if (Extent == Scope::Function && !R.takes(BackEnd::AnyStructure))
    tidyStructure(R);
  LegalizeResult Result;
  Result.Left = listStaying(Found);
  Result.Changed = R.getEditCount() != 0;
  Result.InstructionCount =
      R.hasChangedCFG()
          ? count_if(instructions(R.getFunction()),
                     [](Instruction &I) { return !isa<DbgInfoIntrinsic>(I); })
          : Found.InstructionCount + R.getGrowth();
  return Result;
}

static LegalizeResult legalizeFunction(Function &F,
                                       const LegalizeOptions &Options) {
  Rewriter R(F, Options);
  Findings Found = sweep(R);
  if (std::optional<LegalizeResult> Refusal = findRefusal(Found, R))
    return *Refusal;

  // Unreachable code can use a value before it is defined, or in its own
  // definition, and the rules for unusual values follow definitions. Nor has it
  // a place in the order of dominance.
  LegalizeResult Result;
  bool WasUnusual = Found.HasUnusualValues || !R.takes(BackEnd::AnyStructure);
  if (!WasUnusual || !deleteUnreachableBlocks(F)) {
    Result = rewrite(R, Found, Scope::Function);
    // If the rules built the first such value, a second run would delete it.
    if (WasUnusual || !Found.HasUnusualValues || !deleteUnreachableBlocks(F))
      return Result;
  }
  Result = legalizeFunction(F, Options);
  assert(!Result.Refused && "the first sweep has checked all that is left");
  Result.Changed = true;
  return Result;
}

LegalizeResult IGC::legalize(Function &F, const LegalizeOptions &Options) {
  std::string Emulated;
  if (wantsRemarks(F.getContext())) {
    Rewriter R(F, Options);
    Emulated = describeEmulation(R);
  }
  LegalizeResult Result = legalizeFunction(F, Options);
  if (!Emulated.empty() && !Result.Refused)
    F.getContext().diagnose(
        OptimizationRemark(PassName, "emulation", &F)
        << "@" << F.getName() << " emulates " << Emulated << "; it now has "
        << utostr(Result.InstructionCount) << " instructions");
  return Result;
}

std::vector<Obstruction> IGC::findWhatStays(Function &F,
                                            const LegalizeOptions &Options) {
  Rewriter R(F, Options);
  Findings Found = sweep(R);
  findRefusal(Found, R);
  return listStaying(Found);
}

LegalizeResult IGC::legalize(Instruction &I, const LegalizeOptions &Options) {
  Rewriter R(*I.getFunction(), Options);
  Findings Found;
  Found.add(I, matchRule(I, R));
  if (std::optional<LegalizeResult> Refusal = findRefusal(Found, R))
    return *Refusal;
  return rewrite(R, Found, Scope::Instruction);
}

LegalizeResult IGC::emulateDivisions(Function &F,
                                     const LegalizeOptions &Options) {
  Rewriter R(F, Options);
  SmallVector<Instruction *> Divisions;
  for (Instruction &I : instructions(F)) {
    if (!target::needsDivider(I))
      continue;
    if (auto Reason = findOversizedValue(I, R.getTypes()))
      return {false, 0, &I, *Reason};
    Divisions.push_back(&I);
  }
  expandDivisions(Divisions, R);
  LegalizeResult Result;
  Result.Changed = !Divisions.empty();
  return Result;
}
