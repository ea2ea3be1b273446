// SplitAsync.cpp - The pass that splits functions at their suspend points.
//
//   entry             f.start:     entry; store x; suspend; return 0
//     x = ...
//     suspend   ==>   f.resume.0:  load x; use x; return -1
//     use x
//                     f:           calls the pieces in turn, on one frame
//
// A cut is the edge after a suspend call, or the edge into a join: code that
// several pieces reach, and that is not copied into each. On a draft of the
// function, Analysis/ makes the cuts and finds what is live across them, Frame/
// recomputes what it can and lays the rest out, and Split/ builds the pieces.

#include "Optimizer/Continuations/SplitAsync.h"

#include "Compiler/LegalTarget.h"
#include "Compiler/MetaDataUtilsWrapper.h"
#include "Compiler/PassEnvironment.h"
#include "Compiler/Target/Operations.h"
#include "Optimizer/Continuations/Frame/FrameMap.h"
#include "Optimizer/Continuations/Frame/RematPlan.h"
#include "Optimizer/Continuations/Split/Draft.h"
#include "Optimizer/Continuations/Split/PieceBuilder.h"
#include "Optimizer/Continuations/SplitAsyncUtils.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::continuations;

static bool needsSplit(const Function &F) {
  return !F.hasFnAttribute(PieceAttribute) &&
         !F.hasFnAttribute(FrameSizeAttribute) &&
         any_of(instructions(F), target::isSuspendCall);
}

/// Slots count by first appearance, so each is the index of its value.
static SmallVector<Spill, 8> listSpills(const Crossing &Live) {
  SmallVector<Spill, 8> Spills;
  for (const CrossingValue &V : Live.Values)
    for (Instruction *User : V.Users)
      Spills.emplace_back(V.Def, User);
  return Spills;
}

static bool isTaggedCallee(const Function &F) {
  return !F.use_empty() && any_of(instructions(F), [](const Instruction &I) {
    return I.hasMetadata(LLVMContext::MD_tbaa);
  });
}

namespace {

struct SplitOptions {
  LegalizeOptions Legal;
  target::AddressSpaces Spaces;
  unsigned RematThreshold;
  /// Whether a function that is called has accesses with type tags.
  bool HasTaggedCallees;
};

} // namespace

/// The frame and the outcomes bring phis, returns and accesses of any type.
static void restoreLegality(Function &F, LegalizeOptions Options) {
  Options.SkipsOptionalRules = true;
  legalize(F, Options);
}

/// Splits \p F and adds its pieces to \p Made, or says why not and leaves it.
static std::optional<Obstacle> split(Function &F, const SplitOptions &Options,
                                     std::vector<FunctionCopy> &Made) {
  if (std::optional<Obstacle> Found = findObstacle(F))
    return Found;

  Draft Work(F, Options.Spaces);
  Partition Parts(Work.get(), Options.Spaces);
  Protocol Calls(F, Parts);
  if (std::optional<Obstacle> Found = Calls.findNameClash())
    return Found;
  Crossing Live = findCrossing(Parts);
  if (std::optional<Obstacle> Found = findObstacle(Parts, Live))
    return Obstacle{Found->Cause, Work.findOriginal(Found->Where)};

  std::vector<uint64_t> LiveBytes =
      countLiveBytes(Live, F.getParent()->getDataLayout());
  RematRules Rules(Work.get(), Options.Spaces, Options.Legal.Target,
                   Options.RematThreshold);
  shrinkCrossing(Parts, Live, Rules);
  std::vector<AllocaLife> Allocas = findAllocaLives(Parts, Live);
  if (std::optional<Obstacle> Found = findObstacle(Allocas))
    return Obstacle{Found->Cause, Work.findOriginal(Found->Where)};

  Frame Layout(Parts, Live, Allocas, Options.HasTaggedCallees);
  Plan Decided{Parts, Live, Allocas, Layout};
  remarkOnFrame(F, Decided, Rules, LiveBytes);

  insertSpills(/*CGCtx=*/nullptr, Work.get(), listSpills(Live));
  Calls.declarePieces(Layout.alignment());
  buildPieces(Work.get(), Decided, Calls);
  bool WasLegal = findShortfalls(F, Options.Legal).Errors.empty();
  Calls.buildScheduler(Layout);
  if (WasLegal) {
    restoreLegality(F, Options.Legal);
    for (Function *Piece : Calls.functions())
      restoreLegality(*Piece, Options.Legal);
  }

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
static std::vector<FunctionCopy>
splitModule(Module &M, const PassEnvironment &Environment) {
  SmallVector<Function *> Functions;
  for (Function &F : M)
    if (needsSplit(F))
      Functions.push_back(&F);

  if (Functions.empty())
    return {};

  CodeGenContext &Context = Environment.getContext();
  SplitOptions Options = {
      getTargetOptions(M, Environment), Environment.getAddressSpaces(M),
      Context.getRegkeys().RematThreshold, any_of(M, isTaggedCallee)};
  std::vector<FunctionCopy> Made;
  SmallVector<CodeGenContext::LocatedError> Errors;
  for (Function *F : Functions)
    if (std::optional<Obstacle> Found = split(*F, Options, Made))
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
  return splitModule(M, PassEnvironment(Provider.get(M))).empty()
             ? PreservedAnalyses::all()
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

struct SplitAsync : LegacyPass<initializeSplitAsyncPass, ModulePass> {

  bool runOnModule(Module &M) override {
    PassEnvironment Environment(*this, M);
    std::vector<FunctionCopy> Made = splitModule(M, Environment);
    if (Made.empty())
      return false;
    tellWrapper(getAnalysis<MetaDataUtilsWrapper>(), Environment.getContext(),
                Made);
    return true;
  }
};

} // namespace

void initializeSplitAsyncPass(PassRegistry &Registry) {
  registerPass<SplitAsync>(Registry, "igc-split-async",
                           "Split functions at suspend points");
}

ModulePass *IGC::createSplitAsyncPass() { return new SplitAsync(); }
