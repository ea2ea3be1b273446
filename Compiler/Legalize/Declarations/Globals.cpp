// Globals.cpp - Takes irregular types out of global variables.
//
// Every byte keeps its address and its value, so the accesses need no change.

#include "Compiler/Legalize/Declarations/Declarations.h"

#include "common/IR/Limits.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;

/// Returns the bits of a scalar or a vector, unless it holds an address.
static std::optional<APInt> getBits(Constant *C) {
  unsigned LaneBits = C->getType()->getScalarSizeInBits();
  unsigned Count = getLaneCount(C->getType());
  APInt Bits(alignTo(LaneBits * Count, 8), 0);
  for (unsigned Index = 0; Index != Count; ++Index) {
    Constant *Lane =
        C->getType()->isVectorTy() ? C->getAggregateElement(Index) : C;
    if (auto *Integer = dyn_cast_or_null<ConstantInt>(Lane))
      Bits.insertBits(Integer->getValue(), Index * LaneBits);
    else if (auto *Float = dyn_cast_or_null<ConstantFP>(Lane))
      Bits.insertBits(Float->getValueAPF().bitcastToAPInt(), Index * LaneBits);
    else if (!isa_and_nonnull<UndefValue>(Lane))
      return std::nullopt;
  }
  return Bits;
}

/// Writes \p C to \p Bytes, which start as zeros. LLVM's own reader of
/// constants gives up on a width that is not whole bytes.
static bool write(Constant *C, MutableArrayRef<uint8_t> Bytes,
                  const DataLayout &Layout, unsigned Depth = 0) {
  Type *T = C->getType();
  if (C->isNullValue() || isa<UndefValue>(C))
    return true;
  if (!T->isAggregateType()) {
    std::optional<APInt> Bits =
        T->isPtrOrPtrVectorTy() ? std::nullopt : getBits(C);
    for (unsigned At = 0; Bits && At != Bits->getBitWidth(); At += 8)
      Bytes[At / 8] = Bits->extractBitsAsZExtValue(8, At);
    return Bits.has_value();
  }
  auto *Struct = dyn_cast<StructType>(T);
  for (unsigned Index = 0; Constant *Member = C->getAggregateElement(Index);
       ++Index) {
    uint64_t Offset =
        Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
               : Index * Layout.getTypeAllocSize(Member->getType());
    if (Depth == MaxTypeDepth ||
        !write(Member, Bytes.drop_front(Offset), Layout, Depth + 1))
      return false;
  }
  return !isa<ConstantExpr>(C);
}

/// Returns the value of \p G as an array of bytes, or null.
static Constant *getBytes(GlobalVariable &G, const DataLayout &Layout) {
  constexpr uint64_t MaxBytes = 1 << 26;
  uint64_t Size =
      std::max<uint64_t>(Layout.getTypeAllocSize(G.getValueType()), 1);
  Type *T = ArrayType::get(Type::getInt8Ty(G.getContext()), Size);
  Constant *Old = G.getInitializer();
  if (isa<UndefValue>(Old))
    return UndefValue::get(T);
  if (Old->isNullValue())
    return Constant::getNullValue(T);
  if (Size > MaxBytes || Layout.isBigEndian())
    return nullptr;
  std::vector<uint8_t> Bytes(Size);
  return write(Old, Bytes, Layout)
             ? ConstantDataArray::get(G.getContext(), Bytes)
             : nullptr;
}

bool IGC::retypeGlobals(Module &M, TypeInfo &Types) {
  const DataLayout &Layout = M.getDataLayout();
  bool Changed = false;
  for (GlobalVariable &G : make_early_inc_range(M.globals())) {
    if (!G.hasInitializer() || G.hasAppendingLinkage() ||
        !Types.isIrregular(G.getValueType()))
      continue;
    Constant *Bytes = getBytes(G, Layout);
    if (!Bytes)
      continue;
    auto *New = new GlobalVariable(M, Bytes->getType(), G.isConstant(),
                                   G.getLinkage(), Bytes, "", &G,
                                   G.getThreadLocalMode(), G.getAddressSpace());
    New->copyAttributesFrom(&G);
    New->setAlignment(Layout.getPreferredAlign(&G));
    New->setComdat(G.getComdat());
    New->copyMetadata(&G, /*Offset=*/0);
    New->takeName(&G);
    G.replaceAllUsesWith(ConstantExpr::getBitCast(New, G.getType()));
    G.eraseFromParent();
    Changed = true;
  }
  return Changed;
}
