// DerivedConstants.cpp - Analyses, chooses, explains, and only then edits.

#include "Compiler/DerivedConstants/DerivedConstants.h"

#include "Compiler/DerivedConstants/Kernels.h"
#include "Compiler/DerivedConstants/Mover.h"
#include "Compiler/DerivedConstants/Payload.h"
#include "Compiler/DerivedConstants/Selection.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

/// Each round analyses the function again, so there must be few.
static constexpr unsigned MaxFreezeRounds = 4;

static void remarkStays(OptimizationRemarkEmitter &Remarks, StringRef Name,
                        const DerivedValue &V, StringRef Reason) {
  Remarks.emit([&] {
    return OptimizationRemarkMissed(RemarkPass, Name, V.I)
           << ore::NV("Value", V.describe())
           << " stays on the GPU: " << ore::NV("Reason", Reason);
  });
}

/// \p Subject says what does not move out of \p F.
static void remarkOnFunction(const Function &F, StringRef Subject,
                             StringRef Reason) {
  OptimizationRemarkEmitter(&F, /*BFI=*/nullptr).emit([&] {
    return OptimizationRemarkMissed(RemarkPass, "NothingMoves",
                                    F.getSubprogram(), &F.getEntryBlock())
           << Subject << " moves out of @" << ore::NV("Function", F.getName())
           << ": " << ore::NV("Reason", Reason);
  });
}

static bool moveNothing(const Function &F, StringRef Reason) {
  remarkOnFunction(F, "nothing", Reason);
  return false;
}

static void explainWhatStays(const Analysis &A, const Tally &Choice,
                             unsigned FreeBits,
                             OptimizationRemarkEmitter &Remarks) {
  for (auto [I, Reason] : A.Refusals)
    remarkStays(Remarks, "CannotMove", {I, {}}, Reason);

  // Whether any work is left in a node or its transitive operands.
  std::vector<bool> HasWork(A.Values.size());
  for (unsigned N = 0; N < A.Values.size(); ++N) {
    const WorkGraph::Node &Node = A.Graph.Nodes[N];
    if (!Choice.isComputed(N))
      continue;
    HasWork[N] = Node.Work || any_of(Node.Operands,
                                     [&](unsigned Op) { return HasWork[Op]; });
    const DerivedValue &V = A.Values[N];
    if (!Node.Escapes || !V.I)
      continue;
    if (!HasWork[N])
      remarkStays(Remarks, "SavesNothing", V, "moving it saves nothing");
    else if (V.I->getType()->isStructTy())
      remarkStays(Remarks, "CannotMove", V, "a pair cannot be read back whole");
    else if (Choice.getBits() + Choice.countMissingBits(N) <= FreeBits)
      remarkStays(Remarks, "SavesLittle", V, "it is not worth its dwords");
    else
      remarkStays(Remarks, "NoRoom", V, "the payload has no room for it");
  }
}

namespace {

/// Decides what moves out of one function.
class Planner {
public:
  /// Looks at \p F alone, so that the length of the program does not matter.
  Planner(Function &F, const DominatorTree &DT, AnalysisOptions Options)
      : F(F), Loops(DT), Options(std::move(Options)),
        A(analyze(F, Loops, NoProgram, this->Options)) {}

  Analysis &getAnalysis() { return A; }
  bool hasCandidates() const;
  Tally choose(Destination &To);

private:
  Tally chooseWithin(const Destination &To);

  Function &F;
  LoopInfo Loops;
  AnalysisOptions Options;
  const IndexedProgram NoProgram;
  Analysis A;
};

} // namespace

bool Planner::hasCandidates() const {
  Tally Nothing(A.Graph);
  for (unsigned N = 0; N < A.Graph.Nodes.size(); ++N)
    if (A.Graph.Nodes[N].IsMovable && Nothing.isComputed(N))
      return true;
  return false;
}

/// A 64-bit result starts at an even dword. If one is skipped for that, nothing
/// but a narrower result can fill it.
static bool needsPadding(const Tally &Choice, const Destination &To) {
  const WorkGraph &Graph = Choice.getGraph();
  for (unsigned N = 0; N < Graph.Nodes.size(); ++N)
    if (Choice.isRead(N) && any_of(Graph.Nodes[N].Slots, [&](unsigned Slot) {
          return Graph.SlotBits[Slot] < 64;
        }))
      return false;
  return Choice.getBits() && To.getFirstDword() &&
         (*To.getFirstDword() + To.getProgram().getResultDwords()) % 2;
}

/// Chooses again while a freeze would run on both processors.
Tally Planner::chooseWithin(const Destination &To) {
  for (unsigned Round = 1;; ++Round) {
    unsigned FreeBits = 32 * To.countFreeDwords();
    Tally Choice = selectMoves(A.Graph, FreeBits);
    if (Choice.getBits() == FreeBits && needsPadding(Choice, To))
      Choice = selectMoves(A.Graph, FreeBits - 32);
    SmallVector<const Instruction *> Freezes = findDuplicatedFreezes(A, Choice);
    if (Freezes.empty())
      return Choice;
    Options.PinnedFreezes.insert(Freezes.begin(), Freezes.end());
    Options.PinsEveryFreeze = Round == MaxFreezeRounds;
    A = analyze(F, Loops, To.getProgram(), Options);
  }
}

