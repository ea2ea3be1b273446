// BreakStructPhiNodes.cpp - The pass that splits phis of structs and arrays.

#include "Optimizer/BreakStructPhiNodes/BreakStructPhiNodes.h"

#include "Compiler/PassEnvironment.h"
#include "Optimizer/BreakStructPhiNodes/PhiSplitter.h"

using namespace llvm;
using namespace IGC;

PreservedAnalyses BreakStructPhiNodesPass::run(Function &F,
                                               FunctionAnalysisManager &) {
  size_t BlocksBefore = F.size();
  if (!splitAggregatePhis(F, Provider.get(*F.getParent())))
    return PreservedAnalyses::all();
  PreservedAnalyses Preserved;
  if (F.size() == BlocksBefore)
    Preserved.preserveSet<CFGAnalyses>();
  return Preserved;
}

namespace {

struct BreakStructPhiNodes : LegacyPass<initializeBreakStructPhiNodesPass> {

  bool runOnFunction(Function &F) override {
    return splitAggregatePhis(
        F, PassEnvironment(*this, *F.getParent()).getContext());
  }
};

} // namespace

IGC_INITIALIZE_PASS(BreakStructPhiNodes, "break-struct-phi-nodes",
                    "Split phis of structs and arrays", false, false)

FunctionPass *IGC::createBreakStructPhiNodesPass() {
  return new BreakStructPhiNodes();
}
