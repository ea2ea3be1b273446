// Variations.cpp - The single changes to an input that callers are free to
// make.

#include "tools/check/search/Variations.h"

#include "Compiler/Target/AddressSpaces.h"
#include "common/ResourceAddrSpace.h"
#include "tools/check/search/Steering.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::check {

std::vector<APInt> getExtremes(Type *T) {
  unsigned Width = T->getScalarSizeInBits();
  if (T->isIntegerTy())
    return {APInt(Width, 0), APInt(Width, 1), APInt::getAllOnes(Width),
            APInt::getSignedMinValue(Width), APInt::getSignedMaxValue(Width)};
  const fltSemantics &Format = T->getFltSemantics();
  std::vector<APInt> Found = {APFloat::getQNaN(Format).bitcastToAPInt()};
  for (auto Get : {APFloat::getZero, APFloat::getInf, APFloat::getLargest,
                   APFloat::getSmallest})
    for (bool IsNegative : {false, true})
      Found.push_back(Get(Format, IsNegative).bitcastToAPInt());
  return Found;
}

std::map<Type *, std::vector<APInt>>
findLandmarks(ArrayRef<const BasicBlock *> Blocks) {
  std::map<Type *, std::vector<APInt>> Found;
  SmallPtrSet<const Value *, 32> Known;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      for (const Value *V : I.operands()) {
        Type *T = V->getType()->getScalarType();
        if (!isa<Constant>(V) || !isNumber(T) || !isRepresentable(T) ||
            !Known.insert(V).second)
          continue;
        APInt Bits;
        const Constant *C = cast<Constant>(V);
        if (C->getType()->isVectorTy())
          C = C->getAggregateElement(0u);
        if (const auto *Int = dyn_cast_or_null<ConstantInt>(C))
          Bits = Int->getValue();
        else if (const auto *Float = dyn_cast_or_null<ConstantFP>(C))
          Bits = Float->getValueAPF().bitcastToAPInt();
        else
          continue;
        for (int Distance : {-1, 0, 1, 2})
          Found[T].push_back(stepFrom(Bits, T, Distance));
      }
  return Found;
}

/// Whether a pointer of one address space can point to an object of another.
static bool canPointTo(unsigned Pointer, unsigned Object, const Module &M) {
  return Pointer == Object ||
         (target::hasGPUAddressSpaces(M) && Pointer == ADDRESS_SPACE_GENERIC &&
          (Object == ADDRESS_SPACE_GLOBAL || Object == ADDRESS_SPACE_LOCAL ||
           Object == ADDRESS_SPACE_PRIVATE));
}

static bool isPlainPointer(const InputSpace &Space, const Argument &Parameter) {
  Type *T = Parameter.getType();
  return T->isPointerTy() && !isResource(T->getPointerAddressSpace()) &&
         Space.isFree(Parameter) && !Parameter.hasByValAttr();
}

static void varyPointer(const InputSpace &Space, const Argument &Parameter,
                        const Memory &Globals, std::vector<Variation> &Found) {
  const Module &M = *Space.F.getParent();
  unsigned Number = Parameter.getArgNo();
  unsigned AddrSpace = Parameter.getType()->getPointerAddressSpace();
  uint64_t Alignment = Parameter.getParamAlign().valueOrOne().value();
  auto PointAt = [&](unsigned From, uint64_t Keeps, int64_t Offset) {
    if (Offset % Alignment == 0)
      Found.push_back([=](Input &In, Random &) {
        uint64_t Base = In.Arguments[From][0].Bits.getLimitedValue() & Keeps;
        Lane &Own = In.Arguments[Number][0];
        Own = Lane::of(Own.width(), Base + Offset);
      });
  };
  if (!Parameter.hasNonNullAttr())
    PointAt(Number, 0, 0);
  for (int Offset : {1, 2, 4, 8, 16, 32, 64, 128})
    PointAt(Number, UINT64_MAX, Offset);
  if (Parameter.hasNoAliasAttr())
    return;
  for (const Argument &Other : Space.F.args())
    if (&Other != &Parameter && isPlainPointer(Space, Other) &&
        !Other.hasNoAliasAttr() &&
        canPointTo(AddrSpace, Other.getType()->getPointerAddressSpace(), M))
      for (int Offset : {0, 0, 1, 2, 4, 8, 12, 16})
        PointAt(Other.getArgNo(), UINT64_MAX, Offset);
  for (auto [Name, O] : Globals.getVisibleObjects())
    if (O->Global && O->IsShared && !O->IsReadOnly &&
        (O->AddrSpace != ADDRESS_SPACE_PRIVATE ||
         Space.getGiven().SharesPrivateGlobals) &&
        canPointTo(AddrSpace, O->AddrSpace, M))
      for (uint64_t Offset : {0, 0, 4})
        if (Offset < O->Size)
          PointAt(Number, 0, O->Address + Offset);
}

