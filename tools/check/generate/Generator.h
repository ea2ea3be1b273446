// Generator.h - Makes random programs that have no undefined behavior.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace IGC::check {

class ProgramBuilder;

/// Forms that can be switched on together.
struct Family {
  llvm::StringLiteral Name;
  /// Appends one form to the program.
  void (*Emit)(ProgramBuilder &);
  /// How often it is chosen, relative to the others.
  unsigned Weight;
  /// In place of Emit, writes a whole program, whose entry is @f.
  void (*Write)(llvm::Module &, uint64_t Seed) = nullptr;
};

llvm::ArrayRef<Family> getFamilies();

/// The least that each pointer argument of a program must point to.
constexpr unsigned ProgramBufferBytes = 64;

/// Returns a module whose entry is \p Name. Each program draws on a random part
/// of \p Families.
std::unique_ptr<llvm::Module>
generateProgram(llvm::LLVMContext &Context, uint64_t Seed,
                llvm::ArrayRef<Family> Families = getFamilies(),
                llvm::StringRef Name = "f");

} // namespace IGC::check
