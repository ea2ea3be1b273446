// LegalTarget.cpp - What "legal" means for a module, and how a function falls
// short of it.

#include "Compiler/LegalTarget.h"

using namespace llvm;
using namespace IGC;

LegalizeOptions IGC::getTargetOptions(const Module &M,
                                      const PassEnvironment &Environment) {
  LegalizeOptions Options;
  Options.Target = Environment.getCapabilities(M);
  Options.Back = &Environment.getBackEnd(M);
  Options.IsBackEndNamed =
      Environment.getContext().getNamedBackEnd().has_value();
  Options.EmitsGenISA = Environment.mayEmitGenISA(M);
  Options.HasGPUAddressSpaces = target::hasGPUAddressSpaces(M);
  Options.RoundsCorrectly =
      !Options.Target.HasFDiv && Environment.asksForCorrectRounding();
  Options.IsOpenCL = Environment.getContext().type == ShaderType::OPENCL_SHADER;
  return Options;
}

Shortfalls IGC::findShortfalls(Function &F, const LegalizeOptions &Options) {
  Shortfalls Found;
  Found.Errors = findIllegalInstructions(F, *Options.Back, Options.Target,
                                         Options.RoundsCorrectly);
  if (Found.Errors.empty() || Options.IsBackEndNamed)
    return Found;
  Found.Warnings = findWhatStays(F, Options);
  DenseSet<const Instruction *> Staying;
  for (const Obstruction &Each : Found.Warnings)
    Staying.insert(Each.Inst);
  erase_if(Found.Errors, [&](const IllegalInstruction &Each) {
    return Staying.contains(Each.Inst);
  });
  return Found;
}

void IGC::warnOf(ArrayRef<Obstruction> Left, CodeGenContext &Context) {
  for (const Obstruction &Each : Left)
    Context.EmitWarning("cannot legalize: " + Each.Reason, Each.Inst);
}
