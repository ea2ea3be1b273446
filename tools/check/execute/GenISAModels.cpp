// GenISAModels.cpp - The GenISA intrinsics that are computed exactly.

#include "common/ResourceAddrSpace.h"
#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/IR/Intrinsics.h"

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

static Lanes addWithCarry(unsigned Opcode, const Lane &A, const Lane &B) {
  return {computeInteger(Opcode, A, B),
          resize(computeOverflow(Opcode, false, A, B), A.width())};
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

/// Whether \p Call takes \p Count operands of its own type first.
static bool takesOwnType(const CallInst &Call, unsigned Count) {
  for (unsigned I = 0; I < Count; ++I)
    if (I >= Call.arg_size() ||
        Call.getArgOperand(I)->getType() != Call.getType())
      return false;
  return true;
}

/// The accesses that take a buffer, and then an offset or a whole address.
std::optional<Lanes> Interpreter::accessRaw(const CallInst &Call,
                                            StringRef Name, Operands Ops) {
  Type *T = Call.getType(), *Buffer = Call.getOperand(0)->getType();
  const Lane &Base = Ops[0]->front();
  Lane Address = resize(Ops[1]->front(), Base.width());
  bool IsAtomic = Name.contains("atomicraw");
  if (!IsAtomic || isResource(Buffer->getPointerAddressSpace()))
    Address = computeInteger(Instruction::Add, Base, Address);
  else if (!Name.contains("A64") &&
           Buffer->getPointerAddressSpace() != ADDRESS_SPACE_LOCAL)
    return std::nullopt;
  Pointer At(Address, Buffer);

  if (Name.consume_front("ldraw") && !T->isVoidTy())
    return load(At, T, 1, {AtomicOrdering::NotAtomic});
  if (Name.consume_front("storeraw") && Ops.size() >= 3 && T->isVoidTy()) {
    bool IsVolatile = Ops.size() == 5 && !Ops[4]->front().Bits.isZero();
    store(At, Call.getOperand(2)->getType(), *Ops[2], 1,
          {AtomicOrdering::NotAtomic, SyncScope::System, IsVolatile});
    return Lanes();
  }
  if (!IsAtomic || Ops.size() != 4 || !T->isIntegerTy() ||
      Call.getOperand(2)->getType() != T)
    return std::nullopt;
  uint64_t Size = DL.getTypeStoreSize(T);
  if (Name.consume_front("icmpxchg") && Call.getOperand(3)->getType() == T) {
    Lanes Both = exchange(At, T, Ops[2]->front(), *Ops[3], Size, {},
                          AtomicOrdering::Monotonic);
    return isStopped() ? Both : Lanes{Both[0]};
  }
  // By IGC's AtomicOp. Codes 2 and 3 add and subtract one.
  static constexpr StringLiteral Operations[] = {
      "add", "sub", "add", "sub", "",    "",     "xchg", "",
      "and", "or",  "xor", "min", "max", "umax", "umin"};
  uint64_t Code = Ops[3]->front().Bits.getLimitedValue();
  if (!Name.consume_front("int") || Code >= std::size(Operations) ||
      Operations[Code].empty())
    return std::nullopt;
  Lanes One = {Lane::of(T->getIntegerBitWidth(), 1)};
  return update(At, T, Operations[Code], Code == 2 || Code == 3 ? One : *Ops[2],
                Size, {});
}

/// Returns nothing for an intrinsic that has no exact model, or has been
/// declared with a signature that the model does not fit.
std::optional<Lanes> Interpreter::callGenISA(const CallInst &Call,
                                             const Callee &Target,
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

  switch (GenISA Kind = Target.Kind) {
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
  case GenISA::Arithmetic:
    if ((Target.Name == "uaddc" || Target.Name == "usubb") && Ops.size() == 2 &&
        T->isIntOrIntVectorTy() && countLanes(T) == 2 &&
        Call.getOperand(0)->getType() == T->getScalarType() &&
        Call.getOperand(1)->getType() == T->getScalarType())
      return addWithCarry(Target.Name == "uaddc" ? Instruction::Add
                                                 : Instruction::Sub,
                          Ops[0]->front(), Ops[1]->front());
    return computeArithmetic(Call, Target.Name, Ops, Env.Floats);
  case GenISA::IEEEMath:
    if (Target.Name == "IEEE.Sqrt" && Ops.size() == 1)
      return CallFloat("sqrt");
    if (Target.Name == "IEEE.Divide" && Ops.size() == 2 &&
        T->isFloatingPointTy() && takesOwnType(Call, 2))
      return Lanes{Unit.divideExactly(Ops[0]->front(), Ops[1]->front())};
    break;
  case GenISA::LoadRaw:
  case GenISA::Store:
  case GenISA::Update:
  case GenISA::UpdateA64:
  case GenISA::Swap:
  case GenISA::SwapA64:
  case GenISA::Atomic:
    if (Ops.size() >= 2 && IsPointer(0) && Ops[1]->size() == 1)
      return accessRaw(Call, Target.Name, Ops);
    break;
  case GenISA::SpillValue:
    if (Ops.size() != 2)
      break;
    frame().SpillSlots[Ops[1]->front().Bits.getLimitedValue()] = {
        Call.getArgOperand(0)->getType(), *Ops[0]};
    return Lanes();
  case GenISA::FillValue: {
    if (Ops.size() != 1)
      break;
    auto &[Spilled, Value] =
        frame().SpillSlots[Ops[0]->front().Bits.getLimitedValue()];
    return Spilled == T ? Value : makeUnknown(T, DL, Taint::Undef);
  }
  default:
    break;
  }
  return std::nullopt;
}

} // namespace IGC::check
