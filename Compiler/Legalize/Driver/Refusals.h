// Refusals.h - What legalization cannot do, found before it edits anything.

#pragma once

#include "Compiler/Legalize/Options.h"
#include "Compiler/Legalize/TypeInfo.h"

#include <optional>
#include <string>

namespace llvm {
class Instruction;
class ReturnInst;
} // namespace llvm

namespace IGC {

/// Says why \p I cannot be made legal, or returns nothing if it can.
std::optional<std::string> findRefusal(const llvm::Instruction &I,
                                       TypeInfo &Types,
                                       const LegalizeOptions &Options);

/// Says why \p Exit cannot hand its value to a phi before a common return.
std::optional<std::string> findMergeRefusal(const llvm::ReturnInst &Exit,
                                            TypeInfo &Types);

/// A quick test that covers most candidates. \p I must have no unusual value.
bool isNeverRefused(const llvm::Instruction &I);

/// Says why a value that \p I makes or takes cannot be split into its lanes.
std::optional<std::string> findOversizedValue(const llvm::Instruction &I,
                                              TypeInfo &Types);

} // namespace IGC
