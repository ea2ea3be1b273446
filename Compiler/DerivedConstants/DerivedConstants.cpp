// DerivedConstants.cpp - Analyses, chooses, explains, and only then edits.

#include "Compiler/DerivedConstants/DerivedConstants.h"

#include "Compiler/DerivedConstants/Analysis.h"
#include "Compiler/DerivedConstants/Payload.h"
#include "Compiler/DerivedConstants/Selection.h"
#include "Compiler/PassEnvironment.h"
#include "Compiler/Target/GenISA.h"
#include "common/ResourceAddrSpace.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

static constexpr char RemarkPass[] = "GenUpdateCB";

/// Each round analyses the function again, so there must be few.
static constexpr unsigned MaxFreezeRounds = 4;

/// A quick test that spares most other functions the analysis.
static bool mayBeRoot(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return ResourceAddrSpace::decode(Load->getPointerAddressSpace())
        .has_value();
  return getCalledGenISA(I) == GenISA::ResInfoPtr;
}

static void remarkStays(OptimizationRemarkEmitter &Remarks, StringRef Name,
                        const Instruction &I, StringRef Reason) {
  Remarks.emit([&] {
    return OptimizationRemarkMissed(RemarkPass, Name, &I)
           << ore::NV("Value", describe(I))
           << " stays on the GPU: " << ore::NV("Reason", Reason);
  });
}

static void explainWhatStays(const Analysis &A, const Tally &Choice,
                             OptimizationRemarkEmitter &Remarks) {
  for (auto [I, Reason] : A.Refusals)
    remarkStays(Remarks, "CannotMove", *I, Reason);

  // Whether any work is left in a node or its transitive operands.
  std::vector<bool> HasWork(A.Values.size());
  for (unsigned N = 0; N < A.Values.size(); ++N) {
    const WorkGraph::Node &Node = A.Graph.Nodes[N];
    if (!Choice.isComputed(N))
      continue;
    HasWork[N] = Node.Work || any_of(Node.Operands,
                                     [&](unsigned Op) { return HasWork[Op]; });
    if (!Node.Escapes)
      continue;
    const Instruction &I = *A.Values[N].I;
    if (!HasWork[N])
      remarkStays(Remarks, "SavesNothing", I, "moving it saves nothing");
    else if (I.getType()->isStructTy())
      remarkStays(Remarks, "CannotMove", I, "a pair cannot be read back whole");
    else
      remarkStays(Remarks, "NoRoom", I, "the payload has no room for it");
  }
}

static Constant *makeConstant(Type *T, uint64_t Bits) {
  APInt Pattern(T->getScalarSizeInBits(), Bits);
  if (T->isIntegerTy())
    return ConstantInt::get(T, Pattern);
  return ConstantFP::get(T->getContext(),
                         APFloat(T->getFltSemantics(), Pattern));
}

namespace {

/// Decides what moves out of one function.
class Planner {
public:
  /// Looks at \p F alone, so that the length of the program does not matter.
  Planner(Function &F, const DominatorTree &DT, const AnalysisOptions &Options)
      : F(F), Loops(DT), Options(Options),
        A(analyze(F, Loops, NoProgram, Options)) {}

  Analysis &getAnalysis() { return A; }
  bool hasCandidates() const;
  Tally choose(Payload &Space);

private:
  Tally chooseWithin(const Payload &Space);

  Function &F;
  LoopInfo Loops;
  AnalysisOptions Options;
  const IndexedProgram NoProgram;
  Analysis A;
};

/// Replaces instructions by reads of the payload.
class Mover {
public:
  Mover(ProgramBuilder &Program, unsigned FirstDword,
        OptimizationRemarkEmitter &Remarks)
      : Program(Program), FirstDword(FirstDword), Remarks(Remarks) {}

  void move(const DerivedValue &V);

private:
  Value *readScalar(ValueId Id, Type *T, IRBuilderBase &B);
  Value *readVector(const Lanes &Scalars, Type *T, IRBuilderBase &B);
  unsigned getDword(ValueId Id) { return FirstDword + Program.getDword(Id); }

  ProgramBuilder &Program;
  unsigned FirstDword;
  OptimizationRemarkEmitter &Remarks;
};

} // namespace

bool Planner::hasCandidates() const {
  Tally Nothing(A.Graph);
  for (unsigned N = 0; N < A.Graph.Nodes.size(); ++N)
    if (A.Graph.Nodes[N].IsMovable && Nothing.isComputed(N))
      return true;
  return false;
}

/// Chooses again while a freeze would run on both processors.
Tally Planner::chooseWithin(const Payload &Space) {
  for (unsigned Round = 1;; ++Round) {
    Tally Choice = selectMoves(A.Graph, Space.countFreeDwords());
    SmallVector<const Instruction *> Freezes = findDuplicatedFreezes(A, Choice);
    if (Freezes.empty())
      return Choice;
    Options.PinnedFreezes.insert(Freezes.begin(), Freezes.end());
    Options.PinsEveryFreeze = Round == MaxFreezeRounds;
    A = analyze(F, Loops, Space.getProgram(), Options);
  }
}

