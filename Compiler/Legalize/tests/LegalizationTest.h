// LegalizationTest.h - The fixture of the legalizer's tests.

#pragma once

#include "tests/support/PassTest.h"

namespace IGC {

/// The layout that IGC gives its modules: i64 is not native.
constexpr const char *GPULayout = "target datalayout = \"e-i64:64-n8:16:32\"\n";

class LegalizationTest : public PassTest {
protected:
  LegalizationTest();

  /// Runs `-igc-legalization`, with every check of PassTest::run. It must
  /// change something, so that the test fails if its rewrite is missing.
  Outcome legalize(const std::string &IR);
  void expectUnchanged(const std::string &IR);
  /// For a sweep over forms, some of which are legal.
  Outcome legalizeIfNeeded(const std::string &IR);
  Outcome expectRefusal(const std::string &IR);

  /// Legalizes \p IR once for each of \p Types, which replaces every `$T`.
  void legalizeEach(const std::string &IR,
                    const std::vector<std::string> &Types);

  void usePlatform(PRODUCT_FAMILY Product);
  /// Any name but those of the known ones gives a back end that takes nothing.
  void useBackEnd(const char *Name);
};

/// Returns a function `@f(Parameters)` that returns \p Expression.
std::string returning(const std::string &Type, const std::string &Expression,
                      const std::string &Parameters);

/// Returns a function that passes its parameters, and then the constants
/// \p Extra, to \p Callee.
std::string calling(const std::string &Type, const std::string &Callee,
                    const std::vector<std::string> &Parameters,
                    const std::string &Extra = "");

/// Returns `@f(%a, %b)` for a binary operator.
std::string binary(const std::string &Operator, const std::string &Type);

/// Returns `@f(%a)` for a cast.
std::string converting(const std::string &Cast, const std::string &From,
                       const std::string &To);

} // namespace IGC
