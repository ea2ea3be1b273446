// NativeTest.cpp - Judges lowered intrinsics by LLVM's own code for the host.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "common/IR/Values.h"
#include "common/LLVMCompat/IR.h"
#include "common/LLVMCompat/Jit.h"
#include "tools/check/execute/Floats.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "llvm/ADT/bit.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

#include <random>

using namespace llvm;
using namespace IGC;
using absl::StrCat;
using absl::Substitute;

namespace {

/// Operand K is at dword 16 K, and the result at dword 64.
using Memory = std::array<uint32_t, 96>;
constexpr unsigned ResultAt = 64;

class Compiled {
public:
  explicit Compiled(const std::string &IR) {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    Jit = cantFail(orc::LLJITBuilder().create());
    auto Context = std::make_unique<LLVMContext>();
    SMDiagnostic Problem;
    std::unique_ptr<Module> M = parseAssemblyString(IR, Problem, *Context);
    M->setTargetTriple(compat::getTriple(*Jit));
    M->setDataLayout(Jit->getDataLayout());
    Jit->getMainJITDylib().addGenerator(
        cantFail(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess(0)));
    cantFail(Jit->addIRModule({std::move(M), std::move(Context)}));
    Code = cantFail(compat::lookUp<void(uint32_t *)>(*Jit, "f"));
  }

  // The sanitizers look for a signature in front of the callee.
  __attribute__((no_sanitize("function"))) Memory
  operator()(Memory Words) const {
    Code(Words.data());
    return Words;
  }

private:
  std::unique_ptr<orc::LLJIT> Jit;
  void (*Code)(uint32_t *);
};

/// An operand that is only a type is loaded. Any other is written out, and may
/// use `%mask`, `%block`, or `%lanes`, which points into that.
std::string writeCall(const std::string &Result, const std::string &Callee,
                      const std::vector<std::string> &Operands) {
  std::string Body;
  std::vector<std::string> Types, Arguments;
  auto Slot = [&](const std::string &T, size_t At) {
    Body += Substitute("%w$1 = getelementptr i32, i32* %p, i32 $1\n%s$1 = "
                       "bitcast i32* %w$1 to $0*\n",
                       T, At);
    return StrCat(T, "* %s", At, ", align 4\n");
  };
  for (const std::string &Operand : Operands) {
    auto [T, Given] = StringRef(Operand).split('=');
    size_t K = Types.size();
    Types.push_back(T.str());
    Arguments.push_back(T.str() + " " +
                        (Given.empty() ? StrCat("%a", K) : Given.str()));
    if (std::string At = Given.empty() ? Slot(T.str(), 16 * K) : "";
        !At.empty())
      Body += StrCat("%a", K, " = load ", T.str(), ", ", At);
  }
  Body += Substitute("$0 call $1 @llvm.$2($3)\n",
                     Result == "void" ? "" : "%r =", Result, Callee,
                     absl::StrJoin(Arguments, ", "));
  if (std::string At = Result == "void" ? "" : Slot(Result, ResultAt);
      !At.empty())
    Body += StrCat("store ", Result, " %r, ", At);
  return Substitute(R"(
    target triple = "x86_64"
    declare $0 @llvm.$1($2)
    define void @f(i32* %p) {
      %first = getelementptr i32, i32* %p, i32 80
      %block = bitcast i32* %first to <4 x i32>*
      %lanes = getelementptr i32, i32* %first, <4 x i32> <i32 5, i32 1, i32 5, i32 2>
      %last = getelementptr i32, i32* %p, i32 92
      %spare = bitcast i32* %last to <4 x i32>*
      %signs = load <4 x i32>, <4 x i32>* %spare, align 4
      %mask = icmp slt <4 x i32> %signs, zeroinitializer
      $3
      ret void
    })",
                    Result, Callee, absl::StrJoin(Types, ", "), Body);
}

enum class Inputs { AnyBits, Moderate };

uint32_t draw(std::mt19937 &Dice, Inputs Kind) {
  static constexpr uint32_t Edges[] = {
      0,          1,          0x80000000, 0x7f800000, 0x7f7fffff, 0x007fffff,
      0x00800000, 0x7fc00000, 0x7ff00000, 0x000fffff, 0xffffffff};
  if (Kind == Inputs::Moderate)
    return bit_cast<uint32_t>(float(int(Dice() % 4001) - 2000) / 4 +
                              0.25F * float(Dice() % 2));
  switch (Dice() % 4) {
  case 0:
    return Edges[Dice() % std::size(Edges)];
  case 1:
    return Dice() % 601 - 300;
  default:
    return Dice();
  }
}

class NativeTest : public LegalizationTest {
protected:
  NativeTest() { ChecksBehavior = false; }

