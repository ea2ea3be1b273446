// ContextTest.cpp - The context, the metadata and the table of platforms.

#include "Compiler/ContextProvider.h"
#include "Compiler/LegalizationPass.hpp"
#include "Compiler/Target/GenISA.h"
#include "common/ResourceAddrSpace.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"

namespace IGC {
namespace {

using namespace llvm;
using testing::HasSubstr;

constexpr const char *Shader = R"(
  define void @kernel(i32 %a) { ret void }
  define void @helper() { ret void }
  define void @unlisted() { ret void }

  !igc.functions = !{!0, !1}
  !0 = !{void (i32)* @kernel, !{!{!"function_type", i32 0}, !{!"sub_group_size", i32 16}}}
  !1 = !{void ()* @helper, !{!{!"function_type", i32 2}}}

  !IGCMetadata = !{!2}
  !2 = !{!"ModuleMD", !3, !4, !5, !{}, null}
  !3 = !{!"compOpt", !{!"NoNaNs", i1 true}, !{!"Unheard", i1 true}, !{!"FiniteMathOnly"},
         !{!"FloatDenormMode32", !"FLOAT_DENORM_RETAIN"}, !{!"FloatDenormMode64", i32 1}}
  !4 = !{!"pushInfo", !{!"inlineConstantBufferSlot", i32 3}}
  !5 = !{!"FuncMD", !{!"FuncMDMap[0]", null}, !{!"FuncMDValue[0]"},
         !{!"FuncMDMap[1]", void (i32)* @kernel}, !{!"FuncMDValue[1]", !6, !7}}
  !6 = !{!"implicitArgInfoList", !{!"implicitArgInfoListVec[0]", !{!"argId", i32 44}}}
  !7 = !{!"rtInfo", !{!"callableShaderType", !"Miss"}, !{!"hasTraceRayPayload", i1 true}})";

/// Builds a context as a driver does.
class ContextTest : public testing::Test {
protected:
  Module &load(const char *IR) {
    SMDiagnostic Problem;
    std::unique_ptr<Module> M =
        parseAssemblyString(IR, Problem, *Context.getLLVMContext());
    EXPECT_TRUE(M) << Problem.getMessage().str();
    Context.setModule(M.release());
    return *Context.getModule();
  }

