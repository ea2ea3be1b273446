// Externals.cpp - Models of GenISA intrinsics and other declared functions.

#include "Compiler/Target/GenISA.h"
#include "Compiler/Target/Operations.h"
#include "common/ResourceAddrSpace.h"
#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/xxhash.h"

#include <cmath>

using namespace llvm;

namespace IGC::check {

void getResourceInfo(unsigned Result[4], unsigned Id, unsigned Lod,
                     bool IsUAV) {
  Random Source(mix(mix(Id, Lod), IsUAV));
  for (unsigned I = 0; I < 4; ++I)
    Result[I] = Source.between(1, 4096);
}

static Lanes queryResource(unsigned AddrSpace, const Lane &Lod) {
  if (!Lod.isKnown())
    return Lanes(4, Lane::unknown(32, Lod.Kind));
  ResourceAddrSpace Resource = *ResourceAddrSpace::decode(AddrSpace);
  unsigned Info[4];
  getResourceInfo(Info, Resource.Id, Lod.Bits.getZExtValue(),
                  Resource.Type == UAV);
  Lanes Result;
  for (unsigned Size : Info)
    Result.push_back(Lane::of(32, Size));
  return Result;
}

static Lane multiplyHigh(bool IsSigned, const Lane &A, const Lane &B) {
  unsigned Width = A.width();
  Lane Product =
      computeInteger(Instruction::Mul, resize(A, 2 * Width, IsSigned),
                     resize(B, 2 * Width, IsSigned));
  return regroup(Product, Width)[1];
}

static std::optional<unsigned> decodeFloatOperator(const Lane &Code) {
  switch (Code.Bits.getLimitedValue()) {
  case 1:
    return Instruction::FAdd;
  case 2:
    return Instruction::FSub;
  case 4:
    return Instruction::FMul;
  case 8:
    return Instruction::FDiv;
  default:
    return std::nullopt;
  }
}

Lanes Interpreter::readPayload(Type *T, const Lane &Index) {
  constexpr unsigned SeededDwords = 256;
  if (Payload.empty()) {
    Random Source(In.Seed);
    for (unsigned I = 0; I < SeededDwords; ++I)
      Payload.push_back(Source.integer(32, In.Sort).getZExtValue());
    if (Env.FillPayload) {
      ConstantBuffers Buffers;
      for (unsigned Id = 0; Id < NumConstantBuffers; ++Id)
        Buffers[Id] = getResourceContents(
            ResourceAddrSpace{CONSTANT_BUFFER, Id, false}.encode());
      Env.FillPayload(Buffers, Payload);
    }
  }
  if (!requireKnown(Index, "the index of a RuntimeValue"))
    return {};
  Storage Pushed;
  Pushed.assign(
      {reinterpret_cast<const uint8_t *>(Payload.data()), Payload.size() * 4});
  uint64_t Offset = Index.Bits.getLimitedValue(UINT32_MAX) * 4;
  if (Offset + DL.getTypeStoreSize(T) > Pushed.Bytes.size())
    return stop(Ending::Undefined, "a RuntimeValue is past the payload");
  return Pushed.load(Offset, T, DL);
}

/// Whether \p Call takes \p Count operands of its own type first.
static bool takesOwnType(const CallInst &Call, unsigned Count) {
  for (unsigned I = 0; I < Count; ++I)
    if (I >= Call.arg_size() ||
        Call.getArgOperand(I)->getType() != Call.getType())
      return false;
  return true;
}

/// Returns nothing for an intrinsic that has no exact model, or has been
/// declared with a signature that the model does not fit.
std::optional<Lanes> Interpreter::callGenISA(const CallInst &Call,
                                             const Function &Callee,
                                             Operands Ops) {
  Type *T = Call.getType();
  FloatUnit Unit(T->getScalarType(), Env.Floats);
  auto CallFloat = [&](StringRef Name) -> std::optional<Lanes> {
    if (!T->isFPOrFPVectorTy() || !takesOwnType(Call, 1))
      return std::nullopt;
    return mapLanes(T, Ops[0],
                    [&](ArrayRef<Lane> X) { return *Unit.call(Name, X); });
  };
  auto IsPointer = [&](unsigned I) {
    return Call.getArgOperand(I)->getType()->isPointerTy();
  };

  switch (GenISA Kind = getGenISA(Callee)) {
  case GenISA::Rsq:
    return CallFloat("rsq");
  case GenISA::FSat:
    return CallFloat("fsat");
  case GenISA::Frc:
    return CallFloat("frc");
  case GenISA::RoundNE:
    return CallFloat("roundeven");
  case GenISA::BFRev:
    if (!takesOwnType(Call, 1))
      break;
    return mapLanes(T, Ops[0], [](ArrayRef<Lane> X) {
      return *computeIntegerIntrinsic(Intrinsic::bitreverse, X);
    });
  case GenISA::IMulH:
  case GenISA::UMulH:
    if (!takesOwnType(Call, 2))
      break;
    return mapLanes(T, Ops.take_front(2), [&](ArrayRef<Lane> X) {
      return multiplyHigh(Kind == GenISA::IMulH, X[0], X[1]);
    });
  case GenISA::FPBinaryOperator:
    if (Ops.size() != 3 || !T->isFPOrFPVectorTy() || !takesOwnType(Call, 2))
      break;
    if (std::optional<unsigned> Opcode = decodeFloatOperator(Ops[2]->front()))
      return mapLanes(T, Ops.take_front(2), [&](ArrayRef<Lane> X) {
        return Unit.compute(*Opcode, X[0], X[1]);
      });
    break;
  case GenISA::RuntimeValue:
    if (Ops.size() != 1 || T->isVoidTy() || T->isPointerTy())
      break;
    return readPayload(T, Ops[0]->front());
  case GenISA::ResInfoPtr:
    if (Ops.size() != 2 || !IsPointer(0) || countLanes(T) != 4 ||
        !T->isIntOrIntVectorTy(32))
      break;
    if (unsigned Space =
            Call.getOperand(0)->getType()->getPointerAddressSpace();
        isResource(Space))
      return queryResource(Space, Ops[1]->front());
    break;
  case GenISA::LoadRaw: {
    if (Ops.size() < 2 || !IsPointer(0) || T->isVoidTy())
      break;
    const Lane &Base = Ops[0]->front();
    Lane Address = computeInteger(Instruction::Add, Base,
                                  resize(Ops[1]->front(), Base.width()));
    Location At = locate(Address, Call.getOperand(0)->getType(),
                         DL.getTypeStoreSize(T), 1, Read);
    return At ? At.Owner->load(At.Offset, T, DL) : Lanes();
  }
  case GenISA::SpillValue:
    if (Ops.size() != 2)
      break;
    Frames.back().SpillSlots[Ops[1]->front().Bits.getLimitedValue()] = {
        Call.getArgOperand(0)->getType(), *Ops[0]};
    return Lanes();
  case GenISA::FillValue: {
    if (Ops.size() != 1)
      break;
    auto &[Spilled, Value] =
        Frames.back().SpillSlots[Ops[0]->front().Bits.getLimitedValue()];
    return Spilled == T ? Value : makeUnknown(T, DL, Taint::Undef);
  }
  default:
    break;
  }
  return std::nullopt;
}

Lanes Interpreter::standIn(const CallInst &Call, const TracedCall &Traced,
                           uint64_t Salt) {
  Type *T = Call.getType();
  uint64_t Hash = mix(mix(In.Seed, Salt), xxHash64(Traced.Callee));
  // The trace may leave out the first operands.
  const Use *Operand = Call.arg_end() - Traced.Arguments.size();
  for (auto [Argument, ArgumentType] : zip(Traced.Arguments, Traced.Types)) {
    bool IsLiteral = isa<Constant>(*Operand++);
    for (auto [Given, Scalar] : zip(Argument, getLaneTypes(ArgumentType))) {
      // Callers leave the operands that an intrinsic ignores undefined.
      bool IsIgnored =
          Given.Kind >= Taint::Undef && (IsLiteral || !isNumber(Scalar));
      // A mark keeps the place of an operand whose bits do not count.
      if (IsIgnored && !Env.ZeroesUndefOperands) {
        Hash = mix(Hash, xxHash64("undef"));
        continue;
      }
      if (Scalar->isFloatingPointTy() && isNaN(Given, Scalar)) {
        Hash = mix(Hash, xxHash64("nan"));
        continue;
      }
      Lane L = IsIgnored ? Lane::of(Given.width(), 0) : Given;
      if (!L.isKnown())
        return makeUnknown(T, DL, L.Kind);
      for (unsigned Word = 0; Word < L.Bits.getNumWords(); ++Word)
        Hash = mix(Hash, L.Bits.getRawData()[Word]);
    }
  }
  Random Source(Hash);
  Lanes Result;
  for (Type *Scalar : getLaneTypes(T))
    Result.push_back(isNumber(Scalar) ? Source.scalar(Scalar, In.Sort)
                                      : Lane::of(getLaneWidth(Scalar, DL),
                                                 Source.below(4) * 64));
  return Result;
}

Lanes Interpreter::callDeclaration(const CallInst &Call, const Function &Callee,
                                   Operands Ops) {
  auto Custom = Env.Models.find(Callee.getName().str());
  bool HasCustom = Custom != Env.Models.end();
  if (!HasCustom)
    if (std::optional<Lanes> Result = callGenISA(Call, Callee, Ops))
      return *Result;

  GenISA Kind = getGenISA(Callee);
  bool Suspends = target::isSuspendCall(Call);
  if (!HasCustom && !Env.StandsInForAll && !Suspends && Kind == GenISA::None &&
      !Call.doesNotAccessMemory())
    return stop(Ending::Unsupported, "@" + Callee.getName() + " has no model");

  TracedCall Traced = describe(Call, Callee, Ops);
  // An intrinsic that is known not to write is pure, whatever it declares.
  bool IsPure = !Suspends && (Call.onlyReadsMemory() ||
                              !(getInfo(Kind).Traits & target::Writes));
  uint64_t Salt = IsPure ? 0 : ++NumTracedCalls;
  if (!IsPure)
    traceCall(Traced, Call, Ops);
  if (!HasCustom)
    return standIn(Call, Traced, Salt);

  std::vector<Lanes> Arguments;
  for (const Lanes *Operand : Ops)
    Arguments.push_back(*Operand);
  Lanes Result = Custom->second(Arguments, Outcome.State);
  auto HasSameWidth = [](const Lane &A, const Lane &B) {
    return A.width() == B.width();
  };
  Lanes Shape = makeUnknown(Call.getType(), DL, Taint::Undef);
  if (!std::equal(Result.begin(), Result.end(), Shape.begin(), Shape.end(),
                  HasSameWidth))
    return stop(Ending::Unsupported,
                "the model of @" + Callee.getName() + " returns another type");
  return Result;
}

} // namespace IGC::check
