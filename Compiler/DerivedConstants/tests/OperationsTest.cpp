// OperationsTest.cpp - Every operation on every type, alone and in random
// mixes.

#include "Compiler/DerivedConstants/tests/TestForms.h"
#include "Compiler/DerivedConstants/tests/TestShader.h"
#include "Compiler/Target/GenISA.h"
#include "tools/check/execute/Random.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

#include "gtest/gtest.h"

#include <set>

using namespace llvm;
using namespace IGC;
using namespace IGC::forms;

namespace {

class ShaderWriter {
public:
  /// Returns the name of the last of the lines. Those whose operands are all
  /// constant begin with `%k`.
  std::string add(StringRef Lines, bool IsConstant = true) {
    std::string Name;
    for (StringRef Line : split(Lines, '\n')) {
      Name = getNextName(IsConstant);
      Body += (Name + " = " + Line + "\n").str();
      ++Count;
    }
    return Name;
  }

  std::string add(const Form &F, ArrayRef<std::string> Operands,
                  bool IsConstant = true) {
    std::string Typed[3];
    for (unsigned I = 0; I < Operands.size(); ++I)
      Typed[I] = F.Operands[I].getName() + " " + Operands[I];
    Declarations.insert(F.Declaration);
    std::string Text = F.Text;
    const std::string Values[] = {F.Result.getName(), Typed[0],
                                  Typed[1],           Typed[2],
                                  Operands.back(),    getNextName(IsConstant)};
    for (unsigned I = 0; I < std::size(Values); ++I)
      if (size_t At = Text.find("{" + utostr(I) + "}"); At != std::string::npos)
        Text.replace(At, 3, Values[I]);
    return add(Text, IsConstant);
  }

  /// Returns a copy of \p Name that costs the GPU something.
  std::string addWork(Shape T, const std::string &Name) {
    return add(Form{"select {2}, {1}, {3}", T, {T, {Bool}, T}},
               {Name, "true", Name});
  }

  std::string load(Shape T, unsigned Index) {
    Shape Stored = T.Lane.Bits == 1 ? T.with(Byte) : T;
    unsigned Offset = Index * Stored.getBits() / 8 % 96;
    std::string Name = add(
        formatv("CB({0}, {1}, {2})", Stored.getName(), T.Lane.Buffer, Offset)
            .str());
    if (T.Lane.Bits > 1)
      return Name;
    return add(Form{"trunc {1} to {0}", T, {Stored}}, Name);
  }

  void use(Shape T, StringRef Name) {
    Body += formatv("USE({0} {1})\n", T.getName(), Name);
  }

  std::string finish() const {
    return wrapInFunction(Body, join(Declarations, ""));
  }

private:
  std::string getNextName(bool IsConstant) const {
    return (IsConstant ? "%k" : "%v") + utostr(Count);
  }

