// IntrinsicListTest.cpp - Walks this LLVM's own list of intrinsics.

#include "Compiler/LegalizationPass.hpp"
#include "Compiler/VerifyLegal.h"
#include "common/LLVMCompat/IR.h"
#include "tests/support/PassTest.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace IGC;

namespace {

/// One way to fill in what an intrinsic leaves open.
struct Choice {
  bool IsVector, IsFloat;
  unsigned Immediate;
};

SmallVector<Type *> chooseOverloads(Intrinsic::ID ID, Choice Way,
                                    IRBuilderBase &B) {
  using Entry = Intrinsic::IITDescriptor;
  SmallVector<Entry> Table;
  Intrinsic::getIntrinsicInfoTableEntries(ID, Table);
  Type *Lane = Way.IsFloat ? B.getFloatTy() : B.getInt32Ty();
  // An interleave divides the length by the number in its name.
  unsigned Parts = 2;
  Intrinsic::getBaseName(ID).split("interleave").second.getAsInteger(10, Parts);
  Type *Vector = FixedVectorType::get(Lane, 2 * Parts);
  auto Shape = [&](Type *T) -> Type * {
    return Way.IsVector ? FixedVectorType::get(T, 4) : T;
  };

  SmallVector<Type *> Types;
  for (const Entry &E : Table) {
    if (E.Kind == Entry::VecOfAnyPtrsToElt)
      Types.push_back(FixedVectorType::get(compat::getPointerTo(Lane, 0), 4));
    if (compat::isAnyPointerToElement(E))
      Types.push_back(compat::getPointerTo(Lane, 0));
    if (E.Kind != Entry::Argument || E.getArgumentKind() == Entry::AK_MatchType)
      continue;
    switch (E.getArgumentKind()) {
    case Entry::AK_AnyFloat:
      Types.push_back(Shape(B.getFloatTy()));
      break;
    case Entry::AK_AnyVector:
      Types.push_back(Vector);
      break;
    case Entry::AK_AnyPointer:
      Types.push_back(
          compat::getPointerTo(Way.IsVector ? Vector : B.getInt8Ty(), 0));
      break;
    default:
      Types.push_back(Shape(B.getInt32Ty()));
    }
  }
  return Types;
}

/// The operands come from memory, and the result goes there.
std::unique_ptr<Module> writeCall(Intrinsic::ID ID, Choice Way,
                                  LLVMContext &C) {
  auto M = std::make_unique<Module>("", C);
  IRBuilder<> B(C);
  Function *Callee =
      compat::declareIntrinsic(*M, ID, chooseOverloads(ID, Way, B));
  Function *F = Function::Create(
      FunctionType::get(B.getVoidTy(), {compat::getPointerTo(B.getInt8Ty(), 0)},
                        false),
      Function::ExternalLinkage, "f", *M);
  B.SetInsertPoint(BasicBlock::Create(C, "", F));
  auto Slot = [&](Type *T) {
    return B.CreateBitCast(F->getArg(0), compat::getPointerTo(T, 0));
  };

  SmallVector<Value *> Operands;
  for (Argument &Parameter : Callee->args()) {
    Type *T = Parameter.getType();
    if (T->isMetadataTy())
      Operands.push_back(MetadataAsValue::get(C, MDNode::get(C, {})));
    else if (T->isIntegerTy() && Parameter.hasAttribute(Attribute::ImmArg))
      Operands.push_back(ConstantInt::get(T, Way.Immediate));
    else if (T->isSized())
      Operands.push_back(B.CreateLoad(T, Slot(T)));
    else
      Operands.push_back(Constant::getNullValue(T));
  }
  Value *Result = B.CreateCall(Callee, Operands);
  if (Result->getType()->isSized())
    B.CreateStore(Result, Slot(Result->getType()));
  B.CreateRetVoid();
  return M;
}

enum Fate { Taken, Lowered, Refused };

Fate findFate(Module &M, const BackEnd &Back, StringRef Name) {
  ContextSettings Settings;
  Settings.Back = Back;
  Settings.Errors = UnhandledErrors::Recorded;
  ContextProvider Provider(Settings);
  CodeGenContext &Context = Provider.get(M);
  Function &Callee = M.getFunctionList().front();
  bool WasValid = !verifyModule(M);
  bool Changed = legacyPasses({createLegalizationPass})(M, Context);
  if (Context.HasError()) {
    EXPECT_FALSE(Changed);
    EXPECT_THAT(Context.GetError(), testing::HasSubstr("has no " + Name.str()));
    return Refused;
  }
  legacyPasses({createVerifyLegalPass})(M, Context);
  EXPECT_EQ(Context.GetError() + Context.GetWarning(), "");
  EXPECT_FALSE(WasValid && verifyModule(M, &errs()));
  return Callee.use_empty() ? Lowered : Taken;
}

/// Not by name: LLVM 18 lists a few of AArch64's with the common ones.
bool belongsToTarget(Intrinsic::ID ID) {
  LLVMContext C;
  return writeCall(ID, {}, C)->getFunctionList().front().isTargetIntrinsic();
}

TEST(IntrinsicListTest, EachIsTakenLoweredOrRefused) {
  for (const BackEnd &Back : BackEnd::getKnown()) {
    unsigned Counts[3] = {};
    // The intrinsics of the targets come last.
    for (Intrinsic::ID ID = 1; !belongsToTarget(ID); ++ID) {
      StringRef Name = Intrinsic::getBaseName(ID);
      SCOPED_TRACE(Back.getName().str() + ", " + Name.str());
      // Some need more than a call to be valid, such as a coroutine around it.
      // The table decides on those by name all the same.
      std::optional<Fate> Found;
      LLVMContext C;
      for (unsigned Bits = 8; Bits-- != 0;)
        if (auto M =
                writeCall(ID, {bool(Bits & 1), bool(Bits & 2), Bits / 4}, C);
            !verifyModule(*M))
          Found = findFate(*M, Back, Name);
      ++Counts[Found ? *Found : findFate(*writeCall(ID, {}, C), Back, Name)];
    }
    outs() << Back.getName() << ": " << Counts[Taken] << " taken, "
           << Counts[Lowered] << " lowered, " << Counts[Refused]
           << " refused\n";
    EXPECT_GT(Counts[Taken], 10u);
    EXPECT_GT(Counts[Lowered], 40u);
  }
}

} // namespace
