// Outcome.cpp - Queries and matchers for what a pass produced.

#include "tests/support/PassTest.h"
#include "tools/check/search/Inputs.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace testing;

namespace IGC {

llvm::Function &Outcome::getFunction(StringRef Name) const {
  llvm::Function *F = getModule().getFunction(Name);
  if (!F)
    report_fatal_error("the test's module has no @" + Name);
  return *F;
}

std::vector<std::string> Outcome::getOpcodes() const {
  const llvm::Function *Subject = getModule().getFunction("f");
  for (const llvm::Function &F : getModule())
    if (!Subject && !F.isDeclaration())
      Subject = &F;
  std::vector<std::string> Opcodes;
  if (Subject)
    for (const Instruction &I : instructions(*Subject))
      Opcodes.emplace_back(I.getOpcodeName());
  return Opcodes;
}

check::Run Outcome::execute(StringRef Name, const check::Input &In) const {
  return check::interpret(getFunction(Name), In, Machine);
}

uint64_t Outcome::call(StringRef Name, ArrayRef<uint64_t> Arguments) const {
  const llvm::Function &F = getFunction(Name);
  check::Input In = check::InputSpace(F, {}).draw(0, 0);
  size_t Count = 0;
  for (check::Lanes &Argument : In.Arguments)
    for (check::Lane &L : Argument)
      if (Count++ < Arguments.size())
        L = check::Lane::of(L.width(), Arguments[Count - 1]);
  EXPECT_EQ(Count, Arguments.size()) << "the number of argument lanes";

  check::Run Done = execute(Name, In);
  if (Done.End != check::Ending::Returned)
    ADD_FAILURE() << describeCall(F, In) << ": " << Done.explain();
  else if (Done.Result.size() != 1 || !Done.Result[0].isKnown() ||
           !Done.Result[0].Bits.isIntN(64))
    ADD_FAILURE() << describeCall(F, In) << " returns "
                  << toString(Done.Result, F.getReturnType());
  else
    return Done.Result[0].Bits.getZExtValue();
  return 0;
}

void PrintTo(const Outcome &Result, std::ostream *OS) {
  *OS << '\n' << Result.Text << Result.Errors;
}

Matcher<const Outcome &> IsUnchanged() {
  return Property("isUnchanged", &Outcome::isUnchanged, true);
}

Matcher<const Outcome &> HasText(const std::string &Part) {
  return Field("Text", &Outcome::Text, HasSubstr(Part));
}

Matcher<const Outcome &> HasError(const std::string &Part) {
  return Field("Errors", &Outcome::Errors, HasSubstr(Part));
}

Matcher<const Outcome &> HasRemark(const std::string &Part) {
  return Field("Remarks", &Outcome::Remarks, Contains(HasSubstr(Part)));
}

Matcher<const Outcome &> HasOpcodeCount(const std::string &Opcode,
                                        size_t Count) {
  return Property("opcodes", &Outcome::getOpcodes,
                  Contains(Opcode).Times(Count));
}

Matcher<const Outcome &>
HasOpcodeList(const std::vector<std::string> &Opcodes) {
  return Property("opcodes", &Outcome::getOpcodes, Eq(Opcodes));
}

} // namespace IGC
