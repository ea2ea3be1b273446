// Atomics.cpp - Builds any atomic access from compare-and-swap on a word.
//
//   old = load atomic word
//   do   seen = cmpxchg word, old, (old with the field updated)
//   while seen != old, with old = seen
//
// A narrow value is a field of the aligned dword around it, which is taken to
// be accessible. The swap succeeds only if the other bytes are as they were
// read, so it writes them back unchanged.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Target/GenISA.h"
#include "common/ResourceAddrSpace.h"

using namespace llvm;
using namespace IGC;

namespace {

/// What the four kinds of atomic access have in common.
struct AtomicAccess {
  explicit AtomicAccess(const Instruction &I);

  Value *Pointer = nullptr;
  Type *T = nullptr;
  Align Alignment;
  AtomicOrdering Order = AtomicOrdering::NotAtomic;
  SyncScope::ID Scope = SyncScope::System;
};

/// The value of an access, inside the integer that holds it.
class Field {
public:
  Field(Instruction &I, Rewriter &R);

  Value *load(AtomicOrdering Order, bool IsVolatile);
  Value *swap(Value *Expected, Value *New, AtomicOrdering Success,
              AtomicOrdering Failure);
  Value *extract(Value *Word);
  Value *insert(Value *Word, Value *V);
  /// Applies \p Compute atomically, and returns the value before.
  Value *update(function_ref<Value *(Value *)> Compute);

  const AtomicAccess Access;

private:
  Instruction &I;
  Rewriter &R;
  IRBuilderBase &B;
  IntegerType *BitsType;
  IntegerType *WordType;
  Value *Address;
  Align Alignment;
  /// Null if the value fills the word.
  Value *Shift = nullptr;
};

} // namespace

AtomicAccess::AtomicAccess(const Instruction &I) {
  auto Read = [&](const auto *Access, Type *Held, AtomicOrdering Kind) {
    Pointer = const_cast<Value *>(Access->getPointerOperand());
    T = Held;
    Alignment = Access->getAlign();
    Order = Kind;
    Scope = Access->getSyncScopeID();
  };
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    Read(Load, I.getType(), Load->getOrdering());
  else if (const auto *Store = dyn_cast<StoreInst>(&I))
    Read(Store, I.getOperand(0)->getType(), Store->getOrdering());
  else if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    Read(Update, I.getType(), Update->getOrdering());
  else if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    Read(Swap, I.getOperand(1)->getType(), Swap->getMergedOrdering());
}

static bool needsWidening(Type *T, Rewriter &R) {
  return !R.takes(BackEnd::NarrowAtomic) &&
         R.getLayout().getTypeSizeInBits(T) < 32;
}

Field::Field(Instruction &I, Rewriter &R)
    : Access(I), I(I), R(R), B(R.getBuilder()),
      BitsType(B.getIntNTy(R.getLayout().getTypeSizeInBits(Access.T))),
      WordType(needsWidening(Access.T, R) ? B.getInt32Ty() : BitsType),
      Alignment(
          std::max(Access.Alignment, Align(WordType->getBitWidth() / 8))) {
  Type *Index = R.getLayout().getIndexType(Access.Pointer->getType());
  Value *Offset = Constant::getNullValue(Index);
  if (WordType != BitsType) {
    if (Access.Alignment < 4)
      Offset = B.CreateAnd(B.CreatePtrToInt(Access.Pointer, Index), 3);
    Shift = B.CreateShl(B.CreateZExtOrTrunc(Offset, WordType), 3);
    if (R.getLayout().isBigEndian())
      Shift = B.CreateXor(Shift, 32 - BitsType->getBitWidth());
  }
  Address = getAddressOf(B, Access.Pointer, WordType, B.CreateNeg(Offset));
}

Value *Field::load(AtomicOrdering Order, bool IsVolatile) {
  LoadInst *Load =
      B.CreateAlignedLoad(WordType, Address, Alignment, IsVolatile);
  Load->setAtomic(Order, Access.Scope);
  return Load;
}

/// Returns the word that was there.
Value *Field::swap(Value *Expected, Value *New, AtomicOrdering Success,
                   AtomicOrdering Failure) {
  AtomicCmpXchgInst *Swap = B.CreateAtomicCmpXchg(
      Address, Expected, New, Alignment, Success, Failure, Access.Scope);
  Swap->setVolatile(I.isVolatile());
  return B.CreateExtractValue(Swap, 0);
}

Value *Field::extract(Value *Word) {
  if (Shift)
    Word = B.CreateTrunc(B.CreateLShr(Word, Shift), BitsType);
  return B.CreateBitOrPointerCast(Word, Access.T);
}

