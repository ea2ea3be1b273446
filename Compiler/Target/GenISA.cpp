// GenISA.cpp - The table of GenISA intrinsics, and how their names are spelled.

#include "Compiler/Target/GenISA.h"

#include "common/LLVMCompat/IR.h"

#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace IGC;

namespace {

enum Effects { Pure, Impure };

struct Row {
  GenISA Kind;
  StringLiteral BaseName;
  Effects Purity;
};

} // namespace

static constexpr StringLiteral Prefix = "llvm.genx.GenISA.";

static constexpr Row Intrinsics[] = {
    {GenISA::BFRev, "bfrev", Pure},
    {GenISA::IMulH, "imulH", Pure},
    {GenISA::UMulH, "umulH", Pure},
    {GenISA::FPBinaryOperator, "FPBinaryOperator", Pure},
    {GenISA::Rsq, "rsq", Pure},
    {GenISA::FSat, "fsat", Pure},
    {GenISA::Frc, "frc", Pure},
    {GenISA::RoundNE, "ROUNDNE", Pure},
    {GenISA::RuntimeValue, "RuntimeValue", Pure},
    {GenISA::GlobalRootSignatureValue, "GlobalRootSignatureValue", Pure},
    {GenISA::GlobalBufferPointer, "GlobalBufferPointer", Pure},
    {GenISA::DispatchRayIndex, "DispatchRayIndex", Pure},
    {GenISA::DispatchDimensions, "DispatchDimensions", Pure},
    {GenISA::ResInfoPtr, "resinfoptr", Pure},
    {GenISA::Sample, "sampleptr", Pure},
    {GenISA::Sample, "sampleKillPix", Impure},
    {GenISA::Sample, "lodptr", Pure},
    {GenISA::Gather, "gather4ptr", Pure},
    {GenISA::LdPtr, "ldptr", Impure},
    {GenISA::LdlPtr, "ldlptr", Impure},
    {GenISA::LdRawIndexed, "ldraw.indexed", Impure},
    {GenISA::LdRawVectorIndexed, "ldrawvector.indexed", Impure},
    {GenISA::SpillValue, "SpillValue", Impure},
    {GenISA::FillValue, "FillValue", Impure},
    {GenISA::TraceRayAsyncHL, "TraceRayAsyncHL", Impure},
    {GenISA::CallShaderHL, "CallShaderHL", Impure},
    {GenISA::SyncDispatchRaysSplitPoint, "SyncDispatchRaysSplitPoint", Impure},
};

/// Returns the kind and the base name that \p Name begins with.
static std::pair<GenISA, StringRef> parseName(StringRef Name) {
  if (!Name.consume_front(Prefix))
    return {GenISA::None, ""};
  for (const Row &R : Intrinsics) {
    StringRef Suffix = Name;
    if (Suffix.consume_front(R.BaseName) &&
        (Suffix.empty() || Suffix[0] == '.'))
      return {R.Kind, R.BaseName};
  }
  StringRef BaseName = Name.split('.').first;
  if (StringRef Stem = BaseName; Stem.consume_back("ptr")) {
    if (Stem.consume_front("sample") && Stem != "info")
      return {GenISA::Sample, BaseName};
    if (Stem.consume_front("gather4"))
      return {GenISA::Gather, BaseName};
  }
  return {GenISA::Other, BaseName};
}

GenISA IGC::getGenISA(const Function &F) {
  // Two bit tests rule out most functions, and spare the lookup of the name.
  if (!F.isIntrinsic() || F.getIntrinsicID() != Intrinsic::not_intrinsic)
    return GenISA::None;
  return parseName(F.getName()).first;
}

GenISA IGC::getCalledGenISA(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? getGenISA(*Callee) : GenISA::None;
}

StringRef IGC::getGenISABaseName(const Function &F) {
  return parseName(F.getName()).second;
}

static void printSuffix(Type *T, raw_ostream &OS) {
  if (auto *Pointer = dyn_cast<PointerType>(T)) {
    OS << 'p' << Pointer->getAddressSpace();
    if (Type *Pointee = compat::getPointeeType(Pointer))
      printSuffix(Pointee, OS);
    return;
  }
  if (auto *Struct = dyn_cast<StructType>(T); Struct && !Struct->isLiteral()) {
    OS << Struct->getName();
    return;
  }
  if (T->isIntegerTy())
    OS << 'i' << T->getIntegerBitWidth();
  else if (T->isFloatingPointTy())
    OS << (T->isBFloatTy() ? "bf" : "f") << T->getScalarSizeInBits();
  else if (auto *Vector = dyn_cast<VectorType>(T))
    OS << 'v' << Vector->getElementCount().getKnownMinValue();
  else if (T->isArrayTy())
    OS << 'a' << T->getArrayNumElements();
  else if (T->isStructTy())
    OS << 's' << T->getStructNumElements();
  for (Type *Member : T->subtypes())
    printSuffix(Member, OS);
}

static Function *getOrDeclare(Module &M, StringRef BaseName,
                              FunctionType *Signature,
                              ArrayRef<Type *> Overloads,
                              function_ref<void(Function &)> SetAttributes) {
  std::string Name = (Prefix + BaseName).str();
  raw_string_ostream OS(Name);
  for (Type *T : Overloads)
    printSuffix(T, OS << '.');
  for (; GlobalValue *Taken = M.getNamedValue(OS.str()); OS << ".1")
    if (isa<Function>(Taken) && Taken->getValueType() == Signature)
      return cast<Function>(Taken);
  Function *F = Function::Create(Signature, Function::ExternalLinkage, Name, M);
  SetAttributes(*F);
  return F;
}

Function *IGC::declareGenISA(Module &M, GenISA Kind, FunctionType *Signature,
                             ArrayRef<Type *> Overloads) {
  const Row *Found =
      find_if(Intrinsics, [&](const Row &R) { return R.Kind == Kind; });
  assert(Found != std::end(Intrinsics) && "the kind has no one name");
  return getOrDeclare(M, Found->BaseName, Signature, Overloads,
                      [&](Function &F) {
                        F.setDoesNotThrow();
                        if (Found->Purity == Pure) {
                          F.setDoesNotAccessMemory();
                          F.setWillReturn();
                        }
                      });
}

Function *IGC::redeclareGenISA(Function &Intrinsic, FunctionType *Signature,
                               ArrayRef<Type *> Overloads) {
  return getOrDeclare(*Intrinsic.getParent(), getGenISABaseName(Intrinsic),
                      Signature, Overloads,
                      [&](Function &F) { F.copyAttributesFrom(&Intrinsic); });
}

bool IGC::isSuspendIntrinsic(GenISA Kind) {
  return Kind == GenISA::TraceRayAsyncHL || Kind == GenISA::CallShaderHL ||
         Kind == GenISA::SyncDispatchRaysSplitPoint;
}

bool IGC::isSuspendCall(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call && (Call->hasFnAttr("igc-suspend") ||
                  isSuspendIntrinsic(getCalledGenISA(V)));
}
