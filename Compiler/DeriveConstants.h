// DeriveConstants.h - Derived constants for kernels, and as LLVM functions.

#pragma once

#include "Compiler/ContextProvider.h"

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

namespace llvm {
class ModulePass;
} // namespace llvm

namespace IGC {

/// GenUpdateCB for a whole module, and any kind of shader. If the context's
/// uniforms include arguments, each kernel gets a program of its own, and an
/// i32 parameter for each dword of its results. Its kernel_arg_* lists grow to
/// match, and it carries the program as !igc.derived_constants. Without
/// !IGCMetadata, that keeps denormals unless denormal-fp-math says otherwise.
llvm::ModulePass *createDeriveConstantsPass();

class DeriveConstantsPass : public llvm::PassInfoMixin<DeriveConstantsPass> {
public:
  explicit DeriveConstantsPass(ContextProvider Provider = {})
      : Provider(std::move(Provider)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

private:
  ContextProvider Provider;
};

/// Returns the program whose results are the last parameters of \p Kernel, or
/// no bytes if it has none. They live as long as the kernel's LLVMContext.
llvm::ArrayRef<uint8_t> getKernelProgram(const llvm::Function &Kernel);

struct ProgramFunctionOptions {
  /// That of the inputs and the results.
  unsigned AddressSpace = 0;
  /// Whether one pointer, to an array of them, stands for all the inputs.
  bool TakesArray = false;
};

/// Adds `void Name(ptr Input, ..., ptr Results)` to \p M, which computes what
/// the evaluator does. The inputs are those of the program's getInputs(): each
/// must hold all the bytes that are read, and be aligned for its scalars, up to
/// four bytes. It fails for a bad program, or a name that is taken.
///
/// NaNs and the inexact functions are the target's: it calls the math library
/// of the module's triple (C's, OpenCL's, libdevice or OCML). It must run with
/// denormals kept, and flushes them itself where the program asks.
llvm::Expected<llvm::Function *>
emitProgramFunction(llvm::ArrayRef<uint8_t> Program, llvm::Module &M,
                    llvm::StringRef Name,
                    const ProgramFunctionOptions &Options = {});

} // namespace IGC
