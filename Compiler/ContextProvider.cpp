// ContextProvider.cpp - Builds a context for a host that has none.

#include "Compiler/ContextProvider.h"

using namespace llvm;
using namespace IGC;

class ContextProvider::Builder {
public:
  explicit Builder(const ContextSettings &Settings) : Settings(Settings) {
    reset();
  }

  CodeGenContext &getCurrent() { return *Context; }

  CodeGenContext &get(Module &M) {
    if (!isAttachedTo(M))
      attach(M);
    return *Context;
  }

private:
  void reset() {
    Context.emplace(Settings.Type, CBTILayout(nullptr), Settings.Platform,
                    DriverInfo);
    Context->setRegkeys(Settings.Keys);
    Context->setPreserveNaN(Settings.PreserveNaN);
    Context->setUnhandledErrors(Settings.Errors);
    Context->setDerivedConstantsOptions(Settings.Derived);
    Context->setContinuationOptions(Settings.Continuations);
    if (Settings.Back)
      Context->setBackEnd(*Settings.Back);
    if (Settings.RegisterBudget)
      Context->setRegisterBudget(*Settings.RegisterBudget);
  }

  bool isAttachedTo(Module &M) {
    if (Context->getModule() != &M)
      return false;
    while (!Witnesses.empty() && !Witnesses.back())
      Witnesses.pop_back();
    return !Witnesses.empty() || M.empty();
  }

  void attach(Module &M) {
    if (Context->getModule())
      reset();
    Context->borrowModule(M);
    if (Settings.RetainDenormals) {
      CompOptions &Options = Context->getCompilerOption();
      Options.FloatDenormMode16 = FLOAT_DENORM_RETAIN;
      Options.FloatDenormMode32 = FLOAT_DENORM_RETAIN;
      Options.FloatDenormMode64 = FLOAT_DENORM_RETAIN;
    }
    Witnesses.clear();
    Witnesses.reserve(M.size());
    for (Function &F : M)
      if (!F.isDeclaration() || Witnesses.empty())
        Witnesses.emplace_back(&F);
  }

  ContextSettings Settings;
  CDriverInfo DriverInfo;
  std::optional<CodeGenContext> Context;
  /// A new module can have the address of a deleted one. While any function of
  /// the old one lives, it is the same module.
  std::vector<WeakVH> Witnesses;
};

ContextProvider::ContextProvider() : ContextProvider(ContextSettings()) {}

ContextProvider::ContextProvider(const ContextSettings &Settings)
    : Built(std::make_shared<Builder>(Settings)) {}

CodeGenContext &ContextProvider::get(Module &M) const {
  if (!Supplied)
    return Built->get(M);
  if (!Supplied->getModule())
    Supplied->borrowModule(M);
  return *Supplied;
}

CodeGenContext &ContextProvider::getCurrent() const {
  return Supplied ? *Supplied : Built->getCurrent();
}
