// CommandLine.h - The start-up and the list of passes that the tools share.

#pragma once

#include "tools/driver/Flags.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace llvm {
class Module;
class PassInfo;
namespace cl {
class OptionCategory;
} // namespace cl
} // namespace llvm

namespace IGC {

class CodeGenContext;

/// The group of `--help` for a tool's own flags.
llvm::cl::OptionCategory &getToolFlags();

/// Registers every pass, and then does as parseFlags does. `--help` leaves out
/// most of LLVM's flags.
void parseCommandLine(int Argc, char **Argv, const char *Overview);

/// The passes that the command line names, in its order.
std::vector<const llvm::PassInfo *> getRequestedPasses();

/// Returns whether a pass changed \p M. Errors are left in \p Context.
bool runPasses(llvm::ArrayRef<const llvm::PassInfo *> Passes, llvm::Module &M,
               CodeGenContext &Context);

} // namespace IGC
