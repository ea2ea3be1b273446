// Remarks.cpp - Keeps the remarks that passes emit.

#include "tests/support/Remarks.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LLVMContext.h"

using namespace llvm;

namespace {

struct RemarkCollector : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info))
      Remarks.push_back(Remark->getMsg());
    return true;
  }
  bool isAnalysisRemarkEnabled(StringRef Source) const override {
    return Source != "size-info"; // Those are the pass manager's own.
  }
  bool isMissedOptRemarkEnabled(StringRef) const override { return true; }
  bool isPassedOptRemarkEnabled(StringRef) const override { return true; }
  bool isAnyRemarkEnabled() const override { return true; }

  std::vector<std::string> Remarks;
};

} // namespace

std::vector<std::string> &IGC::collectRemarks(LLVMContext &Context) {
  auto Handler = std::make_unique<RemarkCollector>();
  std::vector<std::string> &Remarks = Handler->Remarks;
  Context.setDiagnosticHandler(std::move(Handler));
  return Remarks;
}
