// SplitAsync.cpp - The pass that splits functions at their suspend points.

#include "Optimizer/Continuations/SplitAsync.h"

#include "Compiler/IGCPassSupport.h"
#include "Compiler/MetaDataUtilsWrapper.h"
#include "Compiler/PassEnvironment.h"
#include "Compiler/Target/GenISA.h"
#include "Optimizer/Continuations/Frame/FrameMap.h"
#include "Optimizer/Continuations/Frame/Shrink.h"
#include "Optimizer/Continuations/Split/Draft.h"
#include "Optimizer/Continuations/Split/PieceBuilder.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::continuations;

static bool needsSplit(const Function &F) {
  return !F.hasFnAttribute(PieceAttribute) &&
         !F.hasFnAttribute(FrameSizeAttribute) &&
         any_of(instructions(F), isSuspendCall);
}

/// Slots count by first appearance, so each is the index of its value.
static SmallVector<Spill, 8> listSpills(const Crossing &Live) {
  SmallVector<Spill, 8> Spills;
  for (const CrossingValue &V : Live.Values)
    for (Instruction *User : V.Users)
      Spills.emplace_back(V.Def, User);
  return Spills;
}

/// Splits \p F and adds its pieces to \p Made, or says why not and leaves it.
static std::optional<Obstacle> split(Function &F, CodeGenContext &Context,
                                     std::vector<FunctionCopy> &Made) {
  if (std::optional<Obstacle> Found = findObstacle(F))
    return Found;

  Draft Work(F);
  Partition Parts(Work.get());
  Protocol Calls(F, Parts);
  if (std::optional<Obstacle> Found = Calls.findNameClash())
    return Found;
  Crossing Live = findCrossing(Parts);
  if (std::optional<Obstacle> Found = findObstacle(Parts, Live))
    return Obstacle{Found->Cause, Work.findOriginal(Found->Where)};

  std::vector<uint64_t> LiveBytes =
      countLiveBytes(Live, F.getParent()->getDataLayout());
  RematRules Rules(Context);
  shrinkCrossing(Parts, Live, Rules);
  std::vector<AllocaLife> Allocas = findAllocaLives(Parts, Live);
  if (std::optional<Obstacle> Found = findObstacle(Allocas))
    return Obstacle{Found->Cause, Work.findOriginal(Found->Where)};

  Frame Layout(Parts, Live, Allocas);
  Plan Decided{Parts, Live, Allocas, Layout};
  remarkOnFrame(F, Decided, Rules, LiveBytes);

  insertSpills(&Context, Work.get(), listSpills(Live));
  Calls.declarePieces(Layout.alignment());
  buildPieces(Work.get(), Decided, Calls);
  Calls.buildScheduler(Layout);

  // Only the start has the function's parameters.
  Made.push_back({&F, Calls.functions().front(), ImplicitArguments::Kept});
  for (Function *Later : Calls.functions().drop_front())
    Made.push_back({&F, Later, ImplicitArguments::Dropped});
  return std::nullopt;
}

static void listPieces(IGCMD::MetaDataUtils &List,
                       ArrayRef<FunctionCopy> Made) {
  for (const FunctionCopy &Copy : Made)
    List.copyFunctionsInfoItem(Copy.From, Copy.To);
  List.save(Made.front().From->getContext());
}

/// Returns the pieces that it made.
static std::vector<FunctionCopy> splitModule(Module &M,
                                             CodeGenContext &Context) {
  SmallVector<Function *> Functions;
  for (Function &F : M)
    if (needsSplit(F))
      Functions.push_back(&F);

  std::vector<FunctionCopy> Made;
  SmallVector<CodeGenContext::LocatedError> Errors;
  for (Function *F : Functions)
    if (std::optional<Obstacle> Found = split(*F, Context, Made))
      Errors.push_back(
          {"cannot split at suspend points: " + Found->Cause, Found->Where});
  if (!Made.empty()) {
    listPieces(*Context.getMetaDataUtils(), Made);
    copyFunctionMetaData(*Context.getModuleMetaData(), Made);
  }
  Context.emitErrors(Errors);
  return Made;
}

PreservedAnalyses SplitAsyncPass::run(Module &M, ModuleAnalysisManager &) {
  return splitModule(M, Provider.get(M)).empty() ? PreservedAnalyses::all()
                                                 : PreservedAnalyses::none();
}

/// A legacy host may keep metadata in the wrapper that the context lacks.
static void tellWrapper(MetaDataUtilsWrapper &Wrapper, CodeGenContext &Context,
                        ArrayRef<FunctionCopy> Made) {
  if (Wrapper.getMetaDataUtils() != Context.getMetaDataUtils())
    listPieces(*Wrapper.getMetaDataUtils(), Made);
  auto &Known = Wrapper.getModuleMetaData()->FuncMD;
  for (const FunctionCopy &Copy : Made) {
    if (!Known.count(Copy.From) || Known.count(Copy.To))
      continue;
    FunctionMetaData Entry = Known.lookup(Copy.From);
    if (Copy.Arguments == ImplicitArguments::Dropped)
      Entry.implicitArgInfoList.clear();
    Known[Copy.To] = std::move(Entry);
  }
}

namespace {

class SplitAsync : public ModulePass {
public:
  static char ID;

  SplitAsync() : ModulePass(ID) {
    initializeSplitAsyncPass(*PassRegistry::getPassRegistry());
  }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    PassEnvironment::require(Usage);
  }

  bool runOnModule(Module &M) override {
    CodeGenContext &Context = PassEnvironment(*this, M).getContext();
    std::vector<FunctionCopy> Made = splitModule(M, Context);
    if (Made.empty())
      return false;
    tellWrapper(getAnalysis<MetaDataUtilsWrapper>(), Context, Made);
    return true;
  }
};

} // namespace

char SplitAsync::ID;

void initializeSplitAsyncPass(PassRegistry &Registry) {
  registerPass<SplitAsync>(Registry, "igc-split-async",
                           "Split functions at suspend points");
}

ModulePass *IGC::createSplitAsyncPass() { return new SplitAsync(); }
