// TwinTest.cpp - Each pass does the same under both pass managers.

#include "Optimizer/Registry/Passes.h"
#include "tests/integration/Host.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Pass.h"
#include "llvm/PassRegistry.h"

#include "gmock/gmock.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::host;

namespace {

/// Asks the registry, so that no pass can be left out of these tests.
std::vector<std::string> listTransforms() {
  initializePasses(*PassRegistry::getPassRegistry());
  std::vector<std::string> Names = {"igc-pipeline"};
  for (StringRef Name : getPassNames())
    if (Name != "igc-verify-legal")
      Names.push_back(Name.str());
  return Names;
}

std::string describeText(const Function &F) {
  std::string Text;
  raw_string_ostream(Text) << F;
  return Text;
}

std::string describeEdges(const Function &F) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const BasicBlock &Block : F) {
    OS << '\n' << &Block << ':';
    for (const BasicBlock *Next : successors(&Block))
      OS << ' ' << Next;
  }
  return OS.str();
}

/// An analysis that lives as long as passes claim to preserve the set \p SetT.
template <typename SetT, std::string (*Describe)(const Function &)>
struct Snapshot : AnalysisInfoMixin<Snapshot<SetT, Describe>> {
  struct Result {
    bool invalidate(Function &, const PreservedAnalyses &Preserved,
                    FunctionAnalysisManager::Invalidator &) {
      return !Preserved.getChecker<Snapshot>().template preservedSet<SetT>();
    }
    std::string Description;
  };

  Result run(Function &F, FunctionAnalysisManager &) { return {Describe(F)}; }

  static void expectCurrent(Function &F, FunctionAnalysisManager &Analyses) {
    if (const Result *Kept = Analyses.getCachedResult<Snapshot>(F))
      EXPECT_EQ(Kept->Description, Describe(F));
  }

  static inline AnalysisKey Key;
};

using TextSnapshot = Snapshot<AllAnalysesOn<Function>, describeText>;
using EdgeSnapshot = Snapshot<CFGAnalyses, describeEdges>;

void computeAnalyses(Function &F, FunctionAnalysisManager &Analyses) {
  Analyses.getResult<TextSnapshot>(F);
  Analyses.getResult<EdgeSnapshot>(F);
  Analyses.getResult<LoopAnalysis>(F);
}

void expectKeptAnalysesCurrent(Function &F, FunctionAnalysisManager &Analyses) {
  SCOPED_TRACE(F.getName().str());
  TextSnapshot::expectCurrent(F, Analyses);
  EdgeSnapshot::expectCurrent(F, Analyses);
  DominatorTree Tree(F);
  if (auto *Kept = Analyses.getCachedResult<DominatorTreeAnalysis>(F))
    EXPECT_FALSE(Kept->compare(Tree));
  if (auto *Kept = Analyses.getCachedResult<LoopAnalysis>(F)) {
    LoopInfo Loops(Tree);
    for (BasicBlock &Block : F)
      EXPECT_EQ(Kept->getLoopDepth(&Block), Loops.getLoopDepth(&Block));
  }
}

class TwinTest : public testing::TestWithParam<std::string> {};

TEST_P(TwinTest, GivesTheBytesOfTheLegacyPass) {
  bool ChangesAny = false;
  for (const std::string &Shader : readShaders()) {
    Compilation Legacy(Shader), Twin(Shader);
    std::string Before = print(Legacy.getModule());
    bool Changes = Legacy.runLegacy(GetParam());
    Twin.runNew(GetParam());

    EXPECT_EQ(Legacy.Context.GetError() + Twin.Context.GetError(), "");
    EXPECT_EQ(Changes, print(Legacy.getModule()) != Before);
    EXPECT_EQ(print(Twin.getModule()), print(Legacy.getModule()));
    EXPECT_TRUE(Twin.getBytes() == Legacy.getBytes());
    ChangesAny |= Changes;
  }
  EXPECT_TRUE(ChangesAny) << "every_pass.ll needs a function for this pass";
}

TEST_P(TwinTest, PreservesOnlyAnalysesThatStillHold) {
  for (const std::string &Shader : readShaders()) {
    Compilation Job(Shader);
    NewPassManager PM(Job.Context);
    FunctionAnalysisManager &Analyses = PM.getAnalyses();
    Analyses.registerPass([] { return TextSnapshot(); });
    Analyses.registerPass([] { return EdgeSnapshot(); });
    // Without this proxy, a module pass invalidates nothing on functions.
    PM.run("function(no-op-function)", Job.getModule());
    for (Function &F : Job.getModule())
      if (!F.isDeclaration())
        computeAnalyses(F, Analyses);

    PM.run(GetParam(), Job.getModule());

    for (Function &F : Job.getModule())
      if (!F.isDeclaration())
        expectKeptAnalysesCurrent(F, Analyses);
  }
}

TEST_P(TwinTest, UsesTheDefaultsWhenTheHostGivesNoContext) {
  for (const std::string &Shader : readShaders()) {
    LLVMContext Contexts[3];
    std::unique_ptr<Module> Expected = parse(Shader, Contexts[0]);
    ContextProvider Defaults;
    legacy::PassManager WithWrappers;
    addContextWrappers(WithWrappers, Defaults.get(*Expected));
    WithWrappers.add(createPass(GetParam()));
    WithWrappers.run(*Expected);

    std::unique_ptr<Module> Legacy = parse(Shader, Contexts[1]);
    legacy::PassManager WithoutWrappers;
    WithoutWrappers.add(createPass(GetParam()));
    WithoutWrappers.run(*Legacy);
    EXPECT_EQ(print(*Legacy), print(*Expected));

    std::unique_ptr<Module> Twin = parse(Shader, Contexts[2]);
    NewPassManager(ContextProvider()).run(GetParam(), *Twin);
    EXPECT_EQ(print(*Twin), print(*Expected));
  }
}

INSTANTIATE_TEST_SUITE_P(EveryPass, TwinTest,
                         testing::ValuesIn(listTransforms()),
                         [](const auto &Info) {
                           std::string Name = Info.param;
                           std::replace(Name.begin(), Name.end(), '-', '_');
                           return Name;
                         });

} // namespace
