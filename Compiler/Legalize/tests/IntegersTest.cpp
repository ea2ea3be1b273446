// IntegersTest.cpp - Every integer operation, at every kind of width.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "absl/strings/substitute.h"

namespace IGC {
namespace {

using testing::Not;

using Program = std::function<std::string(const std::string &Type)>;

std::string getBoolType(const std::string &T) {
  return T[0] == '<' ? T.substr(0, T.find('i')) + "i1>" : "i1";
}

/// Maps a name to the function that applies that operation to a type.
std::map<std::string, Program> getOperations() {
  std::map<std::string, Program> All;
  for (std::string Name : {"add", "sub", "mul", "udiv", "sdiv", "urem", "srem",
                           "shl", "lshr", "ashr", "and", "or", "xor"})
    All[Name] = [=](const std::string &T) { return binary(Name, T); };
  for (std::string Name :
       {"eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"})
    All["icmp." + Name] = [=](const std::string &T) {
      return returning(getBoolType(T),
                       absl::Substitute("icmp $0 $1 %a, %b", Name, T),
                       absl::Substitute("$0 %a, $0 %b", T));
    };
  for (std::string Name : {"uadd", "sadd", "usub", "ssub", "umul", "smul"})
    All[Name + ".overflow"] = [=](const std::string &T) {
      return calling("{ " + T + ", " + getBoolType(T) + " }",
                     "llvm." + Name + ".with.overflow", {T, T});
    };
  for (std::string Name :
       {"uadd.sat", "sadd.sat", "usub.sat", "ssub.sat", "ushl.sat", "sshl.sat",
        "umin", "umax", "smin", "smax"})
    All[Name] = [=](const std::string &T) {
      return calling(T, "llvm." + Name, {T, T});
    };
  for (std::string Name : {"ctpop", "bitreverse"})
    All[Name] = [=](const std::string &T) {
      return calling(T, "llvm." + Name, {T});
    };
  for (std::string Name : {"abs", "ctlz", "cttz"})
    All[Name] = [=](const std::string &T) {
      return calling(T, "llvm." + Name, {T}, "i1 false");
    };
  for (std::string Name : {"fshl", "fshr"})
    All[Name] = [=](const std::string &T) {
      return calling(T, "llvm." + Name, {T, T, T});
    };
  return All;
}

std::vector<std::string> getOperationNames() {
  std::vector<std::string> Names;
  for (const auto &[Name, Build] : getOperations())
    Names.push_back(Name);
  return Names;
}

class OperationTest : public LegalizationTest,
                      public testing::WithParamInterface<std::string> {
protected:
  Outcome check(const std::string &Type) {
    SCOPED_TRACE(Type);
    return legalizeIfNeeded(getOperations()[GetParam()](Type));
  }
};

INSTANTIATE_TEST_SUITE_P(All, OperationTest,
                         testing::ValuesIn(getOperationNames()),
                         [](const testing::TestParamInfo<std::string> &Info) {
                           std::string Name = Info.param;
                           std::replace(Name.begin(), Name.end(), '.', '_');
                           return Name;
                         });

TEST_P(OperationTest, IsRightForAllPairsUpToEightBits) {
  // Most of the pairs are of bytes, where many operations are legal as they
  // are.
  int Widest = check("i8").isUnchanged() ? 7 : 8;
  Checks.ExhaustiveBits = 16;
  for (int Bits = 1; Bits <= Widest; ++Bits)
    check("i" + std::to_string(Bits));
}

TEST_P(OperationTest, IsRightAtLargerWidths) {
  for (const char *Type :
       {"i16", "i17", "i31", "i32", "i33", "i63", "i64", "i65", "i96", "i128",
        "i200", "<3 x i1>", "<2 x i24>", "<2 x i32>", "<2 x i64>", "<2 x i70>"})
    check(Type);
}

TEST_F(LegalizationTest, LargestWidthWorks) {
  Checks.NumInputs = 4;
  Checks.Machine.MaxSteps = 20'000'000;
  for (const char *Operator : {"mul", "sub", "ashr"})
    legalize(binary(Operator, "i4096"));
  Checks.NumInputs = 2;
  legalize(binary("srem", "i1024"));
}

TEST_F(LegalizationTest, GarbageAboveAPromotedValueIsNeverSeen) {
  for (const char *Operator :
       {"udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr"})
    legalizeEach(R"(
      define $T @f($T %a, $T %b) {
        %x = sub $T 3, %a
        %high = sub $T 0, %b
        %y = sub $T 0, %high
        %r = )" + std::string(Operator) +
                     R"( $T %x, %y
        ret $T %r
      })",
                 {"i4", "i40", "i70"});
}

