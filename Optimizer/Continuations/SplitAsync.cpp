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
#include "Optimizer/Continuations/Analysis/Callers.h"
#include "Optimizer/Continuations/Frame/FrameMap.h"
#include "Optimizer/Continuations/Frame/FrameSpace.h"
#include "Optimizer/Continuations/Frame/Payloads.h"
#include "Optimizer/Continuations/Frame/RematPlan.h"
#include "Optimizer/Continuations/Split/Draft.h"
#include "Optimizer/Continuations/Split/PieceBuilder.h"
#include "Optimizer/Continuations/SplitAsyncUtils.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::continuations;

static bool isSplit(const Function &F) {
  return F.hasFnAttribute(PieceAttribute) ||
         F.hasFnAttribute(FrameSizeAttribute);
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
  const ContinuationOptions &Driver;
};

/// The functions that are split so far.
using Protocols = DenseMap<const Function *, std::unique_ptr<Protocol>>;

/// One way to split a function, as far as that can go without changing it.
struct Attempt {
  /// \p Callees are those whose calls suspend.
  Attempt(Function &F, const SplitOptions &Options, const Protocols &Callees,
          bool PromotesPayloads);

  Draft Work;
  bool HasPayloads = false;
  /// If it is set, what follows is incomplete.
  std::optional<Obstacle> Refusal;

  std::optional<Partition> Parts;
  std::unique_ptr<Protocol> Calls;
  Crossing Live;
  std::vector<uint64_t> LiveBytes;
  std::optional<RematRules> Rules;
  SmallPtrSet<const Instruction *, 16> Repeated;
  std::vector<AllocaLife> Allocas;
  std::optional<Frame> Layout;
  /// Whether an address in the frame is cast to the space of allocas.
  bool CastsFrame = false;

private:
  bool isRefused(std::optional<Obstacle> Found) {
    if (Found)
      Refusal = {Found->Cause, Work.findOriginal(Found->Where)};
    return Found.has_value();
  }
};

class Splitter {
public:
  Splitter(Module &M, const PassEnvironment &Environment);
  /// Returns the pieces that it made.
  std::vector<FunctionCopy> run(const SuspendingFunctions &Suspending);

private:
  std::unique_ptr<Attempt> plan(Function &F);
  void split(Function &F, Attempt &Chosen);
  void warnOfCalls(Function &F, const SuspendingFunctions &Suspending);

  CodeGenContext &Context;
  const SplitOptions Options;
  Protocols Callees;
  std::vector<FunctionCopy> Made;
};

} // namespace

static void expandCalls(Function &F, const Protocols &Callees) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (Callees.count(getKnownCallee(I)))
      Calls.push_back(cast<CallInst>(&I));
  // From the end, so that each instruction moves once.
  for (CallInst *Call : reverse(Calls))
    Callees.find(Call->getCalledFunction())->second->expandCall(*Call);
}

Attempt::Attempt(Function &F, const SplitOptions &Options,
                 const Protocols &Callees, bool PromotesPayloads)
    : Work(F, Options.Spaces) {
  Function &Copy = Work.get();
  const ContinuationOptions &Driver = Options.Driver;
  expandCalls(Copy, Callees);
  HasPayloads =
      PromotesPayloads && promotePayloads(Copy, Driver.CopiesPayloads);
  Parts.emplace(Copy, Options.Spaces);
  Calls = std::make_unique<Protocol>(F, *Parts, Driver.FrameAddressSpace);
  if (isRefused(Calls->findNameClash()))
    return;
  Live = findCrossing(*Parts);
  if (isRefused(findObstacle(*Parts, Live)))
    return;

  LiveBytes = countLiveBytes(Live, F.getParent()->getDataLayout());
  Rules.emplace(Copy, Options.Spaces, Options.Legal.Target,
                Options.RematThreshold, Driver);
  Repeated = shrinkCrossing(*Parts, Live, *Rules);
  Allocas = findAllocaLives(*Parts, Live);
  if (isRefused(findObstacle(Allocas)))
    return;
  if (Driver.FrameAddressSpace) {
    CastsFrame = moveToAddressSpace(Allocas, *Driver.FrameAddressSpace);
    Live = findCrossing(*Parts);
    Allocas = findAllocaLives(*Parts, Live);
  }
  Layout.emplace(*Parts, Live, Allocas, Options.HasTaggedCallees);
}

Splitter::Splitter(Module &M, const PassEnvironment &Environment)
    : Context(Environment.getContext()),
      Options{getTargetOptions(M, Environment), Environment.getAddressSpaces(M),
              Context.getRegkeys().RematThreshold, any_of(M, isTaggedCallee),
              Context.getContinuationOptions()} {}

