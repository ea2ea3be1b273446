// LegalizationTest.cpp - The fixture of the legalizer's tests.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "Compiler/LegalizationPass.hpp"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"

using namespace IGC;

LegalizationTest::LegalizationTest() {
  ExpectsLegalOutput = true;
  Settings.RetainDenormals = true;
  // Emulation would hide every other rewrite of doubles.
  Settings.Platform = Settings.Platform.with(&PlatformCapabilities::HasFP64);
}

Outcome LegalizationTest::legalize(const std::string &IR) {
  Outcome Result = legalizeIfNeeded(IR);
  EXPECT_THAT(Result, testing::Not(IsUnchanged()));
  return Result;
}

void LegalizationTest::expectUnchanged(const std::string &IR) {
  EXPECT_THAT(legalizeIfNeeded(IR), IsUnchanged());
}

Outcome LegalizationTest::legalizeIfNeeded(const std::string &IR) {
  return run(IR, createLegalizationPass);
}

Outcome LegalizationTest::expectRefusal(const std::string &IR) {
  return runExpectingError(IR, createLegalizationPass);
}

void LegalizationTest::legalizeEach(const std::string &IR,
                                    const std::vector<std::string> &Types) {
  for (const std::string &Type : Types) {
    SCOPED_TRACE(Type);
    legalize(absl::StrReplaceAll(IR, {{"$T", Type}}));
  }
}

void LegalizationTest::usePlatform(PRODUCT_FAMILY Product) {
  Settings.Platform = PLATFORM{Product, IGFX_UNKNOWN_CORE, 0};
}

void LegalizationTest::useBackEnd(const char *Name) {
  const BackEnd *Known = BackEnd::find(Name);
  Settings.Back = Known ? *Known : BackEnd(Name);
}

std::string IGC::returning(const std::string &Type,
                           const std::string &Expression,
                           const std::string &Parameters) {
  return absl::Substitute("define $0 @f($1) {\n %r = $2\n ret $0 %r\n}\n", Type,
                          Parameters, Expression);
}

std::string IGC::calling(const std::string &Type, const std::string &Callee,
                         const std::vector<std::string> &Parameters,
                         const std::string &Extra) {
  std::vector<std::string> Named;
  Named.reserve(Parameters.size());
  for (const std::string &Parameter : Parameters)
    Named.push_back(absl::Substitute("$0 %a$1", Parameter, Named.size()));
  std::string Arguments = absl::StrJoin(Named, ", ");
  std::string Types = absl::StrJoin(Parameters, ", ");
  std::string Tail = Extra.empty() ? "" : ", " + Extra;
  return returning(Type,
                   absl::Substitute("call $0 @$1($2$3)", Type, Callee,
                                    Arguments, Tail),
                   Arguments) +
         absl::Substitute("declare $0 @$1($2$3)\n", Type, Callee, Types,
                          Tail.substr(0, Tail.rfind(' ')));
}

std::string IGC::binary(const std::string &Operator, const std::string &Type) {
  return returning(Type, Operator + " " + Type + " %a, %b",
                   Type + " %a, " + Type + " %b");
}

std::string IGC::converting(const std::string &Cast, const std::string &From,
                            const std::string &To) {
  return returning(To, Cast + " " + From + " %a to " + To, From + " %a");
}
