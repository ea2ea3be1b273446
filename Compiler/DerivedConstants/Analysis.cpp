// Analysis.cpp - Follows the roots through a function, in one sweep.
//
// Work is the platform's cost, and 8 times more for each loop around it. Loads,
// bitcasts and shuffles are free, so a bare load stays. A freeze of what may be
// poison must not run on both processors, which could choose different values.
// Where it would, it stays, and so does what depends on it.

#include "Compiler/DerivedConstants/Analysis.h"

#include "Compiler/DerivedConstants/Lowering.h"
#include "Compiler/Target/Cost.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;
using namespace IGC::derived;

/// No instruction that the evaluator has takes more.
static constexpr unsigned MaxDataOperands = 4;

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

/// What it takes the GPU to get a boolean from a word. A compare that costs no
/// more, or the mask that goes with one, is not worth moving.
static uint64_t getCostOfReading(const Instruction &I) {
  bool IsBitTest = match(&I, m_And(m_Value(), m_ConstantInt())) &&
                   all_of(I.users(), [](const User *U) {
                     const auto *Test = dyn_cast<ICmpInst>(U);
                     return Test && Test->isEquality() &&
                            match(Test->getOperand(1), m_Zero());
                   });
  return isa<CmpInst>(I) || IsBitTest ? getLaneCount(I.getType()) : 0;
}

namespace {

class Analyzer {
public:
  Analyzer(Function &F, const LoopInfo &Loops, const IndexedProgram &Program,
           const AnalysisOptions &Options)
      : Loops(Loops), Options(Options), Roots(F, Options.Uniforms),
        Result{ProgramBuilder(Program), {}, {}, {}} {}

  void visit(Value &V);
  bool isOverfull() const { return Result.Builder.isOverfull(); }
  Analysis finish();

private:
  /// What lies among a value's transitive operands, itself included.
  struct Ancestry {
    bool HasRoot = false;
    bool HasWork = false;
    bool HasArgument = false;
  };

  /// A node that is not in the graph yet.
  struct Draft {
    WorkGraph::Node Node;
    Ancestry From;
  };

