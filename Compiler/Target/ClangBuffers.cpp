// ClangBuffers.cpp - Reads !hlsl.cbs.
//
// Each entry lists a buffer's handle, and then a global for each member. The
// handle's type has a struct of the members and the padding between them.

#include "Compiler/Target/ClangBuffers.h"

#include "common/IR/Values.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace IGC;

/// Reads the one store of `handlefrombinding(space, register, ...)`.
static std::optional<uint32_t> findRegister(const GlobalVariable &Handle) {
  SmallVector<const Value *, 1> Values;
  for (const User *U : Handle.users())
    if (const auto *Store = dyn_cast<StoreInst>(U))
      Values.push_back(Store->getValueOperand());
  if (Values.size() != 1)
    return std::nullopt;
  const Value *Stored = Values[0];
  if (!isOneOf(getIntrinsicName(*Stored),
               "dx.resource.handlefrombinding spv.resource.handlefrombinding"))
    return std::nullopt;
  const auto *Space = dyn_cast<ConstantInt>(cast<User>(Stored)->getOperand(0));
  const auto *Slot = dyn_cast<ConstantInt>(cast<User>(Stored)->getOperand(1));
  if (!Space || !Space->isZero() || !Slot)
    return std::nullopt;
  return Slot->getZExtValue();
}

static SmallVector<uint64_t> findOffsets(const GlobalVariable &Handle) {
  Type *T = Handle.getValueType();
  auto *Layout =
      isOneOf(compat::getTargetTypeName(T), "dx.CBuffer spirv.VulkanBuffer") &&
              T->getNumContainedTypes()
          ? dyn_cast<StructType>(T->getContainedType(0))
          : nullptr;
  if (!Layout || !Layout->isSized())
    return {};
  SmallVector<uint64_t> Offsets;
  const DataLayout &DL = Handle.getParent()->getDataLayout();
  for (unsigned Field = 0; Field < Layout->getNumElements(); ++Field)
    if (!isOneOf(compat::getTargetTypeName(Layout->getElementType(Field)),
                 "dx.Padding spirv.Padding"))
      Offsets.push_back(DL.getStructLayout(Layout)->getElementOffset(Field));
  return Offsets;
}

DenseMap<const Value *, std::optional<UniformAddress>>
target::findBufferMembers(const Module &M, Value *Wanted) {
  DenseMap<const Value *, std::optional<UniformAddress>> Members;
  const NamedMDNode *List = M.getNamedMetadata("hlsl.cbs");
  if (!List)
    return Members;
  const Metadata *Handle =
      Wanted ? ValueAsMetadata::getIfExists(Wanted) : nullptr;
  if (Wanted && !Handle)
    return Members;
  for (const MDNode *Entry : List->operands()) {
    if (Wanted && none_of(Entry->operands(), [&](const MDOperand &Operand) {
          return Operand.get() == Handle;
        }))
      continue;
    // What the optimizer has erased is null.
    SmallVector<const GlobalVariable *> Globals;
    for (const MDOperand &Operand : Entry->operands())
      Globals.push_back(mdconst::dyn_extract_or_null<GlobalVariable>(Operand));
    std::optional<uint32_t> Register;
    SmallVector<uint64_t> Offsets;
    if (!Globals.empty() && Globals[0]) {
      Register = findRegister(*Globals[0]);
      Offsets = findOffsets(*Globals[0]);
    }
    bool IsKnown = Register && Offsets.size() + 1 == Globals.size() &&
                   all_of(Offsets, isUInt<31>);
    for (size_t I = 1; I < Globals.size(); ++I)
      if (Globals[I] && IsKnown)
        Members[Globals[I]] = {{UniformBlock::ConstantBuffer, *Register},
                               uint32_t(Offsets[I - 1])};
      else if (Globals[I])
        Members[Globals[I]] = std::nullopt;
  }
  return Members;
}
