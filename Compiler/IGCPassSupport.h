// IGCPassSupport.h - Registers a legacy pass.
//
// LLVM's INITIALIZE_PASS would define the function in namespace llvm, where it
// could replace one of the host's own.

#pragma once

#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

namespace IGC {

enum class PassRole { Transform, Analysis };

/// Registers \p PassT under the flag \p Flag, once for the process. A host that
/// registered its ID first keeps its own constructor. Call the initializers of
/// the analyses that the pass requires before this.
template <typename PassT>
void registerPass(
    llvm::PassRegistry &Registry, llvm::StringRef Flag, llvm::StringRef Name,
    PassRole Role = PassRole::Transform,
    llvm::Pass *(*Create)() = []() -> llvm::Pass * { return new PassT(); }) {
  static const llvm::PassInfo Info(Name, Flag, &PassT::ID, Create,
                                   /*isCFGOnly=*/false,
                                   Role == PassRole::Analysis);
  [[maybe_unused]] static const bool IsRegistered = [&] {
    if (!Registry.getPassInfo(&PassT::ID))
      Registry.registerPass(Info);
    return true;
  }();
}

} // namespace IGC
