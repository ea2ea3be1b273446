// IGCPassSupport.h - IGC's macros for registering a legacy pass.
//
//   IGC_INITIALIZE_PASS_BEGIN(MyPass, "my-pass", "What it does", false, false)
//   IGC_INITIALIZE_PASS_DEPENDENCY(CodeGenContextWrapper)
//   IGC_INITIALIZE_PASS_END(MyPass, "my-pass", "What it does", false, false)
//
// defines initializeMyPassPass(PassRegistry &) in the enclosing namespace.
// LLVM's INITIALIZE_PASS would define it in namespace llvm, where it could
// replace one of the host's own.

#pragma once

#include "Compiler/InitializePasses.h"

#include "llvm/InitializePasses.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/Threading.h"

#include <functional>

namespace IGC::registration {

/// What naming the pass creates.
template <typename PassT> llvm::Pass *createByName() {
  return llvm::callDefaultCtor<PassT>();
}

} // namespace IGC::registration

// The body runs once for the process, on whichever thread comes first.
#define IGC_INITIALIZE_PASS_BEGIN(Class, Flag, Name, IsCFGOnly, IsAnalysis)    \
  void initialize##Class##Pass(llvm::PassRegistry &Registry) {                 \
    [[maybe_unused]] static const bool IsRegistered = [&Registry] {

#define IGC_INITIALIZE_PASS_DEPENDENCY(Class) initialize##Class##Pass(Registry);

// A host that registered the ID first keeps its own constructor.
#define IGC_INITIALIZE_PASS_END(Class, Flag, Name, IsCFGOnly, IsAnalysis)      \
  static const llvm::PassInfo Info(Name, Flag, &Class::ID,                     \
                                   ::IGC::registration::createByName<Class>,   \
                                   IsCFGOnly, IsAnalysis);                     \
  if (!Registry.getPassInfo(&Class::ID))                                       \
    Registry.registerPass(Info);                                               \
  return true;                                                                 \
  }                                                                            \
  ();                                                                          \
  }

#define IGC_INITIALIZE_PASS(Class, Flag, Name, IsCFGOnly, IsAnalysis)          \
  IGC_INITIALIZE_PASS_BEGIN(Class, Flag, Name, IsCFGOnly, IsAnalysis)          \
  IGC_INITIALIZE_PASS_END(Class, Flag, Name, IsCFGOnly, IsAnalysis)
