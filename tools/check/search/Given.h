// Given.h - The arguments and the launch size that a user has fixed.

#pragma once

#include "tools/check/execute/Lanes.h"
#include "tools/check/execute/Launch.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Argument;
} // namespace llvm

namespace IGC::check {

struct GivenArgument {
  /// A name, or a position that counts from 0.
  std::string Parameter;
  /// Numbers that commas part, or for a pointer, `@` and the name of a file.
  std::string Text;
  /// What that file holds.
  std::string Bytes = {};

  bool names(const llvm::Argument &Candidate) const;
  /// Returns no lanes for a pointer.
  llvm::Expected<Lanes> parse(llvm::Type *T) const;
};

struct Given {
  std::vector<GivenArgument> Arguments;
  std::optional<Dimensions> GlobalSize, LocalSize;
  /// The memory behind each pointer. Without it, there is as much as is needed.
  std::optional<uint64_t> BufferBytes;
  bool AllowsPoison = true;
  /// Whether a caller can have the address of a variable in space 0.
  bool SharesPrivateGlobals = true;

  const GivenArgument *find(const llvm::Argument &Parameter) const;
};

} // namespace IGC::check
