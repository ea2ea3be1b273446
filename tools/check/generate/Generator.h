// Generator.h - Makes random programs that have no undefined behavior.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <string>
#include <vector>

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
};

llvm::ArrayRef<Family> getFamilies();

/// What one kind of program is made of.
struct Recipe {
  std::vector<Family> Families;
  /// The forms at the top of the function, or 0 for a few.
  unsigned Forms = 0;
  /// If set, it adds a form half way through.
  void (*Middle)(ProgramBuilder &) = nullptr;
  /// Keeps to the types that a CPU has.
  bool IsPlain = false;
  /// The function is `i64 (i64, i64, i32)`, and shows its values to declared
  /// functions, where another would store them.
  bool IsClosed = false;
  /// Ends the data layout, as "-G1" does to choose the space of variables.
  llvm::StringRef LayoutSuffix = "";
};

/// Nests of loops over buffers that may alias.
Recipe getLoopRecipe();

/// Arithmetic on constant buffers, among other arithmetic.
Recipe getShaderRecipe();

struct SuspendingShape {
  unsigned Forms = 60;
  /// One form in this many is a suspend call.
  unsigned SuspendOdds = 8;
  bool HasAllocas = true;
  /// Adds unused poison, vectors, aggregates and irreducible loops.
  bool HasOddities = true;
  /// Keeps all suspend points but one inside branches and loops, so that many
  /// pieces reach the same code.
  bool NestsSuspends = false;
};

/// A closed function, with at least one suspend point.
Recipe getSuspendRecipe(const SuspendingShape &Shape = {});

/// The least that each pointer argument of a program must point to.
constexpr unsigned ProgramBufferBytes = 64;

/// Returns a module whose entry is \p Name. Each program draws on a random part
/// of \p Families.
std::unique_ptr<llvm::Module>
generateProgram(llvm::LLVMContext &Context, uint64_t Seed,
                llvm::ArrayRef<Family> Families = getFamilies(),
                llvm::StringRef Name = "f", llvm::StringRef LayoutSuffix = "");

std::unique_ptr<llvm::Module> generateProgram(llvm::LLVMContext &Context,
                                              uint64_t Seed, const Recipe &Kind,
                                              llvm::StringRef Name = "f");

/// Returns the text of that module.
std::string writeProgram(uint64_t Seed, const Recipe &Kind);

} // namespace IGC::check
