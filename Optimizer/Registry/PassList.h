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
template <typename TwinT> struct PassEntry {
  using Twin = TwinT;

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
  Visit(PassEntry<GenOptLegalizerPass>{"GenOptLegalizer",
                                       initializeGenOptLegalizerPass});
  // Before divisions are expanded, so that the CPU does them exactly.
  Visit(PassEntry<DeriveConstantsPass>{
      "igc-derive-constants", initializeDeriveConstantsPass,
      [](const CodeGenContext &Context) -> bool {
        return Context.getDerivedConstantsOptions().Uniforms &
               DerivedConstantsOptions::Arguments;
      }});
  Visit(PassEntry<GenUpdateCBPass>{"GenUpdateCB", initializeGenUpdateCBPass});
  Visit(PassEntry<GenFDIVEmulationPass>{
      "GenFDIVEmulation", initializeGenFDIVEmulationPass,
      [](const CodeGenContext &Context) -> bool {
        return Context.getRegkeys().EmulateFDIV;
      }});
  Visit(PassEntry<IGC::LICMPass>{"igc-licm", initializeIGCLICMPass});
  // After LICM, whose promotion of memory can make a phi of an aggregate.
  Visit(PassEntry<BreakStructPhiNodesPass>{"break-struct-phi-nodes",
                                           initializeBreakStructPhiNodesPass});
  // Before legalization, while a boolean still takes one bit of the frame.
  Visit(PassEntry<SplitAsyncPass>{"igc-split-async", initializeSplitAsyncPass});
  // Before signatures, which gives the routines theirs.
  Visit(PassEntry<ShareRoutinesPass>{"igc-share-routines",
                                     initializeShareRoutinesPass});
  Visit(PassEntry<LegalizeSignaturesPass>{"igc-legalize-signatures",
                                          initializeLegalizeSignaturesPass});
  Visit(PassEntry<LegalizationPass>{"igc-legalization",
                                    initializeLegalizationPass});
  Visit(PassEntry<VerifyLegalPass>{"igc-verify-legal",
                                   initializeVerifyLegalPass});
}

} // namespace IGC