  /// Does nothing if this LLVM lacks the intrinsic. The results must have the
  /// same bits, or both be a NaN of float.
  void compare(const std::string &Result, const std::string &Callee,
               const std::vector<std::string> &Operands,
               Inputs Kind = Inputs::AnyBits) {
    if (!compat::lookUpIntrinsic("llvm." + Callee))
      return;
    SCOPED_TRACE(Callee);
    std::string IR = writeCall(Result, Callee, Operands);
    Outcome Lowered = legalize(IR);
    EXPECT_THAT(Lowered, testing::Not(HasText(
                             StrCat("call ", Result, " @llvm.", Callee))));
    Compiled Before(IR), After(Lowered.Text);
    std::mt19937 Dice(1);
    bool HasFloats = StringRef(Result).contains("float");
    for (unsigned Round = 0; Round != 3000; ++Round) {
      Memory In;
      for (uint32_t &Word : In)
        Word = draw(Dice, Kind);
      // Keeps a divisor from being zero.
      In[16] |= StringRef(Callee).contains("div");
      for (auto [Old, New] : zip(Before(In), After(In)))
        if (!HasFloats || !std::isnan(bit_cast<float>(Old)) ||
            !std::isnan(bit_cast<float>(New)))
          ASSERT_EQ(Old, New) << "for " << In[0] << ", " << In[16] << '\n'
                              << Lowered.Text;
    }
  }
};

TEST_F(NativeTest, FixedPoint) {
  for (const char *Name : {"smul.fix", "umul.fix", "smul.fix.sat",
                           "umul.fix.sat", "sdiv.fix.sat", "udiv.fix.sat"})
    for (const char *T : {"i16", "i32"})
      compare(T, StrCat(Name, ".", T), {T, T, "i32=5"});
}

TEST_F(NativeTest, FloatsToAndFromIntegers) {
  for (const char *Name : {"lround", "llround", "lrint", "llrint"})
    compare("i64", StrCat(Name, ".i64.f32"), {"float"}, Inputs::Moderate);
  for (const char *Power : {"i32", "i32=0", "i32=13", "i32=-6"})
    compare("float", "powi.f32.i32", {"float", Power});
  compare("float", "ldexp.f32.i32", {"float", "i32"});
  compare("{ float, i32 }", "frexp.f32.i32", {"float"});
  compare("{ float, float }", "modf.f32", {"float"});
  compare("{ float, float }", "sincos.f32", {"float"}, Inputs::Moderate);
  compare("i8", "scmp.i8.i32", {"i32", "i32"});
  for (int Classes : {1, 2, 3, 4, 24, 96, 128, 264, 512, 677, 1023})
    compare("i1", "is.fpclass.f32", {"float", StrCat("i32=", Classes)});
}

TEST_F(NativeTest, Reordering) {
  const char *Four = "<4 x i32>", *Eight = "<8 x i32>";
  for (const std::string Prefix : {"vector.", "experimental.vector."}) {
    compare(Four, Prefix + "reverse.v4i32", {Four});
    compare(Four, Prefix + "extract.v4i32.v8i32", {Eight, "i64=4"});
    compare(Eight, Prefix + "insert.v8i32.v4i32", {Eight, Four, "i64=4"});
    compare(Eight, Prefix + "interleave2.v8i32", {Four, Four});
    compare("{ <4 x i32>, <4 x i32> }", Prefix + "deinterleave2.v8i32",
            {Eight});
  }
  for (const char *Start : {"i32=1", "i32=-3"})
    compare(Four, "experimental.vector.splice.v4i32", {Four, Four, Start});
  for (const char *Side : {"left", "right"})
    compare(Four, StrCat("vector.splice.", Side, ".v4i32"),
            {Four, Four, "i32=1"});
  compare(Four, "stepvector.v4i32", {});
  compare(Four, "experimental.stepvector.v4i32", {});
  compare("<8 x i1>", "get.active.lane.mask.v8i1.i8", {"i8=3", "i8"});
}

TEST_F(NativeTest, MaskedAccesses) {
  const char *Four = "<4 x i32>", *Block = "<4 x i32>*=%block",
             *Lanes = "<4 x i32*>=%lanes";
  for (const char *Mask :
       {"<4 x i1>=%mask", "<4 x i1>=<i1 1, i1 0, i1 1, i1 1>"}) {
    compare(Four, "masked.load.v4i32.p0v4i32", {Block, "i32=4", Mask, Four});
    compare("void", "masked.store.v4i32.p0v4i32", {Four, Block, "i32=4", Mask});
    compare(Four, "masked.gather.v4i32.v4p0i32", {Lanes, "i32=4", Mask, Four});
    compare("void", "masked.scatter.v4i32.v4p0i32",
            {Four, Lanes, "i32=4", Mask});
    compare(Four, "masked.expandload.v4i32", {"i32*=%first", Mask, Four});
    compare("void", "masked.compressstore.v4i32", {Four, "i32*=%first", Mask});
  }
}

TEST_F(NativeTest, ExponentialsAndLogarithmsAreWithinTwoUlps) {
  using Row = std::pair<const char *, double (*)(double)>;
  LLVMContext Context;
  for (auto [Name, Exact] :
       {Row("exp", std::exp), Row("log", std::log), Row("log10", std::log10),
        Row("exp10", [](double X) { return std::pow(10, X); })}) {
    if (!compat::lookUpIntrinsic(StrCat("llvm.", Name, ".f32")))
      continue;
    Compiled Code(
        legalize(writeCall("float", StrCat(Name, ".f32"), {"float"})).Text);
    double Worst = 0;
    for (uint64_t Bits = 0; Bits >> 32 == 0; Bits += 16411) {
      float Actual = bit_cast<float>(Code({uint32_t(Bits)})[ResultAt]);
      Worst = std::max(
          Worst,
          check::measureUlps(Actual, Exact(bit_cast<float>(uint32_t(Bits))),
                             Type::getFloatTy(Context)));
    }
    EXPECT_LE(Worst, 2) << Name;
  }
}

} // namespace
