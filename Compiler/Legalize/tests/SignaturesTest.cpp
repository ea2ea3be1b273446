// SignaturesTest.cpp - The types of internal functions and of variables.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "Compiler/LegalizationPass.hpp"
#include "Compiler/LegalizeSignatures.h"

#include "absl/strings/str_replace.h"

using namespace llvm;
using namespace IGC;
using testing::Not;

namespace {

class SignaturesTest : public LegalizationTest {
protected:
  Outcome retype(const std::string &IR) {
    return run(IR, legacyPasses(
                       {createLegalizeSignaturesPass, createLegalizationPass}));
  }
};

std::string passing(const std::string &Type, const char *Linkage = "internal") {
  return absl::StrReplaceAll(R"(
    define $L $T @choose(i1 zeroext %c, $T %a, $T %b) {
      br i1 %c, label %swap, label %done
    swap:
      %other = call $T @choose(i1 zeroext false, $T %b, $T %a)
      ret $T %other
    done:
      ret $T %a
    }
    define i1 @f(i1 %c, i8* %p, i8* %q) {
      %first = bitcast i8* %p to $T*
      %second = bitcast i8* %q to $T*
      %a = load $T, $T* %first, align 1
      %b = load $T, $T* %second, align 1
      %r = call $T @choose(i1 zeroext %c, $T %a, $T %b)
      store $T %r, $T* %first, align 1
      ret i1 %c
    })",
                             {{"$T", Type}, {"$L", Linkage}});
}

TEST_F(SignaturesTest, OddWidthLeavesAnInternalFunction) {
  for (auto [Type, Carrier] : {std::pair("i24", "i32"),
                               {"i128", "<4 x i32>"},
                               {"<2 x i40>", "<2 x i64>"},
                               {"<8 x i1>", "<8 x i32>"},
                               {"<2 x i72>", "[2 x <3 x i32>]"},
                               {"{ i8, [2 x i24] }", "{ i8, [2 x i32] }"},
                               {"{}", "i8"}}) {
    Outcome Result = retype(passing(Type));
    EXPECT_THAT(Result, HasText(std::string("define internal ") + Carrier +
                                " @choose(i1 zeroext %c"));
    EXPECT_THAT(Result, Not(HasText(std::string(Type) + " %")));
  }
}

TEST_F(SignaturesTest, SPIRVGetsNoTypeThatItLacks) {
  useBackEnd("spirv");
  for (const char *Type :
       {"<5 x float>", "i160", "bfloat", "<3 x bfloat>", "{ [0 x i8], i8 }"})
    EXPECT_THAT(retype(passing(Type)), Not(HasText(std::string(Type) + " %")));
  AllowsWarnings = true;
  EXPECT_THAT(
      retype(passing("i24", "")).Warnings,
      testing::HasSubstr("in function 'choose': the signature has a type"));
}

TEST_F(SignaturesTest, FunctionWithAnUnknownCallerStays) {
  for (const std::string &IR :
       {passing("i24", ""),
        passing("i24") + "@pointer = global i24 (i1, i24, i24)* @choose"})
    EXPECT_THAT(retype(IR), HasText("i24 @choose(i1 zeroext %c"));
}

TEST_F(SignaturesTest, AttributeGoesIfItsValueChangesType) {
  ChecksBehavior = false; // The verifier is the judge here.
  EXPECT_THAT(
      retype(R"(
    define internal i8* @take(i128 %size) allocsize(0) {
      ret i8* null
    }
    define internal <32 x i1> @unpack(<4 x i8> returned %v) {
      %r = bitcast <4 x i8> %v to <32 x i1>
      ret <32 x i1> %r
    })"),
      testing::AllOf(Not(HasText("allocsize")), Not(HasText("returned"))));
}

TEST_F(SignaturesTest, DeclarationThatSPIRVCannotHaveGetsAWarning) {
  useBackEnd("spirv");
  AllowsWarnings = true;
  ChecksBehavior = false;
  Outcome Result = retype(R"(
    @shared = external addrspace(3) global [0 x float]
    declare void @use(i24, [0 x float] addrspace(3)*)
    define void @f() {
      call void @use(i24 1, [0 x float] addrspace(3)* @shared)
      ret void
    })");
  EXPECT_THAT(Result.Warnings,
              testing::AllOf(testing::HasSubstr("'use': the signature"),
                             testing::HasSubstr("variable 'shared'")));
}

TEST_F(SignaturesTest, NewFunctionStaysListed) {
  Outcome Result = retype(passing("i24") + R"(
    !igc.functions = !{!1, !2}
    !0 = !{}
    !1 = !{i1 (i1, i8*, i8*)* @f, !0}
    !2 = !{i24 (i1, i24, i24)* @choose, !0})");
  EXPECT_THAT(Result, HasText("@choose, !"));
  EXPECT_THAT(Result, Not(HasText("i24")));
}

TEST_F(SignaturesTest, VariableBecomesItsBytesExceptForIntel) {
  std::string IR = R"(
    %T = type { i1, i21, <2 x i4> }
    @table = internal addrspace(2) constant [2 x %T] [%T { i1 1, i21 -2, <2 x i4> <i4 1, i4 9> }, %T zeroinitializer]
    define i32 @f(i1 %second) {
      %i = zext i1 %second to i32
      %at = getelementptr [2 x %T], [2 x %T] addrspace(2)* @table, i32 0, i32 %i, i32 1
      %v = load i21, i21 addrspace(2)* %at
      %r = sext i21 %v to i32
      ret i32 %r
    }
    ; f(0) = 0xfffffffe)";
  EXPECT_THAT(retype(IR), HasText("constant [2 x %T]"));
  for (const char *Name : {"llvm", "spirv"}) {
    useBackEnd(Name);
    EXPECT_THAT(retype(IR), HasText("x i8] c\""));
  }
  EXPECT_THAT(retype(IR), Not(HasText("i21")));
}

TEST_F(SignaturesTest, PrivateVariableMovesToGlobalMemoryForSPIRV) {
  useBackEnd("spirv");
  std::string IR = R"(
    @counts = internal global [2 x i24] [i24 5, i24 9]
    define i32 @f(i1 %second, i32 %x) {
      %first = load i24, i24* getelementptr ([2 x i24], [2 x i24]* @counts, i32 0, i32 0)
      %i = zext i1 %second to i32
      %at = getelementptr [2 x i24], [2 x i24]* @counts, i32 0, i32 %i
      %old = load i24, i24* %at
      %sum = add i24 %old, %first
      store i24 %sum, i24* %at
      %r = zext i24 %sum to i32
      ret i32 %r
    })";
  EXPECT_THAT(retype(IR), HasText("@counts = internal addrspace(1) global"));
  AllowsWarnings = true;
  EXPECT_THAT(retype(IR + "@alias = addrspace(1) global i8* bitcast ([2 x "
                          "i24]* @counts to i8*)")
                  .Warnings,
              testing::HasSubstr("variable 'counts' is in private memory"));
  EXPECT_THAT(expectRefusal(
                  returning("i32", "load i32, i32 addrspace(65536)* null", "")),
              HasError("has no such address space"));
  EXPECT_THAT(expectRefusal(R"(define void @f() {
                store <2 x i32> <i32 1, i32 2>, <2 x i32> addrspace(65536)* null
                ret void
              })"),
              HasError("has no such address space"));
}

} // namespace
