// Roots.cpp - Matches loads from constant buffers, and resinfo.

#include "Compiler/DerivedConstants/Roots.h"

#include "Compiler/DerivedConstants/ProgramBuilder.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "Compiler/Target/GenISA.h"
#include "common/ResourceAddrSpace.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

static Root refuse(const char *Obstacle) { return {{}, Obstacle}; }

/// Returns the offset of a null pointer, or of one cast from a constant.
static std::optional<APInt> getLiteralOffset(const Value *Pointer,
                                             const DataLayout &DL) {
  unsigned Bits = DL.getPointerTypeSizeInBits(Pointer->getType());
  if (isa<ConstantPointerNull>(Pointer))
    return APInt(Bits, 0);
  if (Operator::getOpcode(Pointer) == Instruction::IntToPtr)
    if (auto *C = dyn_cast<ConstantInt>(cast<User>(Pointer)->getOperand(0)))
      return C->getValue().zextOrTrunc(Bits);
  return std::nullopt;
}

/// Whether \p Offset is the same positive number as an address, as an index and
/// as an i32.
static bool isInRange(const APInt &Offset, unsigned IndexBits) {
  return Offset.getActiveBits() <
         std::min({Offset.getBitWidth(), IndexBits, 32U});
}

static std::optional<APInt>
applyGEP(const APInt &Offset, const GEPOperator &GEP, const DataLayout &DL) {
  APInt Step(DL.getIndexTypeSizeInBits(GEP.getType()), 0);
  if (!GEP.accumulateConstantOffset(DL, Step))
    return std::nullopt;
  // A narrow index may wrap around without carrying into the rest of the
  // address, so it cannot be trusted to bring one back into range.
  if (Step.getBitWidth() < Offset.getBitWidth() &&
      !isInRange(Offset, Step.getBitWidth()))
    return Offset;
  return Offset + Step.sextOrTrunc(Offset.getBitWidth());
}

std::optional<APInt> RootFinder::findOffset(const Value *Pointer) {
  // An addrspacecast ends the walk: it would change which buffer is meant.
  SmallVector<const Operator *> Chain;
  while (!Offsets.count(Pointer) &&
         isa<GEPOperator, BitCastOperator>(Pointer) &&
         cast<User>(Pointer)->getOperand(0)->getType()->isPointerTy()) {
    Chain.push_back(cast<Operator>(Pointer));
    Pointer = Chain.back()->getOperand(0);
  }
  auto Known = Offsets.find(Pointer);
  std::optional<APInt> Offset =
      Known != Offsets.end() ? Known->second : getLiteralOffset(Pointer, DL);
  for (const Operator *Link : reverse(Chain)) {
    const auto *GEP = dyn_cast<GEPOperator>(Link);
    if (Offset && GEP)
      Offset = applyGEP(*Offset, *GEP, DL);
    Offsets[Link] = Offset;
  }
  return Offset;
}

std::optional<Root> RootFinder::matchLoad(const LoadInst &Load) {
  auto Buffer = ResourceAddrSpace::decode(Load.getPointerAddressSpace());
  if (!Buffer || Buffer->Type != CONSTANT_BUFFER)
    return std::nullopt;
  if (!Load.isSimple())
    return refuse("it is volatile or atomic");
  if (Buffer->IsIndirect)
    return refuse("its buffer is indirect");
  if (Buffer->Id == InlineSlot)
    return refuse("its buffer is the inline one");
  if (Buffer->Id >= NumConstantBuffers)
    return refuse("its buffer is not one of the first 15");
  std::optional<ValueType> Type = getLaneType(Load.getType());
  if (!Type || Type == ValueType::I1)
    return refuse("the evaluator cannot load its type");
  std::optional<APInt> Offset = findOffset(Load.getPointerOperand());
  if (!Offset)
    return refuse("its offset is not a constant");
  if (!isInRange(*Offset, DL.getIndexSizeInBits(Load.getPointerAddressSpace())))
    return refuse("its offset is out of range");

  Root Read;
  BufferAddress Address = {uint8_t(Buffer->Id),
                           uint32_t(Offset->getZExtValue())};
  for (unsigned Lane = 0; Lane < getLaneCount(Load.getType()); ++Lane) {
    Read.Inputs.push_back({Opcode::Load, *Type, {}, Address.pack()});
    Address.Offset += getBytes(*Type);
  }
  return Read;
}

static Root matchResInfo(const CallInst &Call) {
  if (getCheckedGenISA(Call) != GenISA::ResInfoPtr ||
      getLaneType(Call.getType()) != ValueType::I32 ||
      getLaneCount(Call.getType()) != 4 || Call.hasOperandBundles())
    return refuse("it does not have the signature of resinfo");
  auto Resource = ResourceAddrSpace::decode(
      Call.getArgOperand(0)->getType()->getPointerAddressSpace());
  if (!Resource || Resource->IsIndirect ||
      (Resource->Type != RESOURCE && Resource->Type != UAV))
    return refuse("its resource is not a direct texture or UAV");
  auto *Lod = dyn_cast<ConstantInt>(Call.getArgOperand(1));
  if (!Lod)
    return refuse("its LOD is not a constant");

  Root Read;
  for (uint8_t Component = 0; Component < 4; ++Component) {
    ResourceField Field = {Component, uint32_t(Lod->getZExtValue()),
                           uint16_t(Resource->Id), Resource->Type == UAV};
    Read.Inputs.push_back({Opcode::ResInfo, ValueType::I32, {}, Field.pack()});
  }
  return Read;
}

std::optional<Root> RootFinder::match(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return matchLoad(*Load);
  if (isa<CallInst>(I) && getCalledGenISA(I) == GenISA::ResInfoPtr)
    return matchResInfo(cast<CallInst>(I));
  return std::nullopt;
}