  std::string Body;
  std::set<std::string> Declarations;
  unsigned Count = 0;
};

/// Counts the constant-only instructions that stay, but for those that only
/// bring a constant into a register.
unsigned countConstantWork(const Module &M) {
  return count_if(instructions(M.getFunction("f")), [](const Instruction &I) {
    return I.getName().take_front() == "k" &&
           !isa<LoadInst, InsertElementInst>(I) &&
           getCalledGenISA(I) != GenISA::RuntimeValue;
  });
}

/// Checks the forms together, which takes far less time than one by one.
void checkForms(ArrayRef<Form> Forms) {
  ShaderWriter Writer;
  for (const Form &F : Forms) {
    SmallVector<std::string, 3> Operands;
    for (Shape Operand : F.Operands)
      Operands.push_back(Writer.load(Operand, Operands.size()));
    // A bare move of lanes would stay, as it saves nothing.
    Operands[0] = Writer.addWork(F.Operands[0], Operands[0]);
    std::string Result = Writer.add(F, Operands);
    // So would a last one that spreads its operand over more dwords.
    StringRef Opcode = StringRef(F.Text).split(' ').first;
    if (Opcode == "bitcast" || Opcode == "shufflevector")
      Result = Writer.addWork(F.Result, Result);
    Writer.use(F.Result, Result);
  }
  SCOPED_TRACE(Writer.finish());
  for (bool Retains : {false, true}) {
    TestShader Shader(Writer.finish());
    if (Retains)
      Shader.retainDenormals();
    ASSERT_TRUE(Shader.runPass());
    EXPECT_EQ(countConstantWork(*Shader.getContext().getModule()), 0U)
        << Shader.print();
    ASSERT_GT(Shader.expectSameBehavior(/*NumInputs=*/45), 0U);
  }
}

/// A division is undefined on many inputs, and would hide its neighbours.
bool mayTrap(const Form &F) {
  StringRef Opcode = StringRef(F.Text).split(' ').first;
  return is_contained(ArrayRef<StringRef>{"udiv", "sdiv", "urem", "srem"},
                      Opcode);
}

TEST(OperationsTest, EachMovesAndGivesTheSameBits) {
  for (Scalar Lane : Scalars) {
    for (unsigned Count : {0, 2}) {
      std::vector<Form> Batch;
      for (const Form &F : getForms({Lane, Count})) {
        if (mayTrap(F))
          checkForms(F);
        else
          Batch.push_back(F);
        if (Batch.size() == 16)
          checkForms(std::exchange(Batch, {}));
        ASSERT_FALSE(HasFailure());
      }
      if (!Batch.empty())
        checkForms(Batch);
    }
  }
}

/// Mixes constant and varying values, and uses every one of them.
class RandomShader {
public:
  explicit RandomShader(uint64_t Seed) : Source(Seed) {
    Pool.push_back({{Dword}, "%x", false});
    Pool.push_back({{Scalars[6]}, "%y", false});
    for (unsigned Step = 0; Step < 30; ++Step)
      addOperation();
    for (const Known &Value : Pool)
      if (!Value.IsUsed || Source.oneIn(8))
        Writer.use(Value.T, Value.Name);
  }

  ShaderWriter Writer;

private:
  struct Known {
    Shape T;
    std::string Name;
    bool IsConstant;
    bool IsUsed = false;
  };

  Known &pick(Shape T) {
    for (Known &Value : reverse(Pool))
      if (Value.T.getName() == T.getName() && !Source.oneIn(3))
        return Value;
    return Pool.emplace_back(Known{T, Writer.load(T, Source.below(32)), true});
  }

  void addOperation() {
    Shape T = Source.pick(Pool).T;
    if (T.Count > 4 || Source.oneIn(4))
      T = {Source.pick(Scalars), Source.pick({0U, 0U, 0U, 2U, 3U, 4U})};
    Form F = Source.pick(getForms(T));
    std::vector<std::string> Operands;
    bool IsConstant = true;
    for (Shape Operand : F.Operands) {
      Known &Value = pick(Operand);
      Value.IsUsed = true;
      IsConstant &= Value.IsConstant;
      Operands.push_back(Value.Name);
    }
    Pool.push_back({F.Result, Writer.add(F, Operands, IsConstant), IsConstant});
  }

  check::Random Source;
  std::vector<Known> Pool;
};

TEST(OperationsTest, RandomShadersKeepTheirMeaningAndLoseTheirConstantWork) {
  unsigned Before = 0, After = 0, Compared = 0;
  for (unsigned Seed = 0; Seed < 150 && !HasFailure(); ++Seed) {
    std::string Text = RandomShader(Seed).Writer.finish();
    SCOPED_TRACE(Text);
    TestShader Shader(Text);
    if (Seed % 2)
      Shader.retainDenormals();
    bool IsTight = Seed % 3 == 0;
    if (IsTight)
      Shader.leaveFreeDwords(Seed % 20);
    Shader.runPass();
    Compared += Shader.expectSameBehavior();
    EXPECT_LE(Shader.getContext().m_constantPayloadNextAvailableGRFOffset,
              512U);
    if (!IsTight) {
      Before += countConstantWork(Shader.getOriginal());
      After += countConstantWork(*Shader.getContext().getModule());
    }
  }
  std::cout << Before - After << " of " << Before
            << " constant-only instructions left the shaders; " << Compared
            << " scalars were compared\n";
  EXPECT_GT(Compared, 10000U);
  EXPECT_LE(After, Before / 10);
}

} // namespace