  void visitRoot(Value &V, const Root &Read);
  void visitOperation(Instruction &I);
  void visitVarying(BinaryOperator &I);
  bool addOperand(Draft &D, const Value *V) const;
  const char *findObstacle(const Instruction &I) const;
  Lanes lower(Instruction &I);
  Uniform findUniform(Value *V);
  uint64_t weigh(uint64_t Cost, const Instruction &I) const;
  unsigned getSlot(ValueId Id);
  bool record(DerivedValue V, Draft D);
  void refuse(Instruction *I, const char *Reason) {
    if (I)
      Result.Refusals.push_back({I, Reason});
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
  ValueType Type = Result.Builder.getType(Id);
  if (IsNew)
    Result.Graph.SlotBits.push_back(
        Type == ValueType::I1 ? 1 : 32 * getDwords(Type));
  return Entry->second;
}

uint64_t Analyzer::weigh(uint64_t Cost, const Instruction &I) const {
  // Keeps sums of work far from overflow.
  constexpr unsigned MaxLoopDepth = 8;
  unsigned Depth = std::min(Loops.getLoopDepth(I.getParent()), MaxLoopDepth);
  for (; Depth; --Depth)
    Cost *= target::TripsPerLoop;
  return Cost;
}

bool Analyzer::record(DerivedValue V, Draft D) {
  if (isOverfull()) {
    refuse(V.I, "the program is full, so the search ends here");
    return false;
  }
  WorkGraph::Node &Node = D.Node;
  D.From.HasWork |= Node.Work != 0;
  Node.IsMovable = D.From.HasWork && isReplaceable(*V.I);

  for (ValueId Id : V.Scalars)
    if (!Result.Builder.getConstant(Id) && !Result.Builder.isResult(Id))
      Node.Slots.push_back(getSlot(Id));
  llvm::sort(Node.Slots);
  Node.Slots.erase(std::unique(Node.Slots.begin(), Node.Slots.end()),
                   Node.Slots.end());

  Result.Values.push_back(std::move(V));
  Result.Graph.Nodes.push_back(std::move(Node));
  Ancestries.push_back(D.From);
  return true;
}

void Analyzer::visitRoot(Value &V, const Root &Read) {
  auto *I = dyn_cast<Instruction>(&V);
  if (Read.Obstacle)
    return refuse(I, Read.Obstacle);
  Lanes Scalars;
  for (const Operation &O : Read.Inputs)
    Scalars.push_back(Result.Builder.addInput(O.Op, O.Type, O.Immediate));

  Draft D;
  D.From.HasRoot = true;
  const Operation &First = Read.Inputs.front();
  // A uniform arrives in registers, just as a moved value does.
  if (First.Op == Opcode::ResInfo)
    D.Node.Work = weigh(target::getCost(*I, Options.Target.GPU), *I);
  else
    D.From.HasArgument =
        BufferAddress::unpack(First.Immediate).getBlock().Kind ==
        UniformBlock::Argument;
  if (record({I, std::move(Scalars)}, std::move(D)))
    NodeOf[&V] = Result.Values.size() - 1;
}

Uniform Analyzer::findUniform(Value *V) {
  if (auto *C = dyn_cast<Constant>(V))
    return {lowerConstant(*C, Result.Builder)};
  auto Node = NodeOf.find(V);
  if (Node == NodeOf.end())
    return {
        {}, false, false, Options.Protected.contains(dyn_cast<Instruction>(V))};
  return {Result.Values[Node->second].Scalars, Ancestries[Node->second].HasRoot,
          Ancestries[Node->second].HasWork};
}

Lanes Analyzer::lower(Instruction &I) {
  // Refusing these at once bounds how far past full the builder can get.
  if (llvm::size(getDataOperands(I)) > MaxDataOperands)
    return {};
  SmallVector<Lanes, MaxDataOperands> Operands;
  for (Value *V : getDataOperands(I)) {
    Operands.push_back(findUniform(V).Scalars);
    if (Operands.back().empty())
      return {};
  }
  Result.Builder.setKeepsDenormals(Options.Modes.escapesFlushing(I));
  return lowerInstruction(I, Operands, Result.Builder);
}

/// Returns false if \p V varies.
bool Analyzer::addOperand(Draft &D, const Value *V) const {
  if (isa<Constant>(V))
    return true;
  auto Operand = NodeOf.find(V);
  if (Operand == NodeOf.end())
    return false;
  D.Node.Operands.push_back(Operand->second);
  const Ancestry &Own = Ancestries[Operand->second];
  D.From.HasRoot |= Own.HasRoot;
  D.From.HasWork |= Own.HasWork;
  D.From.HasArgument |= Own.HasArgument;
  return true;
}

const char *Analyzer::findObstacle(const Instruction &I) const {
  if (Options.Protected.contains(&I))
    return "a protected result depends on it";
  if (isa<FreezeInst>(I) &&
      (Options.PinsEveryFreeze || Options.PinnedFreezes.contains(&I)))
    return "a freeze must not run on both processors";
  if (Options.Modes.needsUnusualMode(I))
    return "the evaluator lacks its rounding or denormal mode";
  return nullptr;
}

void Analyzer::visitVarying(BinaryOperator &I) {
  if (!getLaneType(I.getType()) || findObstacle(I))
    return;
  ProgramBuilder &B = Result.Builder;
  unsigned OldSize = B.size();
  B.setKeepsDenormals(Options.Modes.escapesFlushing(I));
  auto Find = [&](Value *V) { return findUniform(V); };
  std::optional<Split> S = derived::isAssociative(I)
                               ? regroup(I, Find, B, Options.Target)
                               : splitDivision(I, Find, B, Options.Target);
  if (!S || !S->Gain)
    return B.truncate(OldSize);

  Draft D;
  for (Value *V : S->Uniforms)
    addOperand(D, V);
  D.Node.Work = weigh(S->Gain, I);
  D.Node.Escapes = true;
  Lanes Parts = S->Parts;
  record({&I, std::move(Parts), std::make_shared<Split>(std::move(*S))},
         std::move(D));
}

void Analyzer::visitOperation(Instruction &I) {
  Draft D;
  if (!all_of(getDataOperands(I), [&](Value *V) { return addOperand(D, V); })) {
    if (auto *Binary = dyn_cast<BinaryOperator>(&I))
      visitVarying(*Binary);
    return;
  }
  if (const char *Obstacle = findObstacle(I))
    return refuse(D.From.HasRoot ? &I : nullptr, Obstacle);
  unsigned OldSize = Result.Builder.size();
  Lanes Scalars = lower(I);
  if (Scalars.empty()) {
    // The literals of what cannot move must not fill the program.
    Result.Builder.truncate(OldSize);
    return refuse(D.From.HasRoot ? &I : nullptr,
                  "the evaluator lacks this operation or type");
  }
  // Arithmetic on literals is a constant folder's job, and needs no slot.
  if (D.From.HasRoot)
    D.Node.Work = weigh(target::getCost(I, Options.Target.GPU) -
                            (D.From.HasArgument ? 0 : getCostOfReading(I)),
                        I);
  if (record({&I, std::move(Scalars)}, std::move(D)))
    NodeOf[&I] = Result.Values.size() - 1;
}

void Analyzer::visit(Value &V) {
  if (isOverfull())
    return;
  auto *I = dyn_cast<Instruction>(&V);
  if (std::optional<Root> Read = Roots.match(V))
    visitRoot(V, *Read);
  else if (I && !I->getType()->isVoidTy() && !I->getType()->isPointerTy())
    visitOperation(*I);
}

Analysis Analyzer::finish() {
  WorkGraph &Graph = Result.Graph;
  Graph.LeastGain = Options.Uniforms.Driver.LeastGain;
  std::vector<unsigned> InnerUses(Graph.Nodes.size());
  for (auto [Node, V] : zip(Graph.Nodes, Result.Values))
    for (unsigned Operand : Node.Operands)
      InnerUses[Operand] += !V.Rest || !V.Rest->KeepsUniforms;
  for (auto [V, N] : NodeOf)
    Graph.Nodes[N].Escapes = !V->hasNUses(InnerUses[N]);
  return std::move(Result);
}

Analysis derived::analyze(Function &F, const LoopInfo &Loops,
                          const IndexedProgram &Program,
                          const AnalysisOptions &Options) {
  Analyzer Sweep(F, Loops, Program, Options);
  for (Argument &Parameter : F.args())
    Sweep.visit(Parameter);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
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
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return (Call && mayPoisonValues(Call->getAttributes())) ||
         (Callee && mayPoisonValues(Callee->getAttributes()));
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
    // A parameter's attributes may make it poison.
    MayBePoison[N] = !A.Values[N].I;
    if (MayBePoison[N])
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
