// Payload.h - The derived constants that a context holds, and the room left.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Listing.h"

#include <optional>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace IGC {
class CodeGenContext;
} // namespace IGC

namespace IGC::derived {

/// Every function, in every run of the pass, adds to the context's one program.
class Payload {
public:
  /// Emits an error and returns nothing if the program cannot be extended.
  static std::optional<Payload> open(CodeGenContext &Context,
                                     const llvm::Function &F);

  const Listing &getProgram() const { return Program; }

  /// Moves a new program's start past the dwords that \p M already reads, in
  /// case the context does not know about them. Returns whether it moved.
  bool avoidDwordsReadBy(const llvm::Module &M);

  unsigned getFirstDword() const;
  unsigned countFreeDwords() const;

  /// Fills in the context's fields. \p Extended begins with the old results,
  /// and takes on the old flush modes.
  void publish(Listing Extended);

private:
  Payload(CodeGenContext &Context, Listing Program)
      : Context(Context), Program(std::move(Program)) {}

  unsigned getNextDword() const;

  CodeGenContext &Context;
  Listing Program;
};

} // namespace IGC::derived