  USC::SShaderStageBTLayout Table;
  CDriverInfo Driver;
  CodeGenContext Context{ShaderType::OPENCL_SHADER, CBTILayout(&Table),
                         PLATFORM{IGFX_SKYLAKE, IGFX_GEN9_CORE, 0}, Driver};
};

std::string print(const Module &M) {
  std::string Text;
  raw_string_ostream(Text) << M;
  return Text;
}

TEST_F(ContextTest, ReadsOptionsAndFunctionFacts) {
  Module &M = load(Shader);
  ModuleMetaData &MD = *Context.getModuleMetaData();
  EXPECT_TRUE(MD.compOpt.NoNaNs);
  EXPECT_FALSE(MD.compOpt.FiniteMathOnly);
  EXPECT_EQ(MD.compOpt.FloatDenormMode16, FLOAT_DENORM_FLUSH_TO_ZERO);
  EXPECT_EQ(MD.compOpt.FloatDenormMode32, FLOAT_DENORM_RETAIN);
  EXPECT_EQ(MD.compOpt.FloatDenormMode64, FLOAT_DENORM_RETAIN);
  EXPECT_EQ(MD.pushInfo.inlineConstantBufferSlot, 3u);
  ASSERT_EQ(MD.FuncMD.size(), 1u);
  FunctionMetaData &Kernel = MD.FuncMD[M.getFunction("kernel")];
  EXPECT_EQ(Kernel.implicitArgInfoList.at(0).argId, 44);
  EXPECT_EQ(Kernel.rtInfo.callableShaderType, Miss);
  EXPECT_TRUE(Kernel.rtInfo.hasTraceRayPayload);
}

TEST_F(ContextTest, NextModuleStartsWithItsOwnOptions) {
  load(Shader);
  load("define void @f() { ret void }");
  EXPECT_FALSE(Context.getCompilerOption().NoNaNs);
  EXPECT_FALSE(Context.getMetaDataUtils()->hasFunctionsInfo());
}

TEST_F(ContextTest, FunctionListIsEditedAndSaved) {
  Module &M = load(Shader);
  IGCMD::MetaDataUtils &List = *Context.getMetaDataUtils();
  Function *Unlisted = M.getFunction("unlisted");
  EXPECT_EQ(
      List.findFunctionsInfoItem(M.getFunction("helper"))->second->getType(),
      UserFunction);
  EXPECT_EQ(List.findFunctionsInfoItem(Unlisted), List.end_FunctionsInfo());

  List.getOrInsertFunctionsInfoItem(Unlisted)->setType(CallableShader);
  M.getFunction("helper")->eraseFromParent();
  List.save(M.getContext());

  IGCMD::MetaDataUtils Reread(&M);
  EXPECT_EQ(Reread.end_FunctionsInfo() - Reread.begin_FunctionsInfo(), 2);
  EXPECT_EQ(Reread.findFunctionsInfoItem(Unlisted)->second->getType(),
            CallableShader);
  EXPECT_THAT(print(M), HasSubstr("sub_group_size"));
}

TEST_F(ContextTest, SavingAddsNoListToAModuleWithout) {
  Module &M = load("define void @f() { ret void }");
  Context.getMetaDataUtils()->save(M.getContext());
  EXPECT_EQ(M.getNamedMetadata("igc.functions"), nullptr);
}

TEST_F(ContextTest, FunctionFactsAreCopiedIntoTheModule) {
  Module &M = load(Shader);
  Function *Copy = M.getFunction("unlisted");
  copyFunctionMetaData(
      *Context.getModuleMetaData(),
      FunctionCopy{M.getFunction("kernel"), Copy, ImplicitArguments::Dropped});
  ModuleMetaData Reread;
  deserialize(Reread, &M);
  EXPECT_EQ(Reread.FuncMD[Copy].rtInfo.callableShaderType, Miss);
  EXPECT_TRUE(Reread.FuncMD[Copy].implicitArgInfoList.empty());
}

TEST_F(ContextTest, EveryFieldSurvivesSerializing) {
  Module &M = load("define void @f() { ret void }");
  ModuleMetaData MD;
  MD.compOpt = {true,
                true,
                true,
                FLOAT_DENORM_RETAIN,
                FLOAT_DENORM_RETAIN,
                FLOAT_DENORM_RETAIN,
                ROUND_TO_ZERO,
                ROUND_TO_POSITIVE,
                true};
  MD.pushInfo.inlineConstantBufferSlot = 0xFFFFFFFE;
  MD.statefulResourcesNotAliased = MD.genericAccessesResolved = true;
  MD.FuncMD[M.getFunction("f")] = {{{44}, {-1}}, {RayGen, true, true}};
  serialize(MD, &M);

  Module &Again = load(print(M).c_str());
  const ModuleMetaData &Read = *Context.getModuleMetaData();
  const CompOptions &Options = Read.compOpt;
  EXPECT_TRUE(Options.FiniteMathOnly && Options.NoNaNs &&
              Options.FastRelaxedMath && Options.CorrectlyRoundedDivSqrt);
  for (Float_DenormMode Mode :
       {Options.FloatDenormMode16, Options.FloatDenormMode32,
        Options.FloatDenormMode64})
    EXPECT_EQ(Mode, FLOAT_DENORM_RETAIN);
  EXPECT_EQ(Options.FloatRoundingMode, ROUND_TO_ZERO);
  EXPECT_EQ(Options.FloatCvtIntRoundingMode, ROUND_TO_POSITIVE);
  EXPECT_EQ(Read.pushInfo.inlineConstantBufferSlot, 0xFFFFFFFE);
  EXPECT_TRUE(Read.statefulResourcesNotAliased && Read.genericAccessesResolved);
  FunctionMetaData F = Read.FuncMD.lookup(Again.getFunction("f"));
  EXPECT_EQ(F.implicitArgInfoList.at(0).argId, 44);
  EXPECT_EQ(F.implicitArgInfoList.at(1).argId, -1);
  EXPECT_EQ(F.rtInfo.callableShaderType, RayGen);
  EXPECT_TRUE(F.rtInfo.hasTraceRayPayload && F.rtInfo.hasCallableData);
}

TEST_F(ContextTest, SerializingKeepsWhatHasNoField) {
  Module &M = load(R"(
    define void @gone() { ret void }
    define void @f() { ret void }
    !IGCMetadata = !{!0}
    !0 = !{!"ModuleMD", !{!"isPrecise", i1 true}, !1, !2}
    !1 = !{!"compOpt", !{!"NoNaNs", i1 true}, !{!"OptDisable", i1 true}}
    !2 = !{!"FuncMD", !{!"FuncMDMap[0]", void ()* @gone}, !{!"FuncMDValue[0]"},
           !{!"FuncMDMap[1]", void ()* @f}, !{!"FuncMDValue[1]", !3, !4, !{!"localSize", i32 64}}}
    !3 = !{!"rtInfo", !{!"callableShaderType", !"Prologue"}}
    !4 = !{!"implicitArgInfoList", !{!"implicitArgInfoListVec[0]", !{!"argId", i32 1}},
           !{!"implicitArgInfoListVec[1]", !{!"argId", i32 15}, !{!"explicitArgNum", i32 7}}})");
  ModuleMetaData &MD = *Context.getModuleMetaData();
  MD.compOpt.NoNaNs = false;
  MD.FuncMD[M.getFunction("f")].implicitArgInfoList = {{15}};
  M.getFunction("gone")->eraseFromParent();
  serialize(MD, &M);

  std::string Text = print(M);
  for (const char *Part :
       {R"("isPrecise", i1 true)", R"("OptDisable", i1 true)",
        R"("localSize", i32 64)", R"("Prologue")", R"("explicitArgNum", i32 7)",
        R"("NoNaNs", i1 false)", "FuncMDMap[0]"})
    EXPECT_THAT(Text, HasSubstr(Part));
  for (const char *Part : {R"("NoNaNs", i1 true)", "FuncMDMap[1]", "Vec[1]"})
    EXPECT_THAT(Text, testing::Not(HasSubstr(Part)));
  serialize(MD, &M);
  EXPECT_EQ(print(M), Text);
}

TEST_F(ContextTest, ErrorReachesTheDriverAndTheProcessGoesOn) {
  Module &M = load(
      "define i5000 @f(i5000 %a) {\n %r = mul i5000 %a, %a\n ret i5000 %r\n}");
  legacy::PassManager PM;
  PM.add(new CodeGenContextWrapper(&Context));
  PM.add(new Legalization());
  EXPECT_FALSE(PM.run(M));
  EXPECT_THAT(Context.GetError(), HasSubstr("in function 'f'"));
}

TEST_F(ContextTest, LateErrorsInALargeModuleOnlyNameTheInstruction) {
  std::string IR;
  for (int Index = 0; Index != 1000; ++Index)
    IR += "define i32 @f" + std::to_string(Index) +
          "(i32 %a) {\n %r = mul i32 %a, 3\n ret i32 %r\n}\n";
  for (Function &F : load(IR.c_str()))
    Context.EmitError("no", &F.front().front());
  EXPECT_THAT(Context.GetError(), HasSubstr("'f0': no: %r = mul i32 %a, 3\n"));
  EXPECT_THAT(Context.GetError(), HasSubstr("'f999': no: mul %r\n"));
}

TEST_F(ContextTest, DriverListsFunctionsWithoutSavingThem) {
  Module &M = load(R"(
    define i1 @listed(i8 %a) { %r = trunc i8 %a to i1  ret i1 %r }
    define i1 @other(i8 %a) { %r = trunc i8 %a to i1  ret i1 %r })");
  IGCMD::MetaDataUtils List(&M);
  List.getOrInsertFunctionsInfoItem(M.getFunction("listed"));
  legacy::PassManager PM;
  PM.add(new MetaDataUtilsWrapper(&List));
  PM.add(new Legalization());
  PM.run(M);
  EXPECT_EQ(M.getFunction("listed")->getInstructionCount(), 3u);
  EXPECT_EQ(M.getFunction("other")->getInstructionCount(), 2u);
}

TEST_F(ContextTest, RegkeysParseAndTakeDivisionAway) {
  Regkeys Keys;
  EXPECT_FALSE(Keys.parse("DisableFDIV,EmulateFDIV=0,RematThreshold=9"));
  EXPECT_FALSE(Keys.EmulateFDIV);
  EXPECT_EQ(Keys.RematThreshold, 9u);
  Context.setRegkeys(Keys);
  EXPECT_FALSE(Context.platform.hasFDIV());
  Context.setRegkeys({});
  EXPECT_TRUE(Context.platform.hasFDIV());
  EXPECT_EQ(toString(Keys.parse("Nonsense")), "unknown regkey 'Nonsense'");
  EXPECT_THAT(toString(Keys.parse("DisableFDIV=yes")),
              HasSubstr("takes a number"));
}

TEST_F(ContextTest, IntrinsicsAreKnownByTheirBaseName) {
  Module &M = load(R"(
    declare void @llvm.genx.GenISA.umulH()
    declare void @llvm.genx.GenISA.umulHigher.i32()
    declare void @llvm.genx.GenISA.ldraw.indexed.f32.p2()
    declare void @llvm.genx.GenISA.sampleLptr.v4f32()
    declare void @llvm.genx.GenISA.sampleinfoptr.p0()
    declare void @umulH())");
  std::vector<GenISA> Kinds;
  for (Function &F : M)
    Kinds.push_back(getGenISA(F));
  EXPECT_THAT(Kinds, testing::ElementsAre(GenISA::UMulH, GenISA::Other,
                                          GenISA::LoadRaw, GenISA::SampleLevel,
                                          GenISA::SampleInfo, GenISA::None));

  // The name is taken by a declaration of another type.
  auto *Signature = FunctionType::get(Type::getInt32Ty(M.getContext()), false);
  Function *Declared = declareGenISA(M, GenISA::UMulH, Signature, {});
  EXPECT_EQ(Declared->getFunctionType(), Signature);
  EXPECT_EQ(getGenISA(*Declared), GenISA::UMulH);
  EXPECT_FALSE(verifyModule(M));
}

/// Spells out fdiv, fp16 sampler, no fp64, no full i64, byte ALU and pure
/// bfloat.
std::string getAnswers(StringRef Name, unsigned short Revision = 0) {
  const KnownPlatform *Row =
      find_if(getKnownPlatforms(),
              [&](const KnownPlatform &P) { return P.Name == Name; });
  CPlatform P(PLATFORM{Row->Product, Row->Core, Revision});
  std::string Answers;
  for (bool Answer : {P.hasFDIV(), P.supportSamplerFp16Input(),
                      P.hasNoFP64Inst(), P.hasNoFullI64Support(),
                      P.supportByteALUOperation(), P.supportsPureBF()})
    Answers += Answer ? 'y' : 'n';
  return Answers;
}

TEST(Platform, EveryProductAnswersAsIGCDoes) {
  EXPECT_EQ(getAnswers("skl"), "ynnnyn");
  for (const char *Name : {"tgllp", "dg1", "adls", "adlp", "adln", "dg2"})
    EXPECT_EQ(getAnswers(Name), "nyyyyn") << Name;
  for (const char *Name : {"mtl", "arl"})
    EXPECT_EQ(getAnswers(Name), "nynyyn") << Name;
  EXPECT_EQ(getAnswers("xehpsdv"), "nynnyn");
  EXPECT_EQ(getAnswers("pvc"), "nynnnn");
  EXPECT_EQ(getAnswers("pvc", REVISION_B), "nynynn");
  for (const char *Name : {"bmg", "lnl", "Ptl", "Nvl_Xe3g"})
    EXPECT_EQ(getAnswers(Name), "nynynn") << Name;
  for (const char *Name : {"Nvl", "Cri"})
    EXPECT_EQ(getAnswers(Name), "nynyny") << Name;
}

TEST(Platform, UnknownProductGoesByItsCore) {
  EXPECT_TRUE(CPlatform(PLATFORM{IGFX_UNKNOWN, IGFX_GEN9_CORE, 0}).hasFDIV());
  EXPECT_TRUE(CPlatform(PLATFORM{}).hasNoFP64Inst());
}

TEST(ResourceAddrSpace, DecodesWhatItEncodes) {
  EXPECT_FALSE(ResourceAddrSpace::decode(ADDRESS_SPACE_LOCAL));
  EXPECT_EQ(ResourceAddrSpace::decode(131077)->Type, UAV);
  EXPECT_EQ(ResourceAddrSpace::decode(131077)->Id, 5u);
  EXPECT_EQ((ResourceAddrSpace{CONSTANT_BUFFER, 1, true}).encode(), 2162689u);
}

} // namespace
} // namespace IGC
