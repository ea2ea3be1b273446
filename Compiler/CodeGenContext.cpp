// CodeGenContext.cpp - The state of one shader's compilation.

#include "Compiler/CodeGenContext.h"

#include "Compiler/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"

#include <cstring>

using namespace llvm;
using namespace IGC;

CodeGenContext::CodeGenContext(ShaderType Type, const CBTILayout &,
                               const CPlatform &Platform,
                               const CDriverInfo &DriverInfo, const bool,
                               LLVMContextWrapper *SharedContext)
    : type(Type), platform(Platform), m_DriverInfo(DriverInfo),
      OwnContext(SharedContext), Hardware(Platform.getCapabilities()) {}

CodeGenContext::~CodeGenContext() = default;

void CodeGenContext::setModule(Module *M) {
  if (M != OwnedModule.get())
    OwnedModule.reset(M);
  attach(M);
}

void CodeGenContext::borrowModule(Module &M) { attach(&M); }

void CodeGenContext::attach(Module *M) {
  // Options that the driver set before there was a module still hold.
  if (CurrentModule && CurrentModule != M)
    MetaData = {};
  CurrentModule = M;
  QuotingWork = 0;
  FunctionList.setModule(M);
  if (M)
    deserialize(MetaData, M);
}

LLVMContext *CodeGenContext::getLLVMContext() const {
  if (CurrentModule)
    return &CurrentModule->getContext();
  // On demand, because it costs more than legalizing a small kernel.
  if (!OwnContext)
    OwnContext = makeIntrusiveRefCnt<LLVMContextWrapper>();
  return OwnContext.get();
}

void CodeGenContext::setRegkeys(const Regkeys &NewKeys) {
  Keys = NewKeys;
  platform.Capabilities.HasFDiv = Hardware.HasFDiv && !Keys.DisableFDIV;
}

void CodeGenContext::EmitError(const Twine &Message, const Value *Where) {
  emitErrors(LocatedError{Message.str(), Where});
}

void CodeGenContext::emitErrors(ArrayRef<LocatedError> List) {
  if (List.empty())
    return;
  ErrorLocator Locator(QuotingWork);
  std::vector<std::string> Lines;
  Lines.reserve(List.size());
  for (const auto &[Message, Where] : List)
    Lines.push_back(Locator.locate(Message, Where));
  std::string Text = join(Lines, "\n");
  Errors += Text + '\n';
  // As one diagnostic, since a host may stop at the first that it gets.
  report(List[0].Where ? List[0].Where->getContext() : *getLLVMContext(),
         DS_Error, Text, ErrorPolicy);
}

void CodeGenContext::EmitWarning(const Twine &Message, const Value *Where) {
  std::string Line = locateBriefly(Message.str(), Where);
  if (!SeenWarnings.insert(Line).second)
    return;
  Warnings += Line + '\n';
  report(Where ? Where->getContext() : *getLLVMContext(), DS_Warning, Line,
         ErrorPolicy);
}

void CodeGenContext::setDerivedConstantsProgram(ArrayRef<uint8_t> Program) {
  // A new buffer, because Program may lie in the old one.
  std::vector<ProgramChunk> Copy(
      divideCeil(Program.size(), sizeof(ProgramChunk)));
  if (!Program.empty())
    std::memcpy(Copy.data(), Program.data(), Program.size());
  ProgramStorage = std::move(Copy);
  m_ConstantBufferReplaceShaderPatterns = ProgramStorage.data();
  m_ConstantBufferReplaceShaderPatternsSize = Program.size();
}