Tally Planner::choose(Payload &Space) {
  if (Space.getProgram().size())
    A = analyze(F, Loops, Space.getProgram(), Options);
  Tally Choice = chooseWithin(Space);
  // Asked only now, each scan of the module either leads to the first result or
  // takes away a dword. So there are few, however many functions there are.
  if (Choice.getDwords() && Space.avoidDwordsReadBy(*F.getParent()))
    return chooseWithin(Space);
  return Choice;
}

Value *Mover::readScalar(ValueId Id, Type *T, IRBuilderBase &B) {
  if (std::optional<uint64_t> Bits = Program.getConstant(Id))
    return makeConstant(T, *Bits);
  // A flag register cannot be loaded from the payload.
  if (T->isIntegerTy(1))
    return B.CreateIsNotNull(readScalar(Id, B.getInt32Ty(), B));
  Function *RuntimeValue =
      declareGenISA(*B.GetInsertBlock()->getModule(), GenISA::RuntimeValue,
                    FunctionType::get(T, B.getInt32Ty(), false), T);
  return B.CreateCall(RuntimeValue, B.getInt32(getDword(Id)));
}

Value *Mover::readVector(const Lanes &Scalars, Type *T, IRBuilderBase &B) {
  SmallDenseMap<unsigned, Value *> Reads;
  Value *Vector = PoisonValue::get(T);
  for (unsigned Lane = 0; Lane < Scalars.size(); ++Lane) {
    Value *&Read = Reads[Scalars[Lane]];
    if (!Read)
      Read = readScalar(Scalars[Lane], T->getScalarType(), B);
    Vector = B.CreateInsertElement(Vector, Read, B.getInt32(Lane));
  }
  return Vector;
}

void Mover::move(const DerivedValue &V) {
  IRBuilder<> B(V.I);
  // Every call in a strictfp function must be one too.
  B.setIsFPConstrained(V.I->getFunction()->hasFnAttribute(Attribute::StrictFP));
  Type *T = V.I->getType();
  Value *Read = T->isVectorTy() ? readVector(V.Scalars, T, B)
                                : readScalar(V.Scalars[0], T, B);
  Remarks.emit([&] {
    OptimizationRemark Remark(RemarkPass, "Moved", V.I);
    Remark << ore::NV("Value", describe(*V.I)) << " moves to the CPU";
    for (ValueId Id : V.Scalars)
      if (Program.isResult(Id))
        Remark << ", dword " << ore::NV("Dword", getDword(Id));
    return Remark;
  });
  if (isa<Instruction>(Read))
    Read->takeName(V.I);
  V.I->replaceAllUsesWith(Read);
}

/// Erases what the GPU no longer computes, and the addresses that only it used.
static void eraseMovedCode(const Analysis &A, const Tally &Choice) {
  SmallVector<WeakTrackingVH> Operands;
  for (unsigned N = A.Values.size(); N--;) {
    if (Choice.isComputed(N))
      continue;
    Instruction *I = A.Values[N].I;
    for (Value *Operand : I->operands())
      if (isa<Instruction>(Operand))
        Operands.emplace_back(Operand);
    salvageDebugInfo(*I);
    I->eraseFromParent();
  }
  erase_if(Operands, [](Value *V) { return !V; });
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Operands);
}

bool IGC::moveDerivedConstants(Function &F, CodeGenContext &Context,
                               const DominatorTree &DT) {
  if (!Context.m_DriverInfo.AllowGenUpdateCB(Context.type) ||
      F.getParent()->getDataLayout().isBigEndian() ||
      !target::hasGPUAddressSpaces(*F.getParent()) ||
      none_of(instructions(F), mayBeRoot))
    return false;

  Planner Plan(F, DT,
               {Context.getModuleMetaData()->pushInfo.inlineConstantBufferSlot,
                PassEnvironment(Context).getCapabilities(*F.getParent()),
                {F, Context.getCompilerOption()}});
  Analysis &A = Plan.getAnalysis();
  OptimizationRemarkEmitter Remarks(&F);
  if (!Plan.hasCandidates()) {
    explainWhatStays(A, Tally(A.Graph), Remarks);
    return false;
  }
  std::optional<Payload> Space = Payload::open(Context, F);
  if (!Space)
    return false;

  Tally Choice = Plan.choose(*Space);
  explainWhatStays(A, Choice, Remarks);
  SmallVector<const DerivedValue *> Moved;
  SmallVector<ValueId> Scalars;
  for (unsigned N = 0; N < A.Values.size(); ++N)
    if (Choice.isRead(N))
      append_range(Scalars, Moved.emplace_back(&A.Values[N])->Scalars);
  if (Moved.empty())
    return false;

  A.Builder.placeResults(Scalars, Space->getFirstDword());
  Mover Editor(A.Builder, Space->getFirstDword(), Remarks);
  for (const DerivedValue *V : Moved)
    Editor.move(*V);
  eraseMovedCode(A, Choice);
  Space->publish(A.Builder);
  return true;
}
