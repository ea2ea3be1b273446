// Analysis.cpp - Follows the roots through a function, in one sweep.

#include "Compiler/DerivedConstants/Analysis.h"

#include "Compiler/DerivedConstants/Lowering.h"
#include "Compiler/DerivedConstants/Roots.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

/// No instruction that the evaluator has takes more.
static constexpr unsigned MaxDataOperands = 3;

static User::op_range getDataOperands(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call ? Call->args() : I.operands();
}

/// Whether a value can be read back, and is better so than in its parts.
static bool isReplaceable(const Instruction &I) {
  bool OnlyGathers =
      isa<InsertElementInst>(I) && isa<Constant>(I.getOperand(2));
  return !I.getType()->isStructTy() && !OnlyGathers;
}

namespace {

class Analyzer {
public:
  Analyzer(Function &F, const LoopInfo &Loops, const IndexedProgram &Program,
           const AnalysisOptions &Options)
      : Loops(Loops), Options(Options),
        Roots(F.getParent()->getDataLayout(), Options.InlineSlot),
        Result{ProgramBuilder(Program), {}, {}, {}} {}

  void visit(Instruction &I);
  bool isOverfull() const { return Result.Builder.isOverfull(); }
  Analysis finish();

private:
  /// What lies among a value's transitive operands, itself included.
  struct Ancestry {
    bool HasRoot = false;
    bool HasWork = false;
  };

  void visitRoot(Instruction &I, const Root &Read);
  void visitOperation(Instruction &I);
  Lanes lower(Instruction &I);
  uint64_t estimateWork(const Instruction &I) const;
  unsigned getSlot(ValueId Id);
  void record(Instruction &I, Lanes Scalars, WorkGraph::Node Node,
              Ancestry From);
  void refuse(const Instruction &I, const char *Reason) {
    Result.Refusals.push_back({&I, Reason});
  }

  const LoopInfo &Loops;
  const AnalysisOptions &Options;
  RootFinder Roots;
  Analysis Result;
  std::vector<Ancestry> Ancestries;
  DenseMap<const Value *, unsigned> NodeOf;
  DenseMap<unsigned, unsigned> SlotOf;
};

} // namespace

unsigned Analyzer::getSlot(ValueId Id) {
  auto [Entry, IsNew] = SlotOf.try_emplace(Id, SlotOf.size());
  if (IsNew)
    Result.Graph.SlotDwords.push_back(getDwords(Result.Builder.getType(Id)));
  return Entry->second;
}

uint64_t Analyzer::estimateWork(const Instruction &I) const {
  // Keeps sums of work far from overflow.
  constexpr unsigned MaxLoopDepth = 8;
  // A constant buffer arrives in registers, just as a moved value does.
  uint64_t Work = isa<LoadInst>(I) ? 0 : target::getCost(I, Options.GPU);
  unsigned Depth = std::min(Loops.getLoopDepth(I.getParent()), MaxLoopDepth);
  for (; Depth; --Depth)
    Work *= target::TripsPerLoop;
  return Work;
}

void Analyzer::record(Instruction &I, Lanes Scalars, WorkGraph::Node Node,
                      Ancestry From) {
  if (isOverfull())
    return refuse(I, "the program is full, so the search ends here");
  // Arithmetic on literals is a constant folder's job, and needs no slot.
  if (From.HasRoot)
    Node.Work = estimateWork(I);
  From.HasWork |= Node.Work != 0;
  Node.IsMovable = From.HasWork && isReplaceable(I);

  for (ValueId Id : Scalars)
    if (!Result.Builder.getConstant(Id) && !Result.Builder.isResult(Id))
      Node.Slots.push_back(getSlot(Id));
  llvm::sort(Node.Slots);
  Node.Slots.erase(std::unique(Node.Slots.begin(), Node.Slots.end()),
                   Node.Slots.end());

  NodeOf[&I] = Result.Values.size();
  Result.Values.push_back({&I, std::move(Scalars)});
  Result.Graph.Nodes.push_back(std::move(Node));
  Ancestries.push_back(From);
}

void Analyzer::visitRoot(Instruction &I, const Root &Read) {
  if (Read.Obstacle)
    return refuse(I, Read.Obstacle);
  Lanes Scalars;
  for (const Operation &O : Read.Inputs)
    Scalars.push_back(Result.Builder.addInput(O.Op, O.Type, O.Immediate));
  record(I, std::move(Scalars), {}, {/*HasRoot=*/true});
}

Lanes Analyzer::lower(Instruction &I) {
  // Refusing these at once bounds how far past full the builder can get.
  if (llvm::size(getDataOperands(I)) > MaxDataOperands)
    return {};
  SmallVector<Lanes, MaxDataOperands> Operands;
  for (Value *V : getDataOperands(I)) {
    auto *C = dyn_cast<Constant>(V);
    Operands.push_back(C ? lowerConstant(*C, Result.Builder)
                         : Result.Values[NodeOf.lookup(V)].Scalars);
    if (Operands.back().empty())
      return {};
  }
  Result.Builder.setKeepsDenormals(Options.Modes.escapesFlushing(I));
  return lowerInstruction(I, Operands, Result.Builder);
}

