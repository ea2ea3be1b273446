// Contract.cpp - What this project's passes promise, and what they are allowed.

#include "tools/check/Contract.h"

#include "Compiler/DeriveConstants.h"
#include "Compiler/LegalTarget.h"

#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace IGC::check {

void allowLegalization(CodeGenContext &Context, CheckOptions &Options) {
  PassEnvironment Environment(Context);
  FloatModel &Floats = Options.Machine.Floats;
  // GenFDIVEmulation keeps its bounds, whatever the IR asks.
  Floats.RoundsCorrectly = Environment.asksForCorrectRounding() &&
                           !Options.AllowsInexactDivision &&
                           !Context.getRegkeys().EmulateFDIV;
  Floats.EmulatesDoubles =
      !Environment.getCapabilities(*Context.getModule()).HasFP64;
  Options.AllowsInexactDivision = true;
  if (const auto &Back = Context.getNamedBackEnd()) {
    Options.Fixed.AllowsPoison = Back->takes(BackEnd::Freeze);
    Options.Machine.FreezesResults = !Back->takes(BackEnd::Freeze);
    // SPIR-V has no such variable to export.
    Options.Fixed.SharesPrivateGlobals = Back->takes(BackEnd::AnyStructure);
  }
  const CompOptions &Module = Context.getCompilerOption();
  Options.IsRelaxed = Module.FastRelaxedMath;
  Floats.AssumesNoNaNs |= !Context.getPreserveNaN().value_or(
      !Module.NoNaNs && !Module.FiniteMathOnly);
}

bool isExemptFromLegality(Function &F, CodeGenContext &Context) {
  return F.isDeclaration() || !PassEnvironment(Context).isListed(F);
}

std::string listIllegalInstructions(Module &M, CodeGenContext &Context) {
  std::string List;
  raw_string_ostream OS(List);
  ModuleSlotTracker Slots(&M, /*ShouldInitializeAllMetadata=*/false);
  LegalizeOptions Target = getTargetOptions(M, PassEnvironment(Context));
  for (Function &F : M) {
    if (isExemptFromLegality(F, Context))
      continue;
    for (auto [I, Rule] : findShortfalls(F, Target).Errors) {
      OS << "@" << F.getName() << ": illegal " << Rule << ":";
      I->print(OS, Slots);
      OS << '\n';
    }
  }
  return List;
}

static bool hasDerivedConstants(const CodeGenContext &Context) {
  return Context.m_constantPayloadOffsets.DerivedConstantsOffset >= 0 ||
         any_of(*Context.getModule(),
                [](const Function &F) { return !getKernelProgram(F).empty(); });
}

void useDerivedConstants(CodeGenContext &Context, Environment &Machine) {
  if (!hasDerivedConstants(Context))
    return;
  const CompOptions &Modes = Context.getCompilerOption();
  Machine.Floats.FlushesHalf = Modes.FloatDenormMode16 != FLOAT_DENORM_RETAIN;
  Machine.Floats.FlushesFloat = Modes.FloatDenormMode32 != FLOAT_DENORM_RETAIN;
  Machine.Floats.FlushesDouble = Modes.FloatDenormMode64 != FLOAT_DENORM_RETAIN;

  int Offset = Context.m_constantPayloadOffsets.DerivedConstantsOffset;
  if (Offset < 0)
    return;
  // Without a program that opens, the shader reads other values, and fails.
  std::string Ignored;
  Machine.PayloadProgram = DerivedConstantsProgram::decode(
      Context.m_ConstantBufferReplaceShaderPatterns,
      Context.m_ConstantBufferReplaceShaderPatternsSize, Ignored);
  Machine.FirstResult = Offset / 4;
}

void allowSplitting(CodeGenContext &Context, CheckOptions &Options) {
  if (!hasDerivedConstants(Context))
    return;
  Options.AllowsRegrouping = true;
  Options.IsRelaxed |= Context.getCompilerOption().FastRelaxedMath;
  if (!std::exchange(Options.AllowsInexactDivision, true))
    Options.Machine.Floats.RoundsCorrectly =
        PassEnvironment(Context).asksForCorrectRounding();
}

} // namespace IGC::check
