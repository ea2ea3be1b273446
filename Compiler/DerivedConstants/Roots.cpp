// Roots.cpp - Matches each spelling of a uniform.

#include "Compiler/DerivedConstants/Roots.h"

#include "Compiler/DerivedConstants/ProgramBuilder.h"
#include "Compiler/Target/AddressSpaces.h"
#include "Compiler/Target/ClangBuffers.h"
#include "Compiler/Target/GenISA.h"
#include "common/ResourceAddrSpace.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;
using namespace IGC::derived;

using Spelling = DerivedConstantsOptions::Spelling;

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

RootFinder::RootFinder(const Function &F, const RootScope &Scope)
    : DL(F.getParent()->getDataLayout()), Scope(Scope),
      HasGPUAddressSpaces(target::hasGPUAddressSpaces(*F.getParent())) {}

RootFinder::Place RootFinder::findPlace(const Value *Pointer) {
  // An addrspacecast ends the walk: it would change which buffer is meant.
  SmallVector<const Operator *> Chain;
  while (!Places.count(Pointer) && isa<GEPOperator, BitCastOperator>(Pointer) &&
         cast<User>(Pointer)->getOperand(0)->getType()->isPointerTy()) {
    Chain.push_back(cast<Operator>(Pointer));
    Pointer = Chain.back()->getOperand(0);
  }
  Place At;
  if (auto Known = Places.find(Pointer); Known != Places.end())
    At = Known->second;
  else if (isa<GlobalVariable, Argument>(Pointer))
    At = {Pointer, APInt(DL.getPointerTypeSizeInBits(Pointer->getType()), 0)};
  else
    At.Offset = getLiteralOffset(Pointer, DL);
  for (const Operator *Link : reverse(Chain)) {
    const auto *GEP = dyn_cast<GEPOperator>(Link);
    if (At.Offset && GEP)
      At.Offset = applyGEP(*At.Offset, *GEP, DL);
    Places[Link] = At;
  }
  return At;
}

Root RootFinder::read(const UniformBlock &Block, uint64_t Offset,
                      Type *T) const {
  std::optional<ValueType> Type = getLaneType(T);
  if (!Type || Type == ValueType::I1)
    return refuse("the evaluator cannot load its type");
  if (!isUInt<31>(Offset))
    return refuse("its offset is out of range");
  std::optional<BufferAddress> Address = BufferAddress::make(Block, Offset);
  if (!Address)
    return refuse(Block.Kind == UniformBlock::ConstantBuffer
                      ? "its buffer is not one of the first 15"
                      : "a program cannot name its block");
  if (Scope.Driver.MayRead &&
      (!Scope.Driver.MayRead(Block) ||
       (Block.BaseDword &&
        !Scope.Driver.MayRead({UniformBlock::PushConstants}))))
    return refuse("the driver does not let a program read it");

  Root Read;
  for (unsigned Lane = 0; Lane < getLaneCount(T); ++Lane) {
    Read.Inputs.push_back({Opcode::Load, *Type, {}, Address->pack()});
    Address->Offset += getBytes(*Type);
  }
  return Read;
}

/// The base of the pointer of \p Load is at \p Start.
Root RootFinder::read(const UniformAddress &Start, const LoadInst &Load) {
  if (!Load.isSimple())
    return refuse("it is volatile or atomic");
  std::optional<APInt> Offset = findPlace(Load.getPointerOperand()).Offset;
  if (!Offset)
    return refuse("its offset is not a constant");
  if (!isInRange(*Offset, DL.getIndexSizeInBits(Load.getPointerAddressSpace())))
    return refuse("its offset is out of range");
  return read(Start.Block, Start.Offset + Offset->getZExtValue(),
              Load.getType());
}

std::optional<Root> RootFinder::matchLoad(const LoadInst &Load) {
  const Value *Base = findPlace(Load.getPointerOperand()).Base;
  auto Buffer = ResourceAddrSpace::decode(Load.getPointerAddressSpace());
  if (HasGPUAddressSpaces && Buffer && Buffer->Type == CONSTANT_BUFFER) {
    if (!has(Spelling::Buffers))
      return refuse("the uniforms do not include 'buffers'");
    if (Buffer->IsIndirect)
      return refuse("its buffer is indirect");
    if (Buffer->Id == Scope.InlineSlot)
      return refuse("its buffer is the inline one");
    if (Base)
      return refuse("its offset is not a constant");
    return read({{UniformBlock::ConstantBuffer, Buffer->Id}}, Load);
  }

  if (const auto *Parameter = dyn_cast_or_null<Argument>(Base)) {
    if (!Scope.TakesArguments ||
        !(Parameter->hasByValAttr() || Parameter->hasByRefAttr()))
      return std::nullopt;
    if (!Parameter->onlyReadsMemory() || !Parameter->hasNoCaptureAttr())
      return refuse("the kernel may write to its argument");
    return read({{UniformBlock::Argument, Parameter->getArgNo()}}, Load);
  }

  const auto *Global = dyn_cast_or_null<GlobalVariable>(Base);
  if (!Global || Global->hasInitializer())
    return std::nullopt;
  if (!has(Spelling::HLSL))
    return Global->getAddressSpace() == ADDRESS_SPACE_CONSTANT ||
                   Global->isUsedByMetadata()
               ? std::optional(refuse("the uniforms do not include 'hlsl'"))
               : std::nullopt;
  if (!Members.count(Global)) {
    auto Found = target::findBufferMembers(
        *Global->getParent(), const_cast<GlobalVariable *>(Global));
    Members.insert(Found.begin(), Found.end());
  }
  auto Member = Members.find(Global);
  if (Member == Members.end())
    return refuse("no cbuffer in !hlsl.cbs lists its variable");
  if (!Member->second)
    return refuse("its cbuffer has no known layout and register in space 0");
  return read(*Member->second, Load);
}