TEST_F(LegalizationTest, WideCompareOfUndefStaysDefined) {
  legalize("; f() = 1\n" + returning("i1", "icmp uge i128 undef, 0", ""));
  legalize(R"(
    ; f() = 1
    define i1 @f() {
      %p = alloca i128
      %x = load i128, i128* %p
      %r = icmp ule i128 %x, -1
      ret i1 %r
    })");
}

TEST_F(LegalizationTest, ChainIsMaskedOnlyAtItsEnd) {
  EXPECT_THAT(legalize(R"(
    define i32 @f(i32 %a, i32 %b) {
      %x = trunc i32 %a to i21
      %y = trunc i32 %b to i21
      %sum = add nsw i21 %x, %y
      %product = mul i21 %sum, %x
      %shifted = shl i21 %product, 3
      %r = zext i21 %shifted to i32
      ret i32 %r
    })"),
              HasOpcodes("add", "mul", "shl", "and", "ret"));
}

TEST_F(LegalizationTest, UnreadWordsOfALoopAreDropped) {
  EXPECT_THAT(legalize(R"(
    define i32 @f(i8 %n) {
    entry:
      br label %loop
    loop:
      %sum = phi i256 [ 1, %entry ], [ %next, %loop ]
      %next = add i256 %sum, 3
      %low = trunc i256 %next to i8
      %more = icmp ne i8 %low, %n
      br i1 %more, label %loop, label %done
    done:
      %r = trunc i256 %sum to i32
      ret i32 %r
    })"),
              HasOpcodeCount("phi", 1));
}

TEST_F(LegalizationTest, ResizesBetweenAllKindsOfWidth) {
  std::vector<std::string> Types = {"i1",  "i5",  "i8",  "i32", "i40",
                                    "i64", "i65", "i96", "i150"};
  for (size_t Narrow = 0; Narrow != Types.size(); ++Narrow)
    for (size_t Wide = Narrow + 1; Wide != Types.size(); ++Wide)
      for (auto [Cast, From, To] : {std::tuple{"zext", Narrow, Wide},
                                    {"sext", Narrow, Wide},
                                    {"trunc", Wide, Narrow}})
        // The arithmetic keeps the cast from being one at the boundary.
        legalizeIfNeeded("define " + Types[To] + " @f(" + Types[From] +
                         " %a) {\n" + ("%x = sub " + Types[From] + " 0, %a\n") +
                         ("%y = " + std::string(Cast) + " " + Types[From] +
                          " %x to " + Types[To]) +
                         ("\n%r = lshr " + Types[To] + " %y, 0\n ret " +
                          Types[To] + " %r\n}"));
}

TEST_F(LegalizationTest, BitCastsRegroupLanes) {
  std::vector<std::string> Types = {"i192",        "<2 x i96>", "<8 x i24>",
                                    "<64 x i3>",   "<4 x i48>", "<3 x double>",
                                    "<12 x half>", "<24 x i8>"};
  Checks.NumInputs = 8;
  for (const std::string &From : Types)
    for (const std::string &To : Types)
      legalizeIfNeeded(converting("bitcast", From, To));
}

TEST_F(LegalizationTest, BytesAreSwappedAtAnyWidth) {
  legalizeEach(calling("$T", "llvm.bswap", {"$T"}),
               {"i48", "i80", "i128", "<2 x i48>"});
  expectUnchanged(calling("i32", "llvm.bswap", {"i32"}));
}

TEST_F(LegalizationTest, ReductionsOfIrregularLanesAreUnrolled) {
  for (std::string Name :
       {"add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"})
    legalizeEach(calling("$T", "llvm.vector.reduce." + Name, {"<3 x $T>"}),
                 {"i1", "i12"});
}

