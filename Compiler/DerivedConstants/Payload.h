// Payload.h - The derived constants that a context holds, and the room left.

#pragma once

#include "Compiler/DerivedConstants/ProgramBuilder.h"

#include <memory>
#include <optional>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace IGC {
class CodeGenContext;
} // namespace IGC

namespace IGC::derived {

/// The context keeps it, so that each function need not decode the program.
struct DecodedProgram {
  /// The driver may replace or edit the context's bytes, so these are a copy.
  std::vector<uint8_t> Bytes;
  IndexedProgram Program;
};

/// Every function, in every run of the pass, adds to the context's one program.
class Payload {
public:
  /// Emits an error and returns nothing if the program cannot be extended.
  static std::optional<Payload> open(CodeGenContext &Context,
                                     const llvm::Function &F);

  const IndexedProgram &getProgram() const { return Decoded->Program; }

  /// Moves a new program's start past the dwords that \p M already reads, in
  /// case the context does not know about them. Returns whether it moved.
  bool avoidDwordsReadBy(const llvm::Module &M);

  unsigned getFirstDword() const;
  unsigned countFreeDwords() const;

  /// Adds the new results of \p Draft to the program, and fills in the
  /// context's fields.
  void publish(const ProgramBuilder &Draft);

private:
  Payload(CodeGenContext &Context, std::shared_ptr<DecodedProgram> Decoded)
      : Context(Context), Decoded(std::move(Decoded)) {}

  unsigned getNextDword() const;

  CodeGenContext &Context;
  std::shared_ptr<DecodedProgram> Decoded;
};

} // namespace IGC::derived
