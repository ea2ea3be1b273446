// LoopMetadataTest.cpp - A loop's attributes and profile, as of 2019.

#include "Optimizer/Loops/LoopMetadata.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"

using namespace llvm;
using testing::ElementsAre;

namespace {

class LoopMetadataTest : public testing::Test {
protected:
  /// The loop lives until the next call.
  Loop *makeLoop(const std::string &Attributes, const std::string &Weights = "",
                 const std::string &Targets = "label %loop, label %done") {
    std::string IR =
        "define void @f(i1 %c) { br label %loop\nloop: br i1 %c, " + Targets +
        ", !llvm.loop !0";
    if (!Weights.empty())
      IR += ", !prof !{!\"branch_weights\", " + Weights + "}";
    IR += "\ndone: ret void }\n!0 = distinct !{!0, " + Attributes + "}";
    SMDiagnostic Error;
    M = parseAssemblyString(IR, Error, Context);
    LI.emplace(DominatorTree(*M->getFunction("f")));
    return *LI->begin();
  }

  Loop *with(const std::string &Name, const std::string &Value = "") {
    return makeLoop("!{!\"" + Name + "\"" + Value + "}");
  }

  static std::vector<std::string> getNames(std::optional<MDNode *> ID) {
    std::vector<std::string> Names;
    for (const MDOperand &Attribute : drop_begin(ID.value()->operands()))
      Names.push_back(cast<MDString>(cast<MDNode>(Attribute)->getOperand(0))
                          ->getString()
                          .str());
    return Names;
  }

private:
  LLVMContext Context;
  std::unique_ptr<Module> M;
  std::optional<LoopInfo> LI;
};

} // namespace

TEST_F(LoopMetadataTest, AttributesAreReadAndWritten) {
  Loop *L = makeLoop(R"(!{!"bare"}, !{!"count", i32 4})");
  EXPECT_EQ(IGC::findStringMetadataForLoop(L, "absent"), std::nullopt);
  EXPECT_EQ(IGC::findStringMetadataForLoop(L, "bare").value(), nullptr);
  EXPECT_NE(IGC::findStringMetadataForLoop(L, "count").value(), nullptr);
  EXPECT_EQ(IGC::getOptionalIntLoopAttribute(L, "count"), 4);
  EXPECT_EQ(IGC::getOptionalIntLoopAttribute(L, "bare"), std::nullopt);
  IGC::addStringMetadataToLoop(L, "count", 9);
  EXPECT_EQ(IGC::getOptionalIntLoopAttribute(L, "count"), 9);
  EXPECT_THAT(getNames(L->getLoopID()), ElementsAre("bare", "count"));
}

TEST_F(LoopMetadataTest, FollowupInheritsByPrefix) {
  MDNode *ID =
      makeLoop(R"(!{!"a.x"}, !{!"b.x"}, !{!"a.next", !{!"new"}}, !{!"a.none"})")
          ->getLoopID();
  EXPECT_THAT(getNames(IGC::makeFollowupLoopID(ID, {"a.next"})),
              ElementsAre("new"));
  EXPECT_THAT(getNames(IGC::makeFollowupLoopID(ID, {"a.next"}, "a.")),
              ElementsAre("b.x", "new"));
  EXPECT_THAT(getNames(IGC::makeFollowupLoopID(ID, {"a.next"}, nullptr)),
              ElementsAre("a.x", "b.x", "a.next", "a.none", "new"));
  EXPECT_THAT(getNames(IGC::makeFollowupLoopID(ID, {"absent"}, "a.", true)),
              ElementsAre("b.x"));
  EXPECT_EQ(IGC::makeFollowupLoopID(ID, {"absent"}), std::nullopt);
  EXPECT_EQ(IGC::makeFollowupLoopID(ID, {"a.none"}).value(), nullptr);
}

TEST_F(LoopMetadataTest, Hints) {
  EXPECT_TRUE(IGC::hasDisableLICMTransformsHint(with("llvm.licm.disable")));
  EXPECT_FALSE(IGC::hasDisableLICMTransformsHint(with("other")));
  EXPECT_TRUE(
      IGC::hasDisableAllTransformsHint(with("llvm.loop.disable_nonforced")));
  EXPECT_FALSE(IGC::hasDisableAllTransformsHint(with("other")));
}

TEST_F(LoopMetadataTest, TransformationModes) {
  struct Case {
    IGC::TransformationMode (*Query)(Loop *);
    const char *Attribute;
    int Mode;
  };
  for (Case C : std::initializer_list<Case>{
           {IGC::hasUnrollTransformation, "unroll.enable", 5},
           {IGC::hasUnrollAndJamTransformation, "unroll_and_jam.disable", 6},
           {IGC::hasVectorizeTransformation, "vectorize.enable", 5},
           {IGC::hasDistributeTransformation, "distribute.enable", 5},
           {IGC::hasLICMVersioningTransformation, "licm_versioning.disable", 6},
       }) {
    SCOPED_TRACE(C.Attribute);
    EXPECT_EQ(C.Query(with(std::string("llvm.loop.") + C.Attribute, ", i1 1")),
              C.Mode);
    EXPECT_EQ(C.Query(with("llvm.loop.disable_nonforced")), IGC::TM_Disable);
    EXPECT_EQ(C.Query(with("other")), IGC::TM_Unspecified);
  }
}

TEST_F(LoopMetadataTest, EstimatedTripCountIsTheRoundedRatio) {
  const std::string Decoy = R"(!{!"llvm.loop.estimated_trip_count", i32 77})";
  auto Estimate = [&](auto... Arguments) {
    return IGC::getLoopEstimatedTripCount(makeLoop(Decoy, Arguments...));
  };
  EXPECT_EQ(Estimate("i32 100, i32 10"), 10u);
  EXPECT_EQ(Estimate("i32 105, i32 10"), 11u);
  EXPECT_EQ(Estimate("i32 10, i32 104", "label %done, label %loop"), 10u);
  EXPECT_EQ(Estimate("i32 -1, i32 1"), UINT32_MAX);
  EXPECT_EQ(Estimate("i32 0, i32 10"), 0u);
  EXPECT_EQ(Estimate("i32 10, i32 0"), 0u);
  EXPECT_EQ(Estimate(""), std::nullopt);
}