/// Returns the address of the first byte that was accessed in each line.
static std::vector<uint64_t> listAccesses(const Object &O) {
  std::vector<uint64_t> Found;
  for (const ByteSet *Bytes : {&O.Reads, &O.Writes})
    for (auto [Start, Mask] : Bytes->getLines())
      Found.push_back(O.Address + Start + APInt(64, Mask).countTrailingZeros());
  return Found;
}

bool makeAccessesMeet(const InputSpace &Space, Input &In, Memory &Done,
                      Random &Source) {
  struct Pair {
    Lane *Pointer;
    const Object *Own, *Other;
  };
  std::vector<Pair> Pairs;
  for (const Argument &Parameter : Space.F.args()) {
    if (!isPlainPointer(Space, Parameter) || Parameter.hasNoAliasAttr())
      continue;
    Lane &Pointer = In.Arguments[Parameter.getArgNo()][0];
    const Object *Own = Done.find(Pointer.Bits.getLimitedValue());
    if (!Own || Own->Low > Own->High)
      continue;
    for (auto [Name, Other] : Done.getVisibleObjects())
      if (Other != Own && Other->IsShared && Other->Address &&
          !(Own->Writes.empty() && Other->Writes.empty()) &&
          canPointTo(Own->AddrSpace, Other->AddrSpace, *Space.F.getParent()))
        Pairs.push_back({&Pointer, Own, Other});
  }
  if (Pairs.empty())
    return false;
  auto [Pointer, Own, Other] = Source.pick(Pairs);
  std::vector<uint64_t> From = listAccesses(*Own), To = listAccesses(*Other);
  if (From.empty() || To.empty())
    return false;
  Pointer->Bits += Source.pick(To);
  Pointer->Bits -= Source.pick(From);
  return true;
}

static void varyNumbers(const Argument &Parameter,
                        std::vector<Variation> &Found) {
  unsigned Number = Parameter.getArgNo();
  auto Types = getLaneTypes(Parameter.getType());
  for (Type *T : SmallSetVector<Type *, 2>(Types.begin(), Types.end()))
    if (isNumber(T))
      for (const APInt &Bits : getExtremes(T))
        Found.push_back([=](Input &In, Random &) {
          for (auto [L, Own] : zip(In.Arguments[Number], Types))
            L = Own == T ? Bits : L;
        });
}

std::vector<Variation> listVariations(const InputSpace &Space,
                                      const Function &After,
                                      const Memory &Globals) {
  std::vector<Variation> Found;
  for (const Argument &Parameter : Space.F.args()) {
    unsigned Number = Parameter.getArgNo();
    const Argument &New = *After.getArg(Number);
    bool Matters = !Parameter.use_empty() || !New.use_empty() ||
                   Space.F.getAttributes().getParamAttrs(Number) !=
                       After.getAttributes().getParamAttrs(Number);
    if (!Matters || !Space.isFree(Parameter) || !countLanes(New.getType()))
      continue;
    if (isPlainPointer(Space, Parameter))
      varyPointer(Space, Parameter, Globals, Found);
    varyNumbers(Parameter, Found);
    if (Parameter.hasAttribute(Attribute::NoUndef) ||
        !Space.getGiven().AllowsPoison)
      continue;
    // Poison shows only beside the right values of the other arguments.
    for (bool IsWhole : {true, true, false, false})
      Found.push_back([=](Input &In, Random &Source) {
        Lanes &Value = In.Arguments[Number];
        const Lane *Chosen = &Value[Source.below(Value.size())];
        for (Lane &L : Value)
          L = IsWhole || &L == Chosen ? Lane::poison(L.width()) : L;
      });
  }
  Found.push_back([](Input &In, Random &) { In.WorldWrites ^= true; });
  for (unsigned Dimension : {0, 0, 1, 2})
    Found.push_back([=](Input &In, Random &Source) {
      In.Items.steer(Query::GlobalId, Dimension,
                     Source.pick({255, 1023, 65535, (1 << 24) + 5}));
    });
  // The last lanes of the widest sub-group, in the largest work-group.
  Found.push_back([IsKernel = isKernel(Space.F)](Input &In, Random &) {
    bool RunsAll = IsKernel && In.TracksConvergence;
    In.Items.SubGroupSize = 32;
    In.Items.LocalSize = {RunsAll ? 32 : Launch::MaxItems, 1, 1};
    In.Items.First = Launch::MaxItems;
  });
  return Found;
}

} // namespace IGC::check
