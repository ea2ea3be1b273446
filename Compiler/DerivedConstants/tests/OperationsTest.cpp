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

/// Whether \p V tests a word of the payload, or masks one for such a test.
bool readsBoolean(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  bool Masks = I && I->getOpcode() == Instruction::And && I->hasOneUse() &&
               isa<ICmpInst>(I->user_back());
  return (Masks || isa<ICmpInst>(V)) && isa<Constant>(I->getOperand(1)) &&
         (getCalledGenISA(*I->getOperand(0)) == GenISA::RuntimeValue ||
          readsBoolean(*I->getOperand(0)));
}

/// Counts the instructions that depend on constant buffers alone, but for those
/// that only bring a constant into a register, or compare one.
unsigned countConstantWork(const Module &M, bool CountsBitcasts = true) {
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
    bool IsNearFree = isa<CmpInst>(I) && all_of(I.operands(), [](Value *V) {
                        return isa<Constant, LoadInst>(V);
                      });
    Count += !IsRead && !IsNearFree && !readsBoolean(I) &&
             !isa<InsertElementInst>(I) &&
             (CountsBitcasts || !isa<BitCastInst>(I));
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

/// Calls GenISA's \p Name. A parameter with a space in it is a literal.
void checkGenISA(StringRef Result, const Twine &Name,
                 ArrayRef<StringRef> Parameters) {
  const StringRef Buffers[] = {"float", "i32", "half", "double",
                               "i8",    "i16", "i64"};
  std::string Body, Arguments, Types;
  for (unsigned I = 0; I < Parameters.size(); ++I) {
    auto [Type, Literal] = Parameters[I].split(' ');
    if (Literal.empty())
      Body += formatv("%p{0} = CB({1}, {2}, {3})\n", I, Type,
                      find(Buffers, Type) - Buffers, 8 * I);
    Types += formatv("{0}{1}", I ? ", " : "", Type);
    Arguments += formatv("{0}{1} {2}", I ? ", " : "", Type,
                         Literal.empty() ? "%p" + utostr(I) : Literal.str());
  }
  std::string Callee = (Result + " @llvm.genx.GenISA." + Name).str();
  Body += formatv("%r = call {0}({1})\n", Callee, Arguments);
  if (Result.front() == '{')
    Body += "%low = extractvalue {i32, i32} %r, 0\nUSE(i32 %low)\n"
            "%high = extractvalue {i32, i32} %r, 1\nUSE(i32 %high)";
  else
    Body += formatv("USE({0} %r)", Result);
  SCOPED_TRACE(Body);
  for (bool Retains : {false, true}) {
    TestShader Shader(
        wrapInFunction(Body, formatv("declare {0}({1})", Callee, Types).str()));
    DerivedConstantsOptions Anything;
    Anything.LeastGain = 0;
    Shader.derive(Anything);
    if (Retains)
      Shader.retainDenormals();
    EXPECT_TRUE(Shader.runPass(/*NumInputs=*/60));
    EXPECT_EQ(countConstantWork(*Shader.getContext().getModule()), 0U);
  }
}

TEST(OperationsTest, GenISAArithmeticMovesAndGivesTheSameBits) {
  auto Each = [](StringRef List) { return split(List, ' '); };
  for (StringRef Name : Each("firstbitHi firstbitLo firstbitShi"))
    checkGenISA("i32", Name, {"i32"});
  for (StringRef Name : Each("ubfe ibfe dp4a.ss"))
    checkGenISA("i32", Name, {"i32", "i32", "i32"});
  checkGenISA("i32", "bfi", {"i32", "i32", "i32", "i32"});
  for (StringRef Table : {"i8 -40", "i8 23"})
    checkGenISA("i32", "bfn.i32", {"i32", "i32", "i32", Table});
  for (StringRef Signs : Each("ss su us uu"))
    for (StringRef Saturates : {"i1 true", "i1 false"})
      checkGenISA("i32", "dp4a." + Signs, {"i32", "i32", "i32", Saturates});
  for (StringRef Name : Each("add sub mul"))
    checkGenISA("{i32, i32}", Name + ".pair", {"i32", "i32", "i32", "i32"});
  for (StringRef Name : Each("uaddc usubb"))
    checkGenISA("<2 x i32>", Name + ".v2i32.i32", {"i32", "i32"});

  for (StringRef Name : Each("frc.f32 IEEE.Sqrt f32tof16.rtz"))
    checkGenISA("float", Name, {"float"});
  checkGenISA("float", "IEEE.Divide.f32", {"float", "float"});
  checkGenISA("i16", "ftobf.i16.f32", {"float", "i32 0"});
  checkGenISA("i32", "2fto2bf.i32.f32", {"float", "float", "i32 0"});
  checkGenISA("float", "bftof.f32.i16", {"i16"});
  for (StringRef Mode : Each("rte rtz rtp rtn")) {
    for (StringRef T : Each("half float")) {
      checkGenISA(T, "add." + Mode, {T, T});
      checkGenISA(T, "mul." + Mode, {T, T});
      checkGenISA(T, "fma." + Mode, {T, T, T});
      checkGenISA(T, "ftof." + Mode, {"double"});
      checkGenISA(T, "itof." + Mode, {"i32"});
    }
    for (StringRef T : Each("float double"))
      for (StringRef Name : Each("itof. uitof."))
        checkGenISA(T, Name + Mode, {"i64"});
    checkGenISA("i32", "ftoi." + Mode, {"float"});
    checkGenISA("i16", "ftoui." + Mode, {"float"});
  }
}

TEST(OperationsTest, RandomShadersKeepTheirMeaningAndLoseTheirConstantWork) {
  unsigned Before = 0, After = 0, Compared = 0;
  for (unsigned Seed = 0; Seed < 150 && !HasFailure(); ++Seed) {
    std::string Text = check::writeProgram(Seed, check::getShaderRecipe());
    SCOPED_TRACE(Text);
    TestShader Shader(Text);
    Shader.allowSplitting();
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
      // A bitcast is free, and stays wherever it would take a dword.
      Before += countConstantWork(Shader.getOriginal(), false);
      After += countConstantWork(*Shader.getContext().getModule(), false);
    }
  }
  std::cout << Before - After << " of " << Before
            << " constant-only instructions left the shaders; " << Compared
            << " runs were compared\n";
  EXPECT_EQ(Compared, 150U * 12);
  EXPECT_LE(After, Before / 12);
}

} // namespace
