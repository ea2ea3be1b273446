// LegalizationPass.cpp - Runs the transforms of Legalize/ as passes, under
// either pass manager.

#include "Compiler/LegalizationPass.hpp"

#include "Compiler/InitializePasses.h"
#include "Compiler/LegalTarget.h"
#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/PassEnvironment.h"
#include "common/ResourceAddrSpace.h"

using namespace llvm;
using namespace IGC;

/// \p Requested is what the pass was constructed with, if anything.
static NaNMode getNaNMode(const PassEnvironment &Environment,
                          std::optional<bool> Requested) {
  std::optional<bool> Forced = Environment.getContext().getPreserveNaN();
  if (Forced == true)
    return NaNMode::Preserve;
  if (Environment.hasOption(&CompOptions::FiniteMathOnly))
    return NaNMode::KeepTests;
  bool ByDefault =
      Forced != false && !Environment.hasOption(&CompOptions::NoNaNs);
  return Requested.value_or(ByDefault) ? NaNMode::Preserve : NaNMode::Ignore;
}

static LegalizeOptions getOptions(Function &F,
                                  const PassEnvironment &Environment,
                                  std::optional<bool> PreserveNaN = {}) {
  CodeGenContext &Context = Environment.getContext();
  LegalizeOptions Options = getTargetOptions(*F.getParent(), Environment);
  Options.NaNs = getNaNMode(Environment, PreserveNaN);
  Options.FastRelaxedMath =
      Environment.hasOption(&CompOptions::FastRelaxedMath);
  Options.KeepsStandardStores = Context.getRegkeys().EnableTestSplitI64;

  constexpr int LocalWindowStartId = 44;
  Argument *Start = Environment.findImplicitArgument(F, LocalWindowStartId);
  if (Start && Start->getType()->isPointerTy() &&
      Start->getType()->getPointerAddressSpace() == ADDRESS_SPACE_GLOBAL)
    Options.LocalWindowStart = Start;
  return Options;
}

static LegalizeResult report(LegalizeResult Result, CodeGenContext &Context) {
  warnOf(Result.Left, Context);
  if (Result.Refused)
    Context.EmitError("cannot legalize: " + Result.Reason, Result.Refused);
  return Result;
}

static LegalizeResult runLegalization(Function &F,
                                      const PassEnvironment &Environment,
                                      std::optional<bool> PreserveNaN = {}) {
  if (!Environment.isListed(F))
    return {};
  LegalizeResult Result = legalize(F, getOptions(F, Environment, PreserveNaN));
  if (!Result.Refused)
    Environment.getContext().m_instrTypes.numInsts = Result.InstructionCount;
  return report(std::move(Result), Environment.getContext());
}

static bool runFDIVEmulation(Function &F, const PassEnvironment &Environment) {
  return report(emulateDivisions(F, getOptions(F, Environment)),
                Environment.getContext())
      .Changed;
}

//===----------------------------------------------------------------------===//
// The legacy pass manager
//===----------------------------------------------------------------------===//

char Legalization::ID;

Legalization::Legalization(std::optional<bool> PreserveNaN)
    : FunctionPass(ID), PreserveNaN(PreserveNaN) {
  initializeLegalizationPass(*PassRegistry::getPassRegistry());
}

void Legalization::getAnalysisUsage(AnalysisUsage &Usage) const {
  PassEnvironment::require(Usage);
}

bool Legalization::runOnFunction(Function &F) {
  return runLegalization(F, PassEnvironment(*this, *F.getParent()), PreserveNaN)
      .Changed;
}

void Legalization::visitInstruction(Instruction &I) {
  Module &M = *I.getModule();
  ContextProvider Default;
  // Outside a pass manager, there are no wrappers to ask.
  PassEnvironment Environment = getResolver() ? PassEnvironment(*this, M)
                                              : PassEnvironment(Default.get(M));
  report(legalize(I, getOptions(*I.getFunction(), Environment, PreserveNaN)),
         Environment.getContext());
}

namespace {

struct GenOptLegalizer : LegacyPass<initializeGenOptLegalizerPass> {
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
  }

  bool runOnFunction(Function &F) override { return undoOptimizerWidths(F); }
};

struct GenFDIVEmulation : LegacyPass<initializeGenFDIVEmulationPass> {
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    PassEnvironment::require(Usage);
    Usage.setPreservesCFG();
  }

  bool runOnFunction(Function &F) override {
    return runFDIVEmulation(F, PassEnvironment(*this, *F.getParent()));
  }
};

} // namespace

FunctionPass *IGC::createLegalizationPass() {
  return new Legalization(std::optional<bool>());
}

FunctionPass *IGC::createGenOptLegalizer() { return new GenOptLegalizer(); }

FunctionPass *IGC::createGenFDIVEmulation() { return new GenFDIVEmulation(); }

template <> Pass *IGC::registration::createByName<Legalization>() {
  return createLegalizationPass();
}

IGC_INITIALIZE_PASS_BEGIN(Legalization, "igc-legalization", "VISA Legalizer",
                          false, false)
IGC_INITIALIZE_PASS_DEPENDENCY(CodeGenContextWrapper)
IGC_INITIALIZE_PASS_DEPENDENCY(MetaDataUtilsWrapper)
IGC_INITIALIZE_PASS_END(Legalization, "igc-legalization", "VISA Legalizer",
                        false, false)

IGC_INITIALIZE_PASS(GenOptLegalizer, "GenOptLegalizer", "GenOptLegalizer",
                    false, false)

IGC_INITIALIZE_PASS_BEGIN(GenFDIVEmulation, "GenFDIVEmulation",
                          "GenFDIVEmulation", false, false)
IGC_INITIALIZE_PASS_DEPENDENCY(CodeGenContextWrapper)
IGC_INITIALIZE_PASS_DEPENDENCY(MetaDataUtilsWrapper)
IGC_INITIALIZE_PASS_END(GenFDIVEmulation, "GenFDIVEmulation",
                        "GenFDIVEmulation", false, false)

//===----------------------------------------------------------------------===//
// The new pass manager
//===----------------------------------------------------------------------===//

static PreservedAnalyses keepCFGUnlessChanged(bool Changed) {
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

PreservedAnalyses LegalizationPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  // Even without new blocks, swapped successors outdate branch probabilities.
  return runLegalization(F, PassEnvironment(Provider.get(*F.getParent())))
                 .Changed
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}

PreservedAnalyses GenOptLegalizerPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  return keepCFGUnlessChanged(undoOptimizerWidths(F));
}

PreservedAnalyses GenFDIVEmulationPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  return keepCFGUnlessChanged(
      runFDIVEmulation(F, PassEnvironment(Provider.get(*F.getParent()))));
}
