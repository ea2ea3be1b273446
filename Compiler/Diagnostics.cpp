// Diagnostics.cpp - Words an error or a warning, and hands it to LLVM.

#include "Compiler/Diagnostics.h"

#include "common/IR/Values.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace IGC;

namespace {

class PassDiagnostic : public DiagnosticInfo {
public:
  PassDiagnostic(DiagnosticSeverity Severity, StringRef Text)
      : DiagnosticInfo(getOwnKind(), Severity), Text(Text) {}

  void print(DiagnosticPrinter &Printer) const override { Printer << Text; }

private:
  static int getOwnKind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }

  StringRef Text;
};

} // namespace

std::string ErrorLocator::quote(const Instruction &I) {
  // One constant operand can run to megabytes.
  constexpr size_t MaxLength = 200;
  if (!Slots)
    Slots.emplace(I.getParent() ? I.getModule() : nullptr,
                  /*ShouldInitializeAllMetadata=*/false);
  std::string Text;
  raw_string_ostream OS(Text);
  I.print(OS, *Slots);
  StringRef Whole = StringRef(OS.str()).trim();
  StringRef Start = Whole.take_front(MaxLength).split('\n').first;
  return (Start + (Start.size() < Whole.size() ? " ..." : "")).str();
}

/// Puts the source line and the function before \p Message.
static std::string addPlace(StringRef Message, const Value *Where) {
  const auto *I = dyn_cast_or_null<Instruction>(Where);
  const auto *F = I && I->getParent() ? I->getFunction()
                                      : dyn_cast_or_null<Function>(Where);
  std::string Text;
  raw_string_ostream OS(Text);
  if (const DILocation *Location = I ? I->getDebugLoc().get() : nullptr)
    OS << Location->getFilename() << ':' << Location->getLine() << ": ";
  if (F)
    OS << "in function '" << F->getName() << "': ";
  OS << Message;
  return OS.str();
}

std::string ErrorLocator::locate(StringRef Message, const Value *Where) {
  const auto *I = dyn_cast_or_null<Instruction>(Where);
  // LLVM walks all of a module's globals to print any one instruction.
  constexpr size_t MaxWork = 100000;
  if (!I || Work >= MaxWork)
    return locateBriefly(Message, Where);
  if (const Module *M = I->getParent() ? I->getModule() : nullptr)
    Work += M->size() + M->global_size();
  return addPlace(Message, Where) + ": " + quote(*I);
}

std::string IGC::locateBriefly(StringRef Message, const Value *Where) {
  const auto *I = dyn_cast_or_null<Instruction>(Where);
  return addPlace(Message, Where) + (I ? ": " + describe(*I) : "");
}

void IGC::report(LLVMContext &Context, DiagnosticSeverity Severity,
                 const std::string &Text, UnhandledErrors Policy) {
  PassDiagnostic Error(Severity, Text);
  if (Policy == UnhandledErrors::Fatal) {
    Context.diagnose(Error);
    return;
  }
  // LLVMContext::diagnose ends the process if the handler declines.
  auto *Handler = const_cast<DiagnosticHandler *>(Context.getDiagHandlerPtr());
  bool IsHandled = Handler && Handler->handleDiagnostics(Error);
  if (!IsHandled && Policy == UnhandledErrors::Printed)
    errs() << (Severity == DS_Error ? "error: " : "warning: ") + Text + "\n";
}