void Analyzer::visitOperation(Instruction &I) {
  WorkGraph::Node Node;
  Ancestry From;
  for (Value *V : getDataOperands(I)) {
    if (isa<Constant>(V))
      continue;
    auto Operand = NodeOf.find(V);
    if (Operand == NodeOf.end())
      return;
    Node.Operands.push_back(Operand->second);
    From.HasRoot |= Ancestries[Operand->second].HasRoot;
    From.HasWork |= Ancestries[Operand->second].HasWork;
  }

  if (isa<FreezeInst>(I) &&
      (Options.PinsEveryFreeze || Options.PinnedFreezes.contains(&I)))
    return refuse(I, "a freeze must not run on both processors");
  if (Options.Modes.needsUnusualMode(I))
    return refuse(I, "the evaluator lacks its rounding or denormal mode");
  unsigned OldSize = Result.Builder.size();
  if (Lanes Scalars = lower(I); !Scalars.empty())
    return record(I, std::move(Scalars), std::move(Node), From);
  // The literals of what cannot move must not fill the program.
  Result.Builder.truncate(OldSize);
  if (From.HasRoot)
    refuse(I, "the evaluator lacks this operation or type");
}

void Analyzer::visit(Instruction &I) {
  if (std::optional<Root> Read = Roots.match(I))
    visitRoot(I, *Read);
  else if (!I.getType()->isVoidTy() && !I.getType()->isPointerTy())
    visitOperation(I);
}

Analysis Analyzer::finish() {
  WorkGraph &Graph = Result.Graph;
  std::vector<unsigned> InnerUses(Graph.Nodes.size());
  for (const WorkGraph::Node &Node : Graph.Nodes)
    for (unsigned Operand : Node.Operands)
      ++InnerUses[Operand];
  for (unsigned N = 0; N < Graph.Nodes.size(); ++N)
    Graph.Nodes[N].Escapes = !Result.Values[N].I->hasNUses(InnerUses[N]);
  return std::move(Result);
}

Analysis derived::analyze(Function &F, const LoopInfo &Loops,
                          const IndexedProgram &Program,
                          const AnalysisOptions &Options) {
  Analyzer Sweep(F, Loops, Program, Options);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (!Sweep.isOverfull())
        Sweep.visit(I);
  return Sweep.finish();
}

/// Whether an attribute of the result or of a parameter, such as range or
/// nofpclass, may turn a value into poison. One that is not known here may.
static bool mayPoisonValues(AttributeList Attributes) {
  static constexpr Attribute::AttrKind Harmless[] = {
      Attribute::ImmArg, Attribute::InReg, Attribute::NoUndef, Attribute::SExt,
      Attribute::ZExt};
  for (unsigned Index : Attributes.indexes()) {
    if (Index == AttributeList::FunctionIndex)
      continue;
    for (Attribute A : Attributes.getAttributes(Index))
      if (!A.isStringAttribute() && !is_contained(Harmless, A.getKindAsEnum()))
        return true;
  }
  return false;
}

/// Which of these canCreateUndefOrPoison sees depends on the release of LLVM.
static bool hasPoisoningAnnotation(const Instruction &I) {
  // The other metadata that gives poison is for pointers, which never move.
  if (I.hasMetadata(LLVMContext::MD_range))
    return true;
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && (mayPoisonValues(Call->getAttributes()) ||
                  mayPoisonValues(Call->getCalledFunction()->getAttributes()));
}

/// Whether \p I may give undef or poison when no instruction before it does.
static bool mayIntroducePoison(Instruction &I) {
  if (hasPoisoningAnnotation(I))
    return true;
  if (isa<LoadInst>(I))
    return false;
  return canCreateUndefOrPoison(cast<Operator>(&I)) ||
         any_of(getDataOperands(I), [](const Value *V) {
           return isa<Constant>(V) && !isGuaranteedNotToBeUndefOrPoison(V);
         });
}

static std::vector<bool> findWhatRunsOnCPU(const WorkGraph &Graph,
                                           const Tally &Choice) {
  std::vector<bool> Runs(Graph.Nodes.size());
  for (unsigned N = Graph.Nodes.size(); N--;) {
    if (!Runs[N] && !Choice.isRead(N))
      continue;
    Runs[N] = true;
    for (unsigned Operand : Graph.Nodes[N].Operands)
      Runs[Operand] = true;
  }
  return Runs;
}

SmallVector<const Instruction *>
derived::findDuplicatedFreezes(const Analysis &A, const Tally &Choice) {
  std::vector<bool> RunsOnCPU = findWhatRunsOnCPU(A.Graph, Choice);
  SmallVector<const Instruction *> Freezes;
  // As the GPU sees it: what it reads from the payload is never poison.
  std::vector<bool> MayBePoison(A.Values.size());
  for (unsigned N = 0; N < A.Values.size(); ++N) {
    if (!RunsOnCPU[N] || !Choice.isComputed(N))
      continue;
    Instruction &I = *A.Values[N].I;
    MayBePoison[N] = mayIntroducePoison(I) || any_of(A.Graph.Nodes[N].Operands,
                                                     [&](unsigned Op) -> bool {
                                                       return MayBePoison[Op];
                                                     });
    if (MayBePoison[N] && isa<FreezeInst>(I))
      Freezes.push_back(&I);
  }
  return Freezes;
}