Value *Field::insert(Value *Word, Value *V) {
  V = B.CreateBitOrPointerCast(V, BitsType);
  if (!Shift)
    return V;
  // Freeze: poison in the field must not reach the bytes beside it.
  V = B.CreateShl(B.CreateZExt(R.freeze(V), WordType), Shift);
  Value *Mask = B.CreateShl(B.getInt32(BitsType->getBitMask()), Shift);
  return B.CreateOr(B.CreateAnd(Word, B.CreateNot(Mask)), V);
}

Value *Field::update(function_ref<Value *(Value *)> Compute) {
  Value *First = R.freeze(load(AtomicOrdering::Monotonic, false));
  BasicBlock *Entry = R.beginLoop("atomic");
  PHINode *Old = B.CreatePHI(WordType, 2, "atomic.old");
  Value *Before = extract(Old);
  AtomicOrdering Order = Access.Order == AtomicOrdering::Unordered
                             ? AtomicOrdering::Monotonic
                             : Access.Order;
  // Freeze: the next loop on this word compares what this one leaves there.
  Value *New = insert(Old, Compute(Before));
  Value *Seen = swap(Old, Shift ? New : R.freeze(New), Order,
                     AtomicCmpXchgInst::getStrongestFailureOrdering(Order));
  Seen = R.freeze(Seen);
  Old->addIncoming(First, Entry);
  Old->addIncoming(Seen, B.GetInsertBlock());
  R.endLoop(B.CreateICmpNE(Seen, Old));
  return Before;
}

static StringRef getOperationName(const AtomicRMWInst &I) {
  return AtomicRMWInst::getOperationName(I.getOperation());
}

/// Goes by names, since most releases lack some. LLVM's buildAtomicRMWValue
/// starts with release 15.
static Value *compute(IRBuilderBase &B, StringRef Name, Value *Old, Value *X) {
  if (Name == "xchg")
    return X;
  for (auto Opcode :
       {Instruction::Add, Instruction::Sub, Instruction::And, Instruction::Or,
        Instruction::Xor, Instruction::FAdd, Instruction::FSub})
    if (Name == Instruction::getOpcodeName(Opcode))
      return B.CreateBinOp(Opcode, Old, X);
  using Row = std::pair<StringRef, Intrinsic::ID>;
  for (auto [Word, ID] :
       {Row("min", Intrinsic::smin), Row("max", Intrinsic::smax),
        Row("umin", Intrinsic::umin), Row("umax", Intrinsic::umax),
        Row("fmin", Intrinsic::minnum), Row("fmax", Intrinsic::maxnum),
        Row("fminimum", Intrinsic::minimum),
        Row("fmaximum", Intrinsic::maximum),
        Row("usub_sat", Intrinsic::usub_sat)})
    if (Name == Word)
      return B.CreateBinaryIntrinsic(ID, Old, X);
  if (Name == "nand")
    return B.CreateNot(B.CreateAnd(Old, X));

  Value *One = constantLike(Old, 1);
  if (Name == "udec_wrap") {
    // Zero wraps around, and so is too large as well.
    Value *Less = B.CreateSub(Old, One);
    return pick(B, CmpInst::ICMP_ULT, Less, X);
  }
  Value *Reaches = B.CreateICmpUGE(Old, X);
  if (Name == "usub_cond")
    return B.CreateSelect(Reaches, B.CreateSub(Old, X), Old);
  assert(Name == "uinc_wrap" && "isOutOfReach lets no other through");
  return B.CreateSelect(Reaches, constantLike(Old, 0), B.CreateAdd(Old, One));
}

/// The updates that every back end with atomics has, at the number that
/// Intel's AtomicOp gives them.
static std::optional<unsigned> findBasicOperation(const AtomicRMWInst &I) {
  static constexpr StringLiteral Names[] = {
      "add", "sub", "",    "",    "",    "",     "xchg", "",
      "and", "or",  "xor", "min", "max", "umax", "umin"};
  const auto *Found = find(Names, getOperationName(I));
  return Found == std::end(Names) ? std::nullopt
                                  : std::optional<unsigned>(Found - Names);
}

bool IGC::needsSwapLoop(const Instruction &I, Rewriter &R) {
  if (isa<FenceInst>(I))
    return false;
  Type *T = AtomicAccess(I).T;
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return needsWidening(T, R) || R.getTypes().isIrregular(T) ||
         (!R.takes(BackEnd::AnyAtomic) &&
          (!T->isIntegerTy() || (Update && !findBasicOperation(*Update))));
}