Tally Planner::choose(Destination &To) {
  if (To.getProgram().size())
    A = analyze(F, Loops, To.getProgram(), Options);
  Tally Choice = chooseWithin(To);
  // Asked only now, each scan of the module either leads to the first result or
  // takes away a dword. So there are few, however many functions there are.
  if (Choice.getBits() && To.recount())
    return chooseWithin(To);
  return Choice;
}

/// A quick test that spares most other functions the analysis.
static bool mayHaveRoots(const Function &F, const RootScope &Scope) {
  RootFinder Roots(F, Scope);
  auto IsRoot = [&](const Value &V) { return Roots.match(V).has_value(); };
  return any_of(F.args(), IsRoot) || any_of(instructions(F), IsRoot);
}

static SplitOptions getSplitOptions(const Module &M,
                                    const PassEnvironment &Environment) {
  // Neither llvm-spirv nor Intel's front end takes a freeze.
  bool IsForFrontEnd = Triple(compat::getTripleName(M)).isSPIR() &&
                       !Environment.hasFunctionList();
  return {Environment.getCapabilities(M), Environment.asksForCorrectRounding(),
          Environment.hasOption(&CompOptions::FastRelaxedMath),
          Environment.getContext().type == ShaderType::OPENCL_SHADER,
          !IsForFrontEnd && Environment.getBackEnd(M).takes(BackEnd::Freeze)};
}

static bool moveOut(Function &F, const PassEnvironment &Environment,
                    const DominatorTree &DT, const CompOptions &Modes,
                    bool TakesArguments, Destination &To) {
  const Module &M = *F.getParent();
  if (F.hasOptNone())
    return moveNothing(F, "it is optnone");
  if (M.getDataLayout().isBigEndian())
    return moveNothing(F, "its data layout is big-endian");
  const CodeGenContext &Context = Environment.getContext();
  const DerivedConstantsOptions &Driver = Context.getDerivedConstantsOptions();
  auto [FirstResult, EndOfResults] = Payload::getResults(Context);
  RootScope Scope = {
      Driver, Context.getModuleMetaData()->pushInfo.inlineConstantBufferSlot,
      FirstResult, EndOfResults, TakesArguments};
  if (!mayHaveRoots(F, Scope))
    return moveNothing(F, "it reads no uniform of the chosen kinds");

  Planner Plan(F, DT,
               {Scope,
                getSplitOptions(M, Environment),
                {F, Modes},
                findProtected(F, Driver)});
  Analysis &A = Plan.getAnalysis();
  OptimizationRemarkEmitter Remarks(&F);
  if (!Plan.hasCandidates()) {
    explainWhatStays(A, Tally(A.Graph), /*FreeBits=*/0, Remarks);
    return moveNothing(F, "it has no arithmetic on uniforms that can move");
  }
  if (!To.open())
    return false;
  Tally Choice = Plan.choose(To);
  explainWhatStays(A, Choice, 32 * To.countFreeDwords(), Remarks);
  return moveChosen(A, Choice, To, Remarks) ||
         moveNothing(F, "nothing that fits is worth its dwords");
}

static bool moveToPayload(Function &F, const PassEnvironment &Environment,
                          const DominatorTree &DT) {
  CodeGenContext &Context = Environment.getContext();
  Payload To(Context, F);
  return moveOut(F, Environment, DT, Context.getCompilerOption(),
                 /*TakesArguments=*/false, To);
}

bool IGC::moveDerivedConstants(Function &F, const PassEnvironment &Environment,
                               const DominatorTree &DT) {
  const CodeGenContext &Context = Environment.getContext();
  if (!Context.m_DriverInfo.AllowGenUpdateCB(Context.type))
    return moveNothing(F, "GenUpdateCB is off for this kind of shader, unlike "
                          "igc-derive-constants");
  return moveToPayload(F, Environment, DT);
}

bool IGC::moveDerivedConstants(Module &M, const PassEnvironment &Environment) {
  CodeGenContext &Context = Environment.getContext();
  const DerivedConstantsOptions &Driver = Context.getDerivedConstantsOptions();
  const KernelLists Lists(M);
  bool Changed = false;
  MapVector<Function *, Function *> Successors;
  // A successor goes before its kernel, and so is not visited.
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    DominatorTree DT(F);
    const char *Obstacle = Driver.Uniforms & DerivedConstantsOptions::Arguments
                               ? findKernelObstacle(F, Lists, Environment)
                               : "the uniforms do not include 'arguments'";
    if (Obstacle) {
      if (!F.arg_empty())
        remarkOnFunction(F, "no arithmetic on arguments", Obstacle);
      Changed |= moveToPayload(F, Environment, DT);
      continue;
    }
    CompOptions Modes = getKernelOptions(F, Context.getCompilerOption());
    KernelParameters To(F, Lists, Modes,
                        std::min(Driver.PayloadDwords, MaxDerivedDwords));
    Changed |= moveOut(F, Environment, DT, Modes, /*TakesArguments=*/true, To);
    if (Function *New = To.getSuccessor())
      Successors[&F] = New;
  }
  Environment.replaceFunctions(Successors);
  return Changed;
}