/// Copying payloads takes code, so it must save bytes.
std::unique_ptr<Attempt> Splitter::plan(Function &F) {
  auto Try = [&](bool PromotesPayloads) {
    return std::make_unique<Attempt>(F, Options, Callees, PromotesPayloads);
  };
  auto GetSize = [](const Attempt &A) {
    return A.Refusal ? UINT64_MAX : A.Layout->size();
  };
  std::unique_ptr<Attempt> Latest = Try(true);
  if (!Latest->HasPayloads)
    return Latest;
  // There is one draft at a time.
  uint64_t Promoted = GetSize(*Latest);
  Latest.reset();
  Latest = Try(false);
  if (GetSize(*Latest) <= Promoted)
    return Latest;
  Latest.reset();
  return Try(true);
}

/// The frame and the outcomes bring phis, returns and accesses of any type.
static void restoreLegality(Function &F, LegalizeOptions Options) {
  Options.SkipsOptionalRules = true;
  legalize(F, Options);
}

void Splitter::split(Function &F, Attempt &Chosen) {
  Plan Decided{*Chosen.Parts, Chosen.Live, Chosen.Allocas, *Chosen.Layout,
               Chosen.Repeated};
  remarkOnFrame(F, Decided, *Chosen.Rules, Chosen.LiveBytes);
  if (Chosen.CastsFrame && hasSeparateStack(*F.getParent()))
    Context.EmitWarning("the address of an alloca in the frame is passed on as "
                        "a private pointer, which cannot reach the frame",
                        &F);

  Protocol &Calls = *Chosen.Calls;
  insertSpills(/*CGCtx=*/nullptr, Chosen.Work.get(), listSpills(Chosen.Live));
  Calls.declarePieces(*Chosen.Layout);
  buildPieces(Chosen.Work.get(), Decided, Calls);
  bool WasLegal = findShortfalls(F, Options.Legal).Errors.empty();
  Calls.buildScheduler();
  if (WasLegal) {
    restoreLegality(F, Options.Legal);
    for (Function *Piece : Calls.functions())
      restoreLegality(*Piece, Options.Legal);
  }

  // Only the start has the function's parameters.
  Made.push_back({&F, Calls.functions().front(), ImplicitArguments::Kept});
  for (Function *Later : Calls.functions().drop_front())
    Made.push_back({&F, Later, ImplicitArguments::Dropped});
}

void Splitter::warnOfCalls(Function &F, const SuspendingFunctions &Suspending) {
  StringRef Advice = Options.Driver.SplitsCallers
                         ? "it is not split with its callers"
                         : "inline it, or use -igc-split-callers";
  for (Function *Callee : Suspending.getCallees(F))
    if (!Callees.count(Callee))
      Context.EmitWarning("what is live across a call of @" +
                              Callee->getName() +
                              ", which suspends, is in no frame: " + Advice,
                          &F);
}

std::vector<FunctionCopy> Splitter::run(const SuspendingFunctions &Suspending) {
  SmallVector<CodeGenContext::LocatedError> Errors;
  auto Refuse = [&](const Obstacle &Found) {
    Errors.push_back(
        {"cannot split at suspend points: " + Found.Cause, Found.Where});
  };
  bool SplitsCallers = Options.Driver.SplitsCallers;
  for (Function *F : Suspending.list(/*CalleesFirst=*/SplitsCallers)) {
    if (std::optional<Obstacle> Found =
            SplitsCallers ? Suspending.findObstacle(*F) : std::nullopt) {
      Refuse(*Found);
      continue;
    }
    warnOfCalls(*F, Suspending);
    if (none_of(instructions(*F), [&](const Instruction &I) {
          return target::isSuspendCall(I) || Callees.count(getKnownCallee(I));
        }))
      continue;
    if (std::optional<Obstacle> Found = findObstacle(*F)) {
      Refuse(*Found);
      continue;
    }
    std::unique_ptr<Attempt> Chosen = plan(*F);
    if (Chosen->Refusal) {
      Refuse(*Chosen->Refusal);
      continue;
    }
    split(*F, *Chosen);
    if (SplitsCallers && !F->isInterposable())
      Callees[F] = std::move(Chosen->Calls);
  }
  Context.emitErrors(Errors);
  return std::move(Made);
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
  SuspendingFunctions Suspending(M, isSplit);
  if (Suspending.empty())
    return {};
  std::vector<FunctionCopy> Made = Splitter(M, Environment).run(Suspending);
  if (!Made.empty()) {
    CodeGenContext &Context = Environment.getContext();
    listPieces(*Context.getMetaDataUtils(), Made);
    copyFunctionMetaData(*Context.getModuleMetaData(), Made);
  }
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

IGC_INITIALIZE_PASS(SplitAsync, "igc-split-async",
                    "Split functions at suspend points", false, false)

ModulePass *IGC::createSplitAsyncPass() { return new SplitAsync(); }
