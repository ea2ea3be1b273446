// GenISA.cpp - How the names and operands of GenISA intrinsics are spelled.

#include "Compiler/Target/GenISA.h"

#include "common/IR/Promises.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::target;

static constexpr StringLiteral Prefix = "llvm.genx.GenISA.";

static constexpr GenISAInfo Rows[] = {
    {{}, StringLiteral("*"), Unknown, Unit::Sequence}, // None
    {{}, StringLiteral("*"), Unknown, Unit::Sequence}, // Other
#define INTRINSIC(Kind, Names, Operands, Traits, Work)                         \
  {StringLiteral(Names), StringLiteral(Operands), Traits, Unit::Work},
#include "Compiler/Target/GenISA.def"
};

const GenISAInfo &IGC::getInfo(GenISA Kind) { return Rows[unsigned(Kind)]; }

static bool matches(StringRef Pattern, StringRef Name) {
  auto [Head, Tail] = Pattern.split('*');
  return Name.consume_front(Head) &&
         (Tail.consume_back("*") ? Name.contains(Tail)
                                 : Name.consume_back(Tail));
}

/// Returns the kind and the base name that \p Name begins with.
static std::pair<GenISA, StringRef> parseName(StringRef Name) {
  struct Index {
    StringMap<GenISA> Names;
    std::vector<std::pair<StringRef, GenISA>> Patterns;
  };
  static const Index Known = [] {
    Index New;
    for (unsigned Row = 2; Row != std::size(Rows); ++Row)
      for (StringRef Each : split(Rows[Row].Names, ' '))
        if (Each.contains('*'))
          New.Patterns.emplace_back(Each, GenISA(Row));
        else
          New.Names[Each] = GenISA(Row);
    return New;
  }();

  if (!Name.consume_front(Prefix))
    return {GenISA::None, ""};
  // A base name may hold dots, as the suffix does.
  for (StringRef Base = Name;; Base = Base.rsplit('.').first) {
    if (auto Entry = Known.Names.find(Base); Entry != Known.Names.end())
      return {Entry->second, Base};
    if (Base.contains('.'))
      continue;
    for (auto [Pattern, Kind] : Known.Patterns)
      if (matches(Pattern, Base))
        return {Kind, Base};
    return {GenISA::Other, Base};
  }
}

GenISA IGC::getGenISA(const Function &F) {
  // Two bit tests rule out most functions, and spare the lookup of the name.
  if (!F.isIntrinsic() || F.getIntrinsicID() != Intrinsic::not_intrinsic)
    return GenISA::None;
  return parseName(F.getName()).first;
}

GenISA IGC::getCalledGenISA(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? getGenISA(*Callee) : GenISA::None;
}

static bool canPlay(char Role, Type *Operand, Type *Result) {
  switch (Role) {
  case 'f':
    return Operand == Result && Result->isFPOrFPVectorTy();
  case 'n':
    return Operand == Result && Result->isIntOrIntVectorTy();
  case 'p':
    return Operand->isPointerTy();
  case 'i':
    return Operand->isIntegerTy(32);
  case 't':
    return Operand->isFloatingPointTy();
  default:
    return Operand->isIntegerTy();
  }
}

GenISA IGC::getCheckedGenISA(const Value &V) {
  GenISA Kind = getCalledGenISA(V);
  if (Kind == GenISA::None)
    return Kind;
  const auto &Call = cast<CallBase>(V);
  StringRef Roles = getInfo(Kind).Operands;
  bool Fits = Roles.consume_back("*") ? Call.arg_size() >= Roles.size()
                                      : Call.arg_size() == Roles.size();
  for (auto [Role, Operand] : zip(Roles, Call.args()))
    Fits &= canPlay(Role, Operand->getType(), Call.getType());
  return Fits ? Kind : GenISA::Other;
}

Value *IGC::findOperand(const Value &V, char Role) {
  size_t Index = getInfo(getCheckedGenISA(V)).Operands.find(Role);
  return Index == StringRef::npos ? nullptr
                                  : cast<CallBase>(V).getArgOperand(Index);
}

std::optional<Instruction::BinaryOps> IGC::getHiddenOpcode(const Value &V) {
  constexpr Instruction::BinaryOps ByBit[] = {
      Instruction::FAdd, Instruction::FSub, Instruction::FMul,
      Instruction::FDiv};
  const auto *Code = dyn_cast_or_null<ConstantInt>(findOperand(V, 'o'));
  if (!Code || !Code->getValue().isPowerOf2() || Code->getValue().ugt(8))
    return std::nullopt;
  return ByBit[Code->getValue().logBase2()];
}

StringRef IGC::getGenISABaseName(const Function &F) {
  return parseName(F.getName()).second;
}

static void printSuffix(Type *T, raw_ostream &OS) {
  if (auto *Pointer = dyn_cast<PointerType>(T)) {
    OS << 'p' << Pointer->getAddressSpace();
    if (Type *Pointee = compat::getPointeeType(Pointer))
      printSuffix(Pointee, OS);
    return;
  }
  if (auto *Struct = dyn_cast<StructType>(T); Struct && !Struct->isLiteral()) {
    OS << Struct->getName();
    return;
  }
  if (T->isIntegerTy())
    OS << 'i' << T->getIntegerBitWidth();
  else if (T->isFloatingPointTy())
    OS << (T->isBFloatTy() ? "bf" : "f") << T->getScalarSizeInBits();
  else if (auto *Vector = dyn_cast<VectorType>(T))
    OS << 'v' << Vector->getElementCount().getKnownMinValue();
  else if (T->isArrayTy())
    OS << 'a' << T->getArrayNumElements();
  else if (T->isStructTy())
    OS << 's' << T->getStructNumElements();
  for (Type *Member : T->subtypes())
    printSuffix(Member, OS);
}

static Function *getOrDeclare(Module &M, StringRef BaseName,
                              FunctionType *Signature,
                              ArrayRef<Type *> Overloads,
                              function_ref<void(Function &)> SetAttributes) {
  std::string Name = (Prefix + BaseName).str();
  raw_string_ostream OS(Name);
  for (Type *T : Overloads)
    printSuffix(T, OS << '.');
  for (; GlobalValue *Taken = M.getNamedValue(OS.str()); OS << ".1")
    if (isa<Function>(Taken) && Taken->getValueType() == Signature)
      return cast<Function>(Taken);
  Function *F = Function::Create(Signature, Function::ExternalLinkage, Name, M);
  SetAttributes(*F);
  return F;
}

Function *IGC::declareGenISA(Module &M, GenISA Kind, FunctionType *Signature,
                             ArrayRef<Type *> Overloads) {
  const GenISAInfo &Row = getInfo(Kind);
  assert(!Row.Names.empty() && !Row.Names.contains(' ') &&
         "only an intrinsic with a row of its own may be emitted");
  return getOrDeclare(M, Row.Names, Signature, Overloads, [&](Function &F) {
    F.setDoesNotThrow();
    if (!(Row.Traits & (Reads | Writes))) {
      F.setDoesNotAccessMemory();
      F.setWillReturn();
    }
  });
}

Function *IGC::redeclareGenISA(Function &Intrinsic, FunctionType *Signature,
                               ArrayRef<Type *> Overloads) {
  return getOrDeclare(
      *Intrinsic.getParent(), getGenISABaseName(Intrinsic), Signature,
      Overloads, [&](Function &F) {
        F.copyAttributesFrom(&Intrinsic);
        F.setAttributes(withoutParameters(F.getAttributes(), F.getContext()));
      });
}
