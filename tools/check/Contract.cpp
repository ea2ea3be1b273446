// Contract.cpp - What this project's passes promise, and what they are allowed.

#include "tools/check/Contract.h"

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

void useDerivedConstants(CodeGenContext &Context, Environment &Machine) {
  int Offset = Context.m_constantPayloadOffsets.DerivedConstantsOffset;
  if (Offset < 0 || !Context.m_ConstantBufferReplaceShaderPatternsSize)
    return;
  const CompOptions &Modes = Context.getCompilerOption();
  Machine.Floats.FlushesHalf = Modes.FloatDenormMode16 != FLOAT_DENORM_RETAIN;
  Machine.Floats.FlushesFloat = Modes.FloatDenormMode32 != FLOAT_DENORM_RETAIN;
  Machine.Floats.FlushesDouble = Modes.FloatDenormMode64 != FLOAT_DENORM_RETAIN;

  Machine.FillPayload = [&Context, Offset](ConstantBuffers &Buffers,
                                           std::vector<uint32_t> &Payload) {
    void *Pointers[NumConstantBuffers];
    for (unsigned Id = 0; Id < NumConstantBuffers; ++Id) {
      Buffers[Id].resize(std::max<size_t>(
          Buffers[Id].size(), Context.m_ConstantBufferBytesRead[Id]));
      Pointers[Id] = Buffers[Id].data();
    }
    Payload.resize(std::max<size_t>(
        Payload.size(), Context.m_constantPayloadNextAvailableGRFOffset / 4));
    FoldDerivedConstant(
        static_cast<char *>(Context.m_ConstantBufferReplaceShaderPatterns),
        Context.m_ConstantBufferReplaceShaderPatternsSize, Pointers,
        getResourceInfo, Payload.data() + Offset / 4);
  };
}

} // namespace IGC::check