TEST_F(LegalizationTest, SignOfAByteIsMaskedWithoutByteArithmetic) {
  std::string Add =
      calling("{ i8, i1 }", "llvm.sadd.with.overflow", {"i8", "i8"});
  EXPECT_THAT(legalize(Add), HasText("icmp slt"));
  usePlatform(IGFX_PVC);
  Checks.ExhaustiveBits = 16;
  EXPECT_THAT(legalize(Add), Not(HasText("icmp slt")));
}

TEST_F(LegalizationTest, HighProductOfI64IsExpandedWithoutFullI64) {
  for (std::string Name :
       {"llvm.genx.GenISA.imulH", "llvm.genx.GenISA.umulH"}) {
    usePlatform(IGFX_DG2);
    EXPECT_THAT(legalize(calling("i64", Name + ".i64", {"i64", "i64"})),
                HasOpcodeCount("mul", 4));
    expectUnchanged(calling("i32", Name + ".i32", {"i32", "i32"}));
    usePlatform(IGFX_XE_HP_SDV);
    expectUnchanged(calling("i64", Name + ".i64", {"i64", "i64"}));
  }
}

TEST_F(LegalizationTest, SwitchesOnAnyWidth) {
  legalizeEach(R"(
    define i8 @f($T %a) {
    entry:
      %x = sub $T 0, %a
      switch $T %x, label %done [ $T -1, label %one
                                  $T -2, label %done
                                  $T 0, label %one ]
    one:
      br label %done
    done:
      %r = phi i8 [ 0, %entry ], [ 0, %entry ], [ 1, %one ]
      ret i8 %r
    })",
               {"i3", "i40", "i129"});
}

TEST_F(LegalizationTest, AddressesConvertAtAnyWidth) {
  legalizeEach(converting("ptrtoint", "i8*", "$T"), {"i1", "i48", "i128"});
  legalizeEach(converting("inttoptr", "$T", "i8*"), {"i1", "i48", "i128"});
}

TEST_F(LegalizationTest, SignatureKeepsItsWidths) {
  legalizeEach(R"(
    define internal { $T, i8 } @pair($T %x) {
      %y = mul $T %x, %x
      %r = insertvalue { $T, i8 } zeroinitializer, $T %y, 0
      ret { $T, i8 } %r
    }
    define $T @f($T %a) {
      %x = add $T %a, %a
      %p = call { $T, i8 } @pair($T %x)
      %y = extractvalue { $T, i8 } %p, 0
      %r = xor $T %y, %a
      ret $T %r
    })",
               {"i24", "i100", "i128", "<2 x i24>", "<2 x i100>"});
  expectUnchanged(converting("zext", "i24", "i32"));
}

TEST_F(LegalizationTest, ExpectationIsDropped) {
  EXPECT_THAT(legalize(calling("i1", "llvm.expect", {"i1"}, "i1 true")),
              HasOpcodes("ret"));
  EXPECT_THAT(legalize(calling("i24", "llvm.expect", {"i24"}, "i24 7")),
              HasOpcodeCount("call", 0));
  legalize(calling("i32", "llvm.expect", {"i32"}, "i32 7"));
  useBackEnd("llvm");
  expectUnchanged(calling("i32", "llvm.expect", {"i32"}, "i32 7"));
}

TEST_F(LegalizationTest, ThreeWayCompareOfAnyWidthIsExpanded) {
  std::string Probe = calling("i8", "llvm.ucmp.i8.i32", {"i32", "i32"});
  if (!load(Probe).getFunction("llvm.ucmp.i8.i32").getIntrinsicID())
    GTEST_SKIP() << "this LLVM has no three-way compare";
  legalize(Probe);
  for (const char *Name : {"llvm.ucmp", "llvm.scmp"})
    for (auto [Result, Operand] : {std::pair{"i2", "i32"},
                                   {"i8", "i1"},
                                   {"i32", "i100"},
                                   {"<2 x i5>", "<2 x i3>"}})
      EXPECT_THAT(legalize(calling(Result, Name, {Operand, Operand})),
                  HasOpcodeCount("call", 0));
}

} // namespace
} // namespace IGC