bool IGC::isOutOfReach(const Instruction &I, Rewriter &R) {
  if (isa<FenceInst>(I))
    return !R.takes(BackEnd::Atomic);
  AtomicAccess Access(I);
  uint64_t Bytes = R.getLayout().getTypeStoreSize(Access.T);
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool IsKnown = !Update || findBasicOperation(*Update) ||
                 isOneOf(getOperationName(*Update),
                         "nand fadd fsub fmin fmax fminimum fmaximum usub_sat "
                         "usub_cond uinc_wrap udec_wrap");
  if (Access.T->getPrimitiveSizeInBits() == 64 &&
      !R.getOptions().Target.HasInt64)
    return true;
  if (needsSwapLoop(I, R) &&
      (!IsKnown || Bytes > 8 || Access.Alignment < Bytes))
    return true;
  if (R.takes(BackEnd::Atomic))
    return false;
  // The signature of Intel's fence changes between its releases.
  if (isStrongerThanMonotonic(Access.Order))
    return true;
  if (isa<LoadInst>(I) || (isa<StoreInst>(I) && !needsWidening(Access.T, R)))
    return false;
  unsigned Space = Access.Pointer->getType()->getPointerAddressSpace();
  return !R.getOptions().EmitsGenISA ||
         !(Space == ADDRESS_SPACE_GLOBAL ||
           (Space == ADDRESS_SPACE_LOCAL && Bytes <= 4));
}

/// It tries again only if nothing but the bytes beside the field differed.
static Value *lowerSwap(AtomicCmpXchgInst &I, Field &Word, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Value *Wanted = R.freeze(I.getCompareOperand());
  auto Swap = [&](Value *Old, Value *&Expected) {
    Expected = Word.insert(Old, Wanted);
    return R.freeze(Word.swap(Expected, Word.insert(Old, I.getNewValOperand()),
                              I.getSuccessOrdering(), I.getFailureOrdering()));
  };
  Value *Expected = nullptr, *Seen = nullptr;
  if (needsWidening(Word.Access.T, R)) {
    Value *First = R.freeze(Word.load(AtomicOrdering::Monotonic, false));
    BasicBlock *Entry = R.beginLoop("atomic");
    PHINode *Old = B.CreatePHI(First->getType(), 2, "atomic.old");
    Seen = Swap(Old, Expected);
    Old->addIncoming(First, Entry);
    Old->addIncoming(Seen, B.GetInsertBlock());
    Value *Matches = B.CreateICmpEQ(Word.extract(Seen), Wanted);
    R.endLoop(B.CreateAnd(Matches, B.CreateICmpNE(Seen, Expected)));
  } else {
    Seen = Swap(nullptr, Expected);
  }
  Value *Old = Word.extract(Seen);
  return buildPair(B, I.getType(), Old, B.CreateICmpEQ(Seen, Expected));
}

// atomicrmw fadd %p, %x
//   --> the loop above
Value *IGC::lowerAtomic(Instruction &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Field Word(I, R);
  if (isa<LoadInst>(I))
    return Word.extract(Word.load(Word.Access.Order, I.isVolatile()));
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return lowerSwap(*Swap, Word, R);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Word.update([&](Value *Old) {
      return compute(B, getOperationName(*Update), Old,
                     Update->getValOperand());
    });

  auto &Store = cast<StoreInst>(I);
  if (!needsWidening(Word.Access.T, R))
    return storeAs(Store, Word.insert(nullptr, Store.getValueOperand()), R);
  Word.update([&](Value *) { return Store.getValueOperand(); });
  R.erase(I);
  return nullptr;
}

// atomicrmw add i32 addrspace(1)* %p, %x
//   --> GenISA.intatomicrawA64(%p, %p, %x, 0)
Value *IGC::lowerAtomicToGenISA(Instruction &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  AtomicAccess Access(I);
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool IsGlobal = Access.Pointer->getType()->getPointerAddressSpace() ==
                  ADDRESS_SPACE_GLOBAL;
  Value *Address = IsGlobal ? Access.Pointer
                            : B.CreatePtrToInt(Access.Pointer, B.getInt32Ty());
  Value *First = Update ? I.getOperand(1) : R.freeze(I.getOperand(1));
  Value *Second =
      Update ? B.getInt32(*findBasicOperation(*Update)) : I.getOperand(2);
  SmallVector<Type *, 3> Overloads = {Access.T, Access.Pointer->getType()};
  if (IsGlobal)
    Overloads.push_back(Address->getType());
  GenISA Kind = Update ? (IsGlobal ? GenISA::UpdateA64 : GenISA::Update)
                       : (IsGlobal ? GenISA::SwapA64 : GenISA::Swap);
  Function *Callee = declareGenISA(
      *I.getModule(), Kind,
      FunctionType::get(Access.T,
                        {Access.Pointer->getType(), Address->getType(),
                         Access.T, Second->getType()},
                        /*isVarArg=*/false),
      Overloads);
  Value *Old = B.CreateCall(Callee, {Access.Pointer, Address, First, Second});
  return Update ? Old
                : buildPair(B, I.getType(), Old, B.CreateICmpEQ(Old, First));
}
