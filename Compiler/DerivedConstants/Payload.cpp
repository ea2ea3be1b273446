// Payload.cpp - Reads and writes the context's fields for derived constants.

#include "Compiler/DerivedConstants/Payload.h"

#include "Compiler/CodeGenPublic.h"
#include "Compiler/DerivedConstants/Runtime/Encoding.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "Compiler/Target/GenISA.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

static constexpr unsigned DwordBytes = 4;
static constexpr unsigned DwordsPerRegister = 8;

static std::shared_ptr<DecodedProgram> makeDecoded(ArrayRef<uint8_t> Bytes,
                                                   const Listing &Program) {
  return std::make_shared<DecodedProgram>(
      DecodedProgram{Bytes.vec(), IndexedProgram(Program)});
}

/// Returns null and an \p Error if the context's program is damaged.
static std::shared_ptr<DecodedProgram>
decodeUnlessKnown(const CodeGenContext &Context,
                  std::shared_ptr<DecodedProgram> Known, std::string &Error) {
  ArrayRef<uint8_t> Bytes(
      static_cast<uint8_t *>(Context.m_ConstantBufferReplaceShaderPatterns),
      Context.m_ConstantBufferReplaceShaderPatternsSize);
  if (Known && Bytes.equals(Known->Bytes))
    return Known;
  std::optional<Listing> Program = decode(Bytes.data(), Bytes.size(), Error);
  return Program ? makeDecoded(Bytes, *Program) : nullptr;
}

std::optional<Payload> Payload::open(CodeGenContext &Context,
                                     const Function &F) {
  const CompOptions &Options = Context.getCompilerOption();
  FlushModes Flush = {Options.FloatDenormMode16 == FLOAT_DENORM_FLUSH_TO_ZERO,
                      Options.FloatDenormMode32 == FLOAT_DENORM_FLUSH_TO_ZERO,
                      Options.FloatDenormMode64 == FLOAT_DENORM_FLUSH_TO_ZERO};
  if (!Context.m_ConstantBufferReplaceShaderPatterns ||
      Context.m_constantPayloadOffsets.DerivedConstantsOffset < 0)
    return Payload(Context, makeDecoded({}, {Flush, {}, {}}));

  std::string Error;
  std::shared_ptr<DecodedProgram> &Decoded = Context.DecodedConstants;
  Decoded = decodeUnlessKnown(Context, Decoded, Error);
  if (Decoded && Decoded->Program.getListing().Flush == Flush)
    return Payload(Context, Decoded);
  Context.EmitError("cannot extend the context's derived constants: " +
                        (Decoded ? "the denormal modes have changed" : Error),
                    &F);
  return std::nullopt;
}

/// Returns one past the last dword that the calls of \p RuntimeValue read.
static uint64_t findEndOfReads(const Function &RuntimeValue) {
  Type *T = RuntimeValue.getReturnType();
  const DataLayout &DL = RuntimeValue.getParent()->getDataLayout();
  uint64_t Bytes = T->isSized() ? DL.getTypeStoreSize(T).getKnownMinValue() : 0;
  uint64_t End = 0;
  for (const User *U : RuntimeValue.users())
    if (const auto *Call = dyn_cast<CallInst>(U); Call && Call->arg_size())
      if (auto *Dword = dyn_cast<ConstantInt>(Call->getArgOperand(0)))
        End = std::max(End, Dword->getLimitedValue(UINT32_MAX) +
                                divideCeil(Bytes, DwordBytes));
  return End;
}

bool Payload::avoidDwordsReadBy(const Module &M) {
  if (getProgram().getResultDwords())
    return false;
  unsigned OldStart = getNextDword();
  for (const Function &F : M) {
    if (getGenISA(F) != GenISA::RuntimeValue)
      continue;
    unsigned End = std::min<uint64_t>(findEndOfReads(F), MaxDerivedDwords);
    if (End > getNextDword())
      Context.m_constantPayloadNextAvailableGRFOffset = End * DwordBytes;
  }
  return getNextDword() != OldStart;
}

unsigned Payload::getNextDword() const {
  return divideCeil(Context.m_constantPayloadNextAvailableGRFOffset,
                    DwordBytes);
}

unsigned Payload::getFirstDword() const {
  if (!getProgram().getResultDwords())
    return getNextDword();
  return Context.m_constantPayloadOffsets.DerivedConstantsOffset / DwordBytes;
}

unsigned Payload::countFreeDwords() const {
  // Results are contiguous, so whatever the driver puts after them ends them.
  unsigned End = getFirstDword() + getProgram().getResultDwords();
  if (getNextDword() > End || End >= MaxDerivedDwords)
    return 0;
  return MaxDerivedDwords - End;
}

void Payload::publish(const ProgramBuilder &Draft) {
  // What follows takes a dword, so it happens only so many times.
  if (!Draft.hasNewResults())
    return;
  unsigned First = getFirstDword();
  Draft.appendTo(Decoded->Program);
  unsigned End = First + getProgram().getResultDwords();
  const Listing &Program = getProgram().getListing();
  Decoded->Bytes = encode(Program);

  Context.DecodedConstants = Decoded;
  Context.setDerivedConstantsProgram(Decoded->Bytes);
  Context.m_ConstantBufferUsageMask = 0;
  for (unsigned Buffer = 0; Buffer < NumConstantBuffers; ++Buffer) {
    unsigned Bytes = Program.countBytesRead(Buffer);
    Context.m_ConstantBufferBytesRead[Buffer] = Bytes;
    Context.m_ConstantBufferUsageMask |= unsigned(Bytes != 0) << Buffer;
  }
  Context.m_ConstantBufferReplaceSize = divideCeil(End, DwordsPerRegister);
  Context.m_constantPayloadOffsets.DerivedConstantsOffset = First * DwordBytes;
  Context.m_constantPayloadNextAvailableGRFOffset = End * DwordBytes;
}
