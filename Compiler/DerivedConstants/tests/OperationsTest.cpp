// OperationsTest.cpp - Every operation on every type, alone and in random
// mixes.

#include "Compiler/DerivedConstants/tests/TestForms.h"
#include "Compiler/DerivedConstants/tests/TestShader.h"
#include "Compiler/Target/GenISA.h"
#include "tools/check/generate/Generator.h"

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
  /// Returns the name of the last of the lines.
  std::string add(StringRef Lines) {
    std::string Name;
    for (StringRef Line : split(Lines, '\n')) {
      Name = getNextName();
      Body += (Name + " = " + Line + "\n").str();
      ++Count;
    }
    return Name;
  }

  std::string add(const Form &F, ArrayRef<std::string> Operands) {
    std::string Typed[3];
    for (unsigned I = 0; I < Operands.size(); ++I)
      Typed[I] = F.Operands[I].getName() + " " + Operands[I];
    Declarations.insert(F.Declaration);
    std::string Text = F.Text;
    const std::string Values[] = {F.Result.getName(), Typed[0],
                                  Typed[1],           Typed[2],
                                  Operands.back(),    getNextName()};
    for (unsigned I = 0; I < std::size(Values); ++I)
      if (size_t At = Text.find("{" + utostr(I) + "}"); At != std::string::npos)
        Text.replace(At, 3, Values[I]);
    return add(Text);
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
  std::string getNextName() const { return "%v" + utostr(Count); }

  std::string Body;
  std::set<std::string> Declarations;
  unsigned Count = 0;
};

/// Counts the instructions that depend on constant buffers alone, but for those
/// that only bring a constant into a register.
unsigned countConstantWork(const Module &M) {
  SmallPtrSet<const Value *, 32> Uniform;
  unsigned Count = 0;
  for (const Instruction &I : instructions(M.getFunction("f"))) {
    auto IsUniform = [&](const Value *V) { return Uniform.contains(V); };
    const auto *Load = dyn_cast<LoadInst>(&I);
    bool IsRead = getCalledGenISA(I) == GenISA::RuntimeValue ||
                  (Load && check::isResource(Load->getPointerAddressSpace()));
    if (!IsRead &&
        (I.getType()->isVoidTy() || none_of(I.operands(), IsUniform) ||
         !all_of(I.operands(), [&](const Value *V) {
           return isa<Constant>(V) || IsUniform(V);
         })))
      continue;
    Uniform.insert(&I);
    bool ReadsBoolean = isa<ICmpInst>(I) && getCalledGenISA(*I.getOperand(0)) ==
                                                GenISA::RuntimeValue;
    Count += !IsRead && !ReadsBoolean && !isa<InsertElementInst>(I);
  }
  return Count;
}

/// Checks the forms together, which takes far less time than one by one.
void checkForms(ArrayRef<Form> Forms, unsigned NumInputs = 45) {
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
    ASSERT_TRUE(Shader.runPass(NumInputs));
    EXPECT_EQ(countConstantWork(*Shader.getContext().getModule()), 0U)
        << Shader.print();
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
          checkForms(F, /*NumInputs=*/200);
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

TEST(OperationsTest, RandomShadersKeepTheirMeaningAndLoseTheirConstantWork) {
  unsigned Before = 0, After = 0, Compared = 0;
  for (unsigned Seed = 0; Seed < 150 && !HasFailure(); ++Seed) {
    std::string Text = check::writeProgram(Seed, check::getShaderRecipe());
    SCOPED_TRACE(Text);
    TestShader Shader(Text);
    if (Seed % 2)
      Shader.retainDenormals();
    bool IsTight = Seed % 3 == 0;
    if (IsTight)
      Shader.leaveFreeDwords(Seed % 20);
    Shader.runPass();
    Compared += Shader.countCompared();
    EXPECT_LE(Shader.getContext().m_constantPayloadNextAvailableGRFOffset,
              512U);
    if (!IsTight) {
      Before += countConstantWork(Shader.getOriginal());
      After += countConstantWork(*Shader.getContext().getModule());
    }
  }
  std::cout << Before - After << " of " << Before
            << " constant-only instructions left the shaders; " << Compared
            << " runs were compared\n";
  EXPECT_EQ(Compared, 150U * 12);
  EXPECT_LE(After, Before / 10);
}

} // namespace
