// KernelsTest.cpp - Kernels get their results as parameters.

#include "Compiler/DeriveConstants.h"
#include "Compiler/DerivedConstants/tests/TestShader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace IGC;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

namespace {

struct TestKernel : TestShader {
  explicit TestKernel(StringRef Text)
      : TestShader(Text, ShaderType::OPENCL_SHADER) {
    derive({DerivedConstantsOptions::Arguments});
  }
  Function &get(StringRef Name = "f") { return getOutcome().getFunction(Name); }

  /// Every argument is a dword.
  std::vector<uint32_t> launch(ArrayRef<uint32_t> Arguments) const {
    DrawBindings Bindings;
    for (const uint32_t &Argument : Arguments)
      Bindings.Arguments.push_back({&Argument, sizeof(Argument)});
    std::vector<uint32_t> Results(getProgram().getResultDwords());
    getProgram().evaluate(Bindings, Results.data());
    return Results;
  }
};

std::string makeSquaring(StringRef Head, StringRef Tail = "") {
  return formatv(R"(
    define {0} {{
      %r = mul i32 %n, %n
      USE(i32 %r)
      ret void
    }
    {1})",
                 Head, Tail);
}

TEST(KernelsTest, EachGetsAProgramOfItsOwn) {
  TestKernel Kernels(makeSquaring("spir_kernel void @f(i32 %m, i32 %n)") +
                     makeSquaring("amdgpu_kernel void @g(i32 %n)") + R"(
    define spir_kernel void @h(i32 %n) {
      USE(i32 %n)
      ret void
    })");
  Kernels.moveAndCheck();
  EXPECT_THAT(Kernels.launch({3, 5}), ElementsAre(25));
  EXPECT_EQ(Kernels.get().arg_size(), 3U);
  EXPECT_EQ(Kernels.get("g").arg_size(), 2U);
  EXPECT_NE(getKernelProgram(Kernels.get("g")),
            getKernelProgram(Kernels.get()));
  EXPECT_EQ(Kernels.get("h").arg_size(), 1U);
  EXPECT_TRUE(getKernelProgram(Kernels.get("h")).empty());
  EXPECT_EQ(Kernels.getContext().m_ConstantBufferReplaceShaderPatterns,
            nullptr);
}

TEST(KernelsTest, AnnotationMarksAKernel) {
  TestKernel Kernel(makeSquaring(
      "void @f(i32 %n)",
      "!nvvm.annotations = !{!0}\n!0 = !{void (i32)* @f, !\"kernel\", i32 1}"));
  Kernel.moveAndCheck();
  EXPECT_THAT(Kernel.launch(3), ElementsAre(9));
}

TEST(KernelsTest, EveryTypeTravelsInDwords) {
  TestKernel Kernel(R"(
    define spir_kernel void @f(i8 signext %a, half %b, double %c, <3 x i64> %d) {
      %byte = mul i8 %a, %a
      %half = fmul half %b, %b
      %double = fmul double %c, %c
      %vector = mul <3 x i64> %d, %d
      %first = icmp slt i8 %a, 3
      %second = fcmp olt half %b, 1.0
      USE(i8 %byte)
      USE(double %double)
      USE(half %half)
      USE(<3 x i64> %vector)
      USE(i1 %first)
      USE(i1 %second)
      ret void
    })");
  EXPECT_TRUE(Kernel.runPass(40));
  EXPECT_EQ(Kernel.get().arg_size(), 4U + 1 + 2 + 1 + 6 + 1);
  for (unsigned I = 0; I < 4; ++I)
    EXPECT_TRUE(Kernel.get().getArg(I)->use_empty());
}

TEST(KernelsTest, StructIsUniformUnlessItMayBeWritten) {
  for (bool IsReadOnly : {true, false}) {
    TestKernel Kernel(formatv(R"(
      %pair = type {{ i32, float }
      define spir_kernel void @f(%pair* byval(%pair) align 4 nocapture {0} %s) {{
        %p = getelementptr %pair, %pair* %s, i32 0, i32 1
        %a = load float, float* %p
        %r = fmul float %a, %a
        USE(float %r)
        ret void
      })",
                              IsReadOnly ? "readonly" : "")
                          .str());
    EXPECT_EQ(Kernel.runPass(), IsReadOnly);
    if (IsReadOnly)
      EXPECT_THAT(Kernel.getProgram().print(), HasSubstr("load f32 arg0[4]"));
  }
}

TEST(KernelsTest, MetadataDescribesTheNewParameters) {
  TestKernel Kernel(makeSquaring(
      "spir_kernel void @f(i32 %n) !kernel_arg_addr_space !0 "
      "!kernel_arg_access_qual !1 !kernel_arg_type !2 !kernel_arg_type_qual !3 "
      "!kernel_arg_name !4 !reqd_work_group_size !5",
      R"(!0 = !{i32 0}
         !1 = !{!"none"}
         !2 = !{!"int"}
         !3 = !{!"const"}
         !4 = !{!"n"}
         !5 = !{i32 8, i32 1, i32 1}
         !opencl.kernels = !{!6}
         !6 = !{void (i32)* @f, !7, !8}
         !7 = !{!"kernel_arg_base_type", !"int"}
         !8 = !{!"work_group_size_hint", i32 4})"));
  Kernel.moveAndCheck();
  for (const char *List :
       {"!{i32 0, i32 0}", R"(!{!"none", !"none"})", R"(!{!"int", !"uint"})",
        R"(!{!"const", !""})", R"(!{!"n", !"derived0"})",
        "!{i32 8, i32 1, i32 1}", " @f, !",
        R"(!{!"kernel_arg_base_type", !"int", !"uint"})",
        R"(!{!"work_group_size_hint", i32 4})"})
    EXPECT_THAT(Kernel.print(), HasSubstr(List));
}

TEST(KernelsTest, SignatureThatOthersKnowStays) {
  const std::pair<std::string, const char *> Cases[] = {
      {makeSquaring(
           "spir_func void @f(i32 %n) !kernel_arg_addr_space !{i32 0}"),
       "it is no kernel"},
      {makeSquaring("spir_kernel void @f(i32 %n)",
                    "@table = global void (i32)* @f"),
       "the module itself uses the kernel"},
      {makeSquaring("spir_kernel void @f(i32 %n)",
                    "!igc.functions = !{!0}\n!0 = !{void (i32)* @f, !{}}"),
       "front end has already listed"},
      {makeSquaring("spir_kernel void @f(<255 x i32> %many, i32 %n)"),
       "no room"}};
  for (const auto &[Text, Reason] : Cases) {
    TestKernel Kernel(Text);
    EXPECT_FALSE(Kernel.runUnchecked());
    EXPECT_THAT(Kernel.getRemarks(), Contains(HasSubstr(Reason)));
  }
}

TEST(KernelsTest, DenormalsStayUnlessTheKernelFlushesThem) {
  for (bool Flushes : {false, true}) {
    TestKernel Kernel(formatv(R"(
      define spir_kernel void @f(float %a) {0} {{
        %r = fadd float %a, %a
        USE(float %r)
        ret void
      })",
                              Flushes ? R"("denormal-fp-math-f32"=)"
                                        R"("preserve-sign,preserve-sign")"
                                      : "")
                          .str());
    EXPECT_TRUE(Kernel.runPass(40));
    EXPECT_THAT(Kernel.launch(1), ElementsAre(Flushes ? 0 : 2));
  }
}

TEST(KernelsTest, BuiltinsOfOpenCLMove) {
  // A mangled name, the result, and the arguments.
  std::vector<std::array<std::string, 3>> Calls = {
      {"3dotDv2_fS_", "float", "<2 x float> %v, <2 x float> %v"},
      {"5clampDv2_fff", "<2 x float>", "<2 x float> %v, float %a, float %b"},
      {"3absi", "i32", "i32 %m"},
      {"3absj", "i32", "i32 %m"},
      {"13convert_floati", "float", "i32 %m"},
      {"13convert_floatj", "float", "i32 %m"},
      {"11convert_intf", "i32", "float %a"},
      {"12convert_uintf", "i32", "float %a"}};
  auto Add = [&](StringRef Names, StringRef Types, const char *Result,
                 const char *Arguments) {
    for (StringRef Name : split(Names, ' '))
      Calls.push_back(
          {(Twine(Name.size()) + Name + Types).str(), Result, Arguments});
  };
  Add("fabs floor ceil trunc round rint sqrt native_sqrt half_recip", "f",
      "float", "float %a");
  Add("min fmax copysign fmod native_divide", "ff", "float",
      "float %a, float %b");
  Add("fma mad mix", "fff", "float", "float %a, float %b, float 0.5");
  for (StringRef Type : {"i", "j"}) {
    Add("min max mul24", Type.str() + Type.str(), "i32", "i32 %m, i32 %n");
    Add("clamp mad24", std::string(3, Type[0]), "i32", "i32 %m, i32 7, i32 %n");
  }

  std::string Body, Declarations;
  for (const auto &[Name, Result, Arguments] : Calls) {
    std::string Parameters;
    for (StringRef Argument : split(Arguments, ','))
      Parameters += Argument.rsplit(' ').first.str() + ",";
    Parameters.pop_back();
    Declarations += formatv("declare spir_func {0} @_Z{1}({2}) convergent "
                            "nounwind readnone\n",
                            Result, Name, Parameters);
    Body += formatv("%r{1} = call spir_func {0} @_Z{1}({2})\nUSE({0} %r{1})\n",
                    Result, Name, Arguments);
  }
  TestKernel Kernel(Declarations +
                    "define spir_kernel void @f(float %a, float %b, i32 %m, "
                    "i32 %n, <2 x float> %v) {\n" +
                    Body + "ret void\n}");
  EXPECT_TRUE(Kernel.runPass(100));
  EXPECT_THAT(Kernel.listOpcodes(), Not(Contains("call")));
}

} // namespace
