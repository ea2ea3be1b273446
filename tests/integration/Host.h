// Host.h - What a host does around the passes, for the tests that play one.

#pragma once

#include "Compiler/ContextProvider.h"

#include "llvm/Passes/PassBuilder.h"

#include <string>
#include <vector>

namespace IGC::host {

/// Returns modules that between them give work to every pass.
std::vector<std::string> readShaders();

/// The test dies if \p IR is not valid.
std::unique_ptr<llvm::Module> parse(llvm::StringRef IR,
                                    llvm::LLVMContext &Context);

std::string print(const llvm::Module &M);

/// A pixel shader in a context of its own.
class Compilation {
public:
  explicit Compilation(llvm::StringRef IR,
                       const CPlatform &Platform = PLATFORM{
                           IGFX_TIGERLAKE_LP, IGFX_GEN12_CORE, 0});

  /// Each takes the name of a pass, and the first returns whether it changed
  /// the module.
  bool runLegacy(llvm::StringRef Name);
  void runNew(llvm::StringRef Name);

  llvm::Module &getModule() const { return *Context.getModule(); }

  /// Returns the module's bitcode, and then the derived-constants program.
  std::string getBytes() const;

  CDriverInfo DriverInfo;
  CodeGenContext Context;
};

/// The new pass manager's analyses, and a builder that knows our passes.
class NewPassManager {
public:
  explicit NewPassManager(const ContextProvider &Provider);

  void run(llvm::StringRef Pipeline, llvm::Module &M);
  llvm::FunctionAnalysisManager &getAnalyses() { return Functions; }

private:
  llvm::PassBuilder Builder;
  llvm::LoopAnalysisManager Loops;
  llvm::FunctionAnalysisManager Functions;
  llvm::CGSCCAnalysisManager Components;
  llvm::ModuleAnalysisManager Modules;
};

/// Creates a registered legacy pass.
llvm::Pass *createPass(llvm::StringRef Name);

} // namespace IGC::host
