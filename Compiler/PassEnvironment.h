// PassEnvironment.h - What the host tells a pass about its module.

#pragma once

#include "Compiler/CodeGenContext.h"
#include "Compiler/IGCPassSupport.h"
#include "Compiler/Target/AddressSpaces.h"

#include "llvm/Pass.h"

namespace IGC {

class MetaDataUtilsWrapper;

/// A legacy host can give metadata through the context, the metadata wrapper or
/// both. This answers from whichever has the fact.
class PassEnvironment {
public:
  explicit PassEnvironment(CodeGenContext &Context) : Context(Context) {}
  /// \p P must have called require().
  PassEnvironment(llvm::Pass &P, llvm::Module &M);

  static void require(llvm::AnalysisUsage &Usage);

  CodeGenContext &getContext() const { return Context; }

  /// Whether the back end compiles \p F: with no list, it compiles them all.
  bool isListed(llvm::Function &F) const;

  bool hasFunctionList() const { return !getLists().empty(); }
  /// Adds new functions to the list, if there is one.
  void listAsCallees(llvm::ArrayRef<llvm::Function *> Functions) const;

  bool hasOption(bool CompOptions::*Option) const;
  /// Whether a division or a root is exact unless its own marks allow less.
  bool asksForCorrectRounding() const;

  /// The platform's, less what the regkeys take away.
  PlatformCapabilities getCapabilities(const llvm::Module &M) const;

  /// The table that \p M must fit.
  const BackEnd &getBackEnd(const llvm::Module &M) const;

  /// Whether Intel's own compiler can be what gets \p M.
  bool mayEmitGenISA(const llvm::Module &M) const;

  target::AddressSpaces getAddressSpaces(const llvm::Module &M) const;

  /// Returns the parameter of \p F that holds an implicit argument, or null.
  llvm::Argument *findImplicitArgument(llvm::Function &F, int Id) const;

  /// Gives each new function all metadata of the old one, and erases that.
  void replaceFunctions(
      const llvm::MapVector<llvm::Function *, llvm::Function *> &Successors)
      const;

private:
  llvm::SmallVector<IGCMD::MetaDataUtils *, 2> getLists() const;

  CodeGenContext &Context;
  MetaDataUtilsWrapper *Wrapper = nullptr;
};

/// The shell of a legacy pass that \p Initialize registers.
template <void (*Initialize)(llvm::PassRegistry &),
          typename BaseT = llvm::FunctionPass>
struct LegacyPass : BaseT {
  static inline char ID;

  LegacyPass() : BaseT(ID) {
    Initialize(*llvm::PassRegistry::getPassRegistry());
  }
  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override {
    PassEnvironment::require(Usage);
  }
};

} // namespace IGC
