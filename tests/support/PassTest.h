// PassTest.h - The fixture that runs a pass on IR, and executes the result.
//
//   TEST_F(MyTest, BoolSelectIsWidened) {
//     Outcome Result = run(R"(define i1 @f(...) {...})", createMyPass);
//     EXPECT_THAT(Result, HasOpcodes("zext", "zext", "select", "icmp", "ret"));
//     EXPECT_EQ(Result.call("f", {1, 0, 1}), 0u);
//   }

#pragma once

#include "Compiler/ContextProvider.h"
#include "tools/check/compare/Equivalence.h"

#include "gmock/gmock.h"

#include "llvm/Pass.h"

namespace llvm {
class Pass;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace IGC {

/// Changes a module, and returns whether it did.
using Transform = std::function<bool(llvm::Module &, CodeGenContext &)>;
using PassFactory = std::function<llvm::Pass *()>;

/// Runs legacy passes in order, after the context's wrappers.
Transform legacyPasses(std::vector<PassFactory> Factories);
Transform
legacyPipeline(std::function<void(llvm::legacy::PassManagerBase &)> AddPasses);

/// What a transform made of some IR. Copies share one module.
class Outcome {
public:
  std::string Before, Text;
  /// The context's errors and warnings, one on each line.
  std::string Errors, Warnings;
  std::vector<std::string> Remarks;
  /// The inputs, over all functions, on which both versions were run.
  unsigned NumCompared = 0;

  llvm::Module &getModule() const { return *Shared->M; }
  llvm::Function &getFunction(llvm::StringRef Name = "f") const;
  /// The module as it was before the first transform.
  const llvm::Module &getOriginal() const {
    return Shared->Versions->getOriginal();
  }
  CodeGenContext &getContext() const { return Shared->Provider.getCurrent(); }
  bool isUnchanged() const { return Text == Before; }

  /// Lists the opcodes of @f, or else of the first definition.
  std::vector<std::string> getOpcodes() const;

  /// Calls a transformed function with the bits of each argument's lanes in
  /// turn. The test fails unless it returns one defined lane.
  uint64_t call(llvm::StringRef Name, llvm::ArrayRef<uint64_t> Arguments) const;
  /// Runs it on any input, and gives the result, memory and trace.
  check::Run execute(llvm::StringRef Name, const check::Input &In) const;

  /// The machine that those two run on.
  check::Environment Machine;

private:
  friend class PassChecker;

  /// Each member needs those before it.
  struct State {
    llvm::LLVMContext IRContext;
    std::vector<std::string> *Log;
    std::string Source;
    std::unique_ptr<llvm::Module> M;
    ContextProvider Provider;
    std::optional<check::Comparison> Versions;
  };
  std::shared_ptr<State> Shared;
};

void PrintTo(const Outcome &Result, std::ostream *OS);

/// The checks. A test that needs several modules at once can have several.
class PassChecker {
protected:
  PassChecker();

  /// Transforms \p IR, and fails the test unless:
  /// 1. the verifier accepts input and output, and no error is reported, nor a
  ///    warning unless AllowsWarnings;
  /// 2. the output is legal, if ExpectsLegalOutput;
  /// 3. each function behaves as before wherever the original is defined, which
  ///    must be on some input for each one that is neither internal nor used,
  ///    and for at least one function. It does so after LLVM's -O2 as well,
  ///    which is what turns a false promise into a wrong value;
  /// 4. the changed flag is true exactly when the IR differs;
  /// 5. a second run changes nothing;
  /// 6. each line `; f(a, b, c) = r` holds. `; cb0: ...` fills a buffer.
  ///    A comment that only resembles one of those is a failure.
  Outcome run(llvm::StringRef IR, const Transform &Apply);
  Outcome run(llvm::StringRef IR, const PassFactory &Create);

  /// Fails the test unless there is an error, and the IR is left as it was.
  Outcome runExpectingError(llvm::StringRef IR, const Transform &Apply);
  Outcome runExpectingError(llvm::StringRef IR, const PassFactory &Create);

  /// The two steps of run(), for a test that edits the module or its context
  /// first, or transforms it again. Returns whether the module changed.
  Outcome load(llvm::StringRef IR);
  bool apply(Outcome &Subject, const Transform &Apply,
             bool ExpectsError = false);

  /// Takes a path from the root of the workspace.
  static std::string readFile(llvm::StringRef Path);
  /// Returns the paths in a folder, in order. There must be some.
  static std::vector<std::string> listFiles(llvm::StringRef Folder);

  ContextSettings Settings;
  /// Inputs, tolerances, the float model, and models of declared functions.
  check::CheckOptions Checks;

  /// Also allows division its bounds, and forbids reading any new byte.
  bool ExpectsLegalOutput = false;
  /// Lets derived constants divide inexactly and regroup, as that does too.
  bool AllowsSplitting = false;
  /// Turn this off only where the pass is meant to change behavior.
  bool ChecksBehavior = true;
  /// Turn this off only for a utility that is not meant to run twice.
  bool ChecksSecondRun = true;

  bool AllowsWarnings = false;

  /// Fails the test if any input cannot be compared.
  bool ComparesEveryInput = false;

private:
  bool transform(Outcome &Subject, const Transform &Apply, bool ExpectsError,
                 const ContextProvider &ForSecondRun);
};

class PassTest : public testing::Test, protected PassChecker {};

testing::Matcher<const Outcome &> IsUnchanged();
testing::Matcher<const Outcome &> HasText(const std::string &Part);
testing::Matcher<const Outcome &> HasError(const std::string &Part);
testing::Matcher<const Outcome &> HasRemark(const std::string &Part);
/// Counts over the function that getOpcodes() lists.
testing::Matcher<const Outcome &> HasOpcodeCount(const std::string &Opcode,
                                                 size_t Count);
testing::Matcher<const Outcome &>
HasOpcodeList(const std::vector<std::string> &Opcodes);

template <typename... Names>
testing::Matcher<const Outcome &> HasOpcodes(Names... Opcodes) {
  return HasOpcodeList({Opcodes...});
}

} // namespace IGC
