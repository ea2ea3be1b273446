// Globals.cpp - Gives global variables the types and the address spaces that
// SPIR-V has.

#include "Compiler/Legalize/Declarations/Declarations.h"

#include "common/IR/Limits.h"
#include "common/LLVMCompat/IR.h"
#include "common/ResourceAddrSpace.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace IGC;

bool IGC::mentionsLackedType(Type *T, TypeInfo &Types) {
  SmallSetVector<Type *, 8> Parts;
  Parts.insert(T);
  for (size_t Next = 0; Next != Parts.size(); ++Next) {
    Type *Part = Parts[Next];
    if (hasOddLanes(Part) || Part->isBFloatTy() || Types.isSplitVector(Part) ||
        (Part->isArrayTy() && Part->getArrayNumElements() == 0))
      return true;
    Parts.insert(Part->subtype_begin(), Part->subtype_end());
  }
  return false;
}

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

static GlobalVariable *redeclare(GlobalVariable &G, Constant *Value,
                                 unsigned Space) {
  Module &M = *G.getParent();
  auto *New =
      new GlobalVariable(M, Value->getType(), G.isConstant(), G.getLinkage(),
                         Value, "", &G, G.getThreadLocalMode(), Space);
  New->copyAttributesFrom(&G);
  New->setAlignment(M.getDataLayout().getPreferredAlign(&G));
  New->setComdat(G.getComdat());
  New->copyMetadata(&G, /*Offset=*/0);
  New->takeName(&G);
  return New;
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
    GlobalVariable *New = redeclare(G, Bytes, G.getAddressSpace());
    G.replaceAllUsesWith(ConstantExpr::getBitCast(New, G.getType()));
    G.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

/// Returns the addresses computed from \p G, each after its operand. Returns
/// nothing if one is used other than in an access or a ptrtoint.
static std::optional<SmallVector<User *>> findAddresses(GlobalVariable &G) {
  SmallVector<User *> Found = {&G};
  for (size_t Next = 0; Next != Found.size(); ++Next)
    for (Use &U : Found[Next]->uses()) {
      User *By = U.getUser();
      if (isa<GEPOperator, BitCastOperator>(By) && By->getType()->isPointerTy())
        Found.push_back(By);
      else if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst,
                    PtrToIntOperator>(By) ||
               U.getOperandNo() != unsigned(isa<StoreInst>(By)))
        return std::nullopt;
    }
  return Found;
}

static Type *inGlobalSpace(Type *Pointer) {
  Type *Pointee = compat::getPointeeType(cast<PointerType>(Pointer));
  return Pointee
             ? compat::getPointerTo(Pointee, ADDRESS_SPACE_GLOBAL)
             : PointerType::get(Pointer->getContext(), ADDRESS_SPACE_GLOBAL);
}

bool IGC::moveToGlobalMemory(GlobalVariable &G) {
  G.removeDeadConstantUsers();
  std::optional<SmallVector<User *>> Addresses = findAddresses(G);
  if (!Addresses || !G.hasInitializer())
    return false;
  DenseMap<Value *, Value *> Moved;
  Moved[&G] = redeclare(G, G.getInitializer(), ADDRESS_SPACE_GLOBAL);
  for (User *Address : *Addresses) {
    Value *New = Moved.lookup(Address);
    for (Use *U : to_vector<8>(make_pointer_range(Address->uses()))) {
      User *By = U->getUser();
      bool IsAddress = isa<GEPOperator, BitCastOperator>(By);
      Type *T = IsAddress ? inGlobalSpace(By->getType()) : By->getType();
      if (auto *E = dyn_cast<ConstantExpr>(By)) {
        SmallVector<Constant *> Operands;
        for (Value *Operand : E->operands())
          Operands.push_back(
              cast<Constant>(Operand == Address ? New : Operand));
        Constant *Twin = E->getWithOperands(Operands, T);
        if (!IsAddress)
          E->replaceAllUsesWith(Twin);
        Moved[E] = Twin;
      } else {
        U->set(New);
        By->mutateType(T);
        Moved[By] = By;
      }
    }
  }
  G.removeDeadConstantUsers();
  G.eraseFromParent();
  return true;
}
