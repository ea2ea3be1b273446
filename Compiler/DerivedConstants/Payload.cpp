// Payload.cpp - Reads and writes the context's fields for derived constants.

#include "Compiler/DerivedConstants/Payload.h"

#include "Compiler/CodeGenContext.h"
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

static ArrayRef<uint8_t> getProgramBytes(const CodeGenContext &Context) {
  return {static_cast<uint8_t *>(Context.m_ConstantBufferReplaceShaderPatterns),
          Context.m_ConstantBufferReplaceShaderPatternsSize};
}

/// Returns null and an \p Error if the context's program is damaged.
static std::shared_ptr<DecodedProgram>
decodeUnlessKnown(const CodeGenContext &Context,
                  std::shared_ptr<DecodedProgram> Known, std::string &Error) {
  ArrayRef<uint8_t> Bytes = getProgramBytes(Context);
  if (Known && Bytes.equals(Known->Bytes))
    return Known;
  std::optional<Listing> Program = decode(Bytes.data(), Bytes.size(), Error);
  return Program ? makeDecoded(Bytes, *Program) : nullptr;
}

static bool hasProgram(const CodeGenContext &Context) {
  return Context.m_ConstantBufferReplaceShaderPatterns &&
         Context.m_constantPayloadOffsets.DerivedConstantsOffset >= 0;
}

std::pair<unsigned, unsigned>
Payload::getResults(const CodeGenContext &Context) {
  if (!hasProgram(Context))
    return {0, 0};
  unsigned First =
      Context.m_constantPayloadOffsets.DerivedConstantsOffset / DwordBytes;
  // Rather than decode a program of the driver's own, assume the most.
  const DecodedProgram *Known = Context.DecodedConstants.get();
  if (!Known || !getProgramBytes(Context).equals(Known->Bytes))
    return {First, First + MaxDerivedDwords};
  return {First, First + Known->Program.getResultDwords()};
}

bool Payload::open() {
  FlushModes Flush = getFlushModes(Context.getCompilerOption());
  if (!hasProgram(Context)) {
    Decoded = makeDecoded({}, {Flush, {}, {}});
    return true;
  }
  std::string Error;
  Decoded = Context.DecodedConstants =
      decodeUnlessKnown(Context, Context.DecodedConstants, Error);
  if (Decoded && Decoded->Program.getListing().Flush == Flush)
    return true;
  Context.EmitError("cannot extend the context's derived constants: " +
                        (Decoded ? "the denormal modes have changed" : Error),
                    &F);
  return false;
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

bool Payload::recount() {
  if (getProgram().getResultDwords())
    return false;
  unsigned OldStart = getNextDword();
  for (const Function &Each : *F.getParent()) {
    if (getGenISA(Each) != GenISA::RuntimeValue)
      continue;
    unsigned End = std::min<uint64_t>(findEndOfReads(Each), MaxDerivedDwords);
    if (End > getNextDword())
      Context.m_constantPayloadNextAvailableGRFOffset = End * DwordBytes;
  }
  return getNextDword() != OldStart;
}

unsigned Payload::getNextDword() const {
  return divideCeil(Context.m_constantPayloadNextAvailableGRFOffset,
                    DwordBytes);
}

std::optional<unsigned> Payload::getFirstDword() const {
  if (!getProgram().getResultDwords())
    return getNextDword();
  return Context.m_constantPayloadOffsets.DerivedConstantsOffset / DwordBytes;
}

unsigned Payload::countFreeDwords() const {
  // Results are contiguous, so whatever the driver puts after them ends them.
  unsigned End = *getFirstDword() + getProgram().getResultDwords();
  unsigned Size = std::min(Context.getDerivedConstantsOptions().PayloadDwords,
                           MaxDerivedDwords);
  return getNextDword() > End || End >= Size ? 0 : Size - End;
}

Value *Payload::read(IRBuilderBase &B, Type *T, unsigned Dword) {
  if (const auto &Read = Context.getDerivedConstantsOptions().ReadResult)
    return Read(B, T, Dword);
  Function *RuntimeValue =
      declareGenISA(*B.GetInsertBlock()->getModule(), GenISA::RuntimeValue,
                    FunctionType::get(T, B.getInt32Ty(), false), T);
  return B.CreateCall(RuntimeValue, B.getInt32(Dword));
}

void Payload::publish(const ProgramBuilder &Draft) {
  // What follows takes a dword, so it happens only so many times.
  if (!Draft.hasNewResults())
    return;
  unsigned First = *getFirstDword();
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
