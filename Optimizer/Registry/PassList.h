// PassList.h - Every pass, once, in the order of the standard pipeline.

#pragma once

#include "Compiler/DeriveConstants.h"
#include "Compiler/GenUpdateCB.h"
#include "Compiler/InitializePasses.h"
#include "Compiler/LegalizationPass.hpp"
#include "Compiler/LegalizeSignatures.h"
#include "Compiler/ShareRoutines.h"
#include "Compiler/VerifyLegal.h"
#include "Optimizer/BreakStructPhiNodes/BreakStructPhiNodes.h"
#include "Optimizer/Continuations/SplitAsync.h"
#include "Optimizer/Loops/LICM.h"

namespace IGC {

/// What the registry knows of a pass whose new-PM twin is \p TwinT.
template <typename TwinT, auto CreateLegacy> struct PassEntry {
  using Twin = TwinT;
  static constexpr auto Create = CreateLegacy;

  llvm::StringRef Name;
  void (*Initialize)(llvm::PassRegistry &);
  /// If set, the pipeline has the pass only when this holds.
  bool (*OnlyIf)(const CodeGenContext &) = nullptr;

  bool isInPipeline(const CodeGenContext &Context) const {
    return !OnlyIf || OnlyIf(Context);
  }
};

/// Calls \p Visit with the PassEntry of each pass.
template <typename VisitorT> void forEachPass(VisitorT Visit) {
  Visit(PassEntry<GenOptLegalizerPass, createGenOptLegalizer>{
      "GenOptLegalizer", initializeGenOptLegalizerPass});
  // Before divisions are expanded, so that the CPU does them exactly.
  Visit(PassEntry<DeriveConstantsPass, createDeriveConstantsPass>{
      "igc-derive-constants", initializeDeriveConstantsPass,
      [](const CodeGenContext &Context) -> bool {
        return Context.getDerivedConstantsOptions().Uniforms &
               DerivedConstantsOptions::Arguments;
      }});
  Visit(PassEntry<GenUpdateCBPass, llvm::callDefaultCtor<GenUpdateCB>>{
      "GenUpdateCB", initializeGenUpdateCBPass});
  Visit(PassEntry<GenFDIVEmulationPass, createGenFDIVEmulation>{
      "GenFDIVEmulation", initializeGenFDIVEmulationPass,
      [](const CodeGenContext &Context) -> bool {
        return Context.getRegkeys().EmulateFDIV;
      }});
  Visit(PassEntry<IGC::LICMPass, createLICMPass>{"igc-licm",
                                                 initializeIGCLICMPass});
  // After LICM, whose promotion of memory can make a phi of an aggregate.
  Visit(PassEntry<BreakStructPhiNodesPass, createBreakStructPhiNodesPass>{
      "break-struct-phi-nodes", initializeBreakStructPhiNodesPass});
  // Before legalization, while a boolean still takes one bit of the frame.
  Visit(PassEntry<SplitAsyncPass, createSplitAsyncPass>{
      "igc-split-async", initializeSplitAsyncPass});
  // Before signatures, which gives the routines theirs.
  Visit(PassEntry<ShareRoutinesPass, createShareRoutinesPass>{
      "igc-share-routines", initializeShareRoutinesPass});
  Visit(PassEntry<LegalizeSignaturesPass, createLegalizeSignaturesPass>{
      "igc-legalize-signatures", initializeLegalizeSignaturesPass});
  Visit(PassEntry<LegalizationPass, createLegalizationPass>{
      "igc-legalization", initializeLegalizationPass});
  Visit(PassEntry<VerifyLegalPass, createVerifyLegalPass>{
      "igc-verify-legal", initializeVerifyLegalPass});
}

} // namespace IGC
