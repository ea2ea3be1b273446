// Kernels.h - Passes a kernel the results of its program as parameters.

#pragma once

#include "Compiler/DerivedConstants/Destination.h"
#include "Compiler/PassEnvironment.h"

namespace IGC::derived {

/// What a module's named metadata says of its kernels.
struct KernelLists {
  explicit KernelLists(const llvm::Module &M);

  /// Older releases mark CUDA's kernels only here.
  llvm::SmallPtrSet<const llvm::Function *, 8> Annotated;
  /// The entries of SPIR 1.2.
  llvm::DenseMap<const llvm::Function *, llvm::MDNode *> Entries;
};

/// Says why \p F cannot gain parameters, or returns null if it can.
const char *findKernelObstacle(llvm::Function &F, const KernelLists &Lists,
                               const PassEnvironment &Environment);

/// The float modes of a kernel's program. Outside Intel's front end, a kernel
/// keeps denormals unless it says otherwise.
CompOptions getKernelOptions(const llvm::Function &F, CompOptions Options);

class KernelParameters : public Destination {
public:
  KernelParameters(llvm::Function &Kernel, const KernelLists &Lists,
                   const CompOptions &Modes, unsigned MaxDwords)
      : Old(Kernel), Entry(Lists.Entries.lookup(&Kernel)),
        Program({getFlushModes(Modes), {}, {}}), MaxDwords(MaxDwords) {}

  const IndexedProgram &getProgram() const override { return Program; }
  unsigned countFreeDwords() const override;
  std::optional<unsigned> getFirstDword() const override { return {}; }
  void reserve(unsigned ResultDwords) override;
  llvm::Value *read(llvm::IRBuilderBase &B, llvm::Type *T,
                    unsigned Dword) override;
  void publish(const ProgramBuilder &Draft) override;

  /// The function that has the kernel's body and name now, if it is another.
  llvm::Function *getSuccessor() const { return New; }

private:
  llvm::Function &Old;
  llvm::MDNode *Entry;
  llvm::Function *New = nullptr;
  IndexedProgram Program;
  unsigned MaxDwords;
};

} // namespace IGC::derived
