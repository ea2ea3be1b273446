// Payload.h - The derived constants that a context holds, and the room left.

#pragma once

#include "Compiler/DerivedConstants/Destination.h"

#include <memory>
#include <optional>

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
class Payload : public Destination {
public:
  Payload(CodeGenContext &Context, const llvm::Function &F)
      : Context(Context), F(F) {}

  /// The dwords that hold results so far: the first, and one past the last.
  static std::pair<unsigned, unsigned>
  getResults(const CodeGenContext &Context);

  bool open() override;
  const IndexedProgram &getProgram() const override { return Decoded->Program; }
  unsigned countFreeDwords() const override;
  std::optional<unsigned> getFirstDword() const override;

  /// Moves a new program's start past the dwords that the module already reads,
  /// in case the context does not know about them.
  bool recount() override;

  llvm::Value *read(llvm::IRBuilderBase &B, llvm::Type *T,
                    unsigned Dword) override;
  /// Also fills in the context's fields.
  void publish(const ProgramBuilder &Draft) override;

private:
  unsigned getNextDword() const;

  CodeGenContext &Context;
  const llvm::Function &F;
  std::shared_ptr<DecodedProgram> Decoded;
};

} // namespace IGC::derived