/// Returns the first dword that \p V reads, if it is a RuntimeValue that reads
/// only what the driver pushes.
std::optional<unsigned> RootFinder::findPushedDword(const Value &V) const {
  const auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || getCalledGenISA(V) != GenISA::RuntimeValue ||
      Call->arg_size() != 1 || Call->hasOperandBundles() ||
      !V.getType()->isSized())
    return std::nullopt;
  const auto *Index = dyn_cast<ConstantInt>(Call->getArgOperand(0));
  if (!Index || Index->getValue().getActiveBits() > 24)
    return std::nullopt;
  unsigned Dword = Index->getZExtValue();
  if (Dword < Scope.EndOfResults &&
      Dword + IGC::getDwords(V, DL) > Scope.FirstResult)
    return std::nullopt;
  return Dword;
}

std::optional<Root> RootFinder::matchPushConstant(const CallInst &Call) const {
  if (!has(Spelling::PushConstants))
    return refuse("the uniforms do not include 'push-constants'");
  std::optional<unsigned> Dword = findPushedDword(Call);
  if (!Dword)
    return refuse("it does not read a fixed dword that the driver pushes");
  return read({UniformBlock::PushConstants}, 4 * uint64_t(*Dword),
              Call.getType());
}

std::optional<Root> RootFinder::matchBindless(const CallInst &Call) const {
  const Value *Handle = Call.getArgOperand(0);
  auto Buffer =
      ResourceAddrSpace::decode(Handle->getType()->getPointerAddressSpace());
  if (!Buffer || Buffer->Type != BINDLESS_CONSTANT_BUFFER)
    return std::nullopt;
  if (!has(Spelling::Bindless))
    return refuse("the uniforms do not include 'bindless'");
  if (!PatternMatch::match(Call.getArgOperand(3), m_Zero()) ||
      Call.hasOperandBundles())
    return refuse("it is volatile or atomic");
  const auto *Offset = dyn_cast<ConstantInt>(Call.getArgOperand(1));
  if (!Offset)
    return refuse("its offset is not a constant");

  while (const auto *Cast = dyn_cast<BitCastOperator>(Handle))
    Handle = Cast->getOperand(0);
  UniformBlock Block = {UniformBlock::Bindless};
  if (std::optional<APInt> Literal = getLiteralOffset(Handle, DL)) {
    Block.Id = Literal->getLimitedValue(UINT32_MAX);
    return read(Block, Offset->getZExtValue(), Call.getType());
  }
  // A descriptor table: a pushed handle, and a distance from it.
  const Value *Table = nullptr;
  const APInt *Distance = nullptr;
  if (PatternMatch::match(Handle,
                          m_IntToPtr(m_Add(m_Value(Table), m_APInt(Distance)))))
    Block.Id = Distance->getLimitedValue(UINT32_MAX);
  else if (!PatternMatch::match(Handle, m_IntToPtr(m_Value(Table))))
    Table = Handle;
  std::optional<unsigned> Dword = findPushedDword(*Table);
  if (!Dword || *Dword >= MaxDerivedDwords ||
      DL.getTypeSizeInBits(Table->getType()) != 32)
    return refuse("its handle is neither a constant nor pushed");
  Block.BaseDword = *Dword;
  return read(Block, Offset->getZExtValue(), Call.getType());
}

Root RootFinder::matchResInfo(const CallInst &Call) const {
  if (!has(Spelling::Buffers))
    return refuse("the uniforms do not include 'buffers'");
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

  ResourceField Field = {0, uint32_t(Lod->getZExtValue()),
                         uint16_t(Resource->Id), Resource->Type == UAV};
  if (Scope.Driver.MayRead && !Scope.Driver.MayRead(Field.getBlock()))
    return refuse("the driver does not let a program read it");
  Root Read;
  for (; Field.Component < 4; ++Field.Component)
    Read.Inputs.push_back({Opcode::ResInfo, ValueType::I32, {}, Field.pack()});
  return Read;
}

std::optional<Root> RootFinder::matchGenISA(const CallInst &Call) const {
  GenISA Kind = getCalledGenISA(Call);
  if (Kind == GenISA::RuntimeValue)
    return matchPushConstant(Call);
  if (!HasGPUAddressSpaces)
    return std::nullopt;
  if (Kind == GenISA::ResInfoPtr)
    return matchResInfo(Call);
  if (Kind == GenISA::LoadRaw && getCheckedGenISA(Call) == Kind)
    return matchBindless(Call);
  return std::nullopt;
}

std::optional<Root> RootFinder::match(const Value &V) {
  if (Scope.Driver.Locate)
    if (std::optional<UniformAddress> At = Scope.Driver.Locate(V))
      return isa<PHINode, InvokeInst, CallBrInst>(V)
                 ? refuse("it is part of the control flow")
                 : read(At->Block, At->Offset, V.getType());
  if (const auto *Load = dyn_cast<LoadInst>(&V))
    return matchLoad(*Load);
  if (const auto *Call = dyn_cast<CallInst>(&V))
    return matchGenISA(*Call);
  const auto *Parameter = dyn_cast<Argument>(&V);
  if (Parameter && Scope.TakesArguments && !V.use_empty() &&
      getLaneType(V.getType()))
    return read({UniformBlock::Argument, Parameter->getArgNo()}, 0,
                V.getType());
  return std::nullopt;
}
