// MetaDataApi.cpp - Reads and writes !igc.functions.
//
// Each operand is !{<function>, !facts}, and each fact is !{!"name", value}.

#include "Compiler/MetaDataApi/MetaDataApi.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC::IGCMD;

static constexpr StringLiteral ListName = "igc.functions";
static constexpr StringLiteral TypeName = "function_type";

using Facts = ArrayRef<MDOperand>;

static void forEachEntry(const Module *M,
                         function_ref<void(Function &, Facts)> Visit) {
  NamedMDNode *List = M ? M->getNamedMetadata(ListName) : nullptr;
  if (!List)
    return;
  for (MDNode *Entry : List->operands()) {
    if (Entry->getNumOperands() == 0)
      continue;
    auto *F = mdconst::dyn_extract_or_null<Function>(Entry->getOperand(0));
    auto *Node = Entry->getNumOperands() > 1
                     ? dyn_cast_or_null<MDNode>(Entry->getOperand(1))
                     : nullptr;
    if (F)
      Visit(*F, Node ? Facts(Node->op_begin(), Node->op_end()) : Facts());
  }
}

/// Returns the value of \p Fact if it states the function's type.
static ConstantInt *getStatedType(Metadata *Fact) {
  auto *Node = dyn_cast_or_null<MDNode>(Fact);
  if (!Node || Node->getNumOperands() != 2)
    return nullptr;
  auto *Name = dyn_cast_or_null<MDString>(Node->getOperand(0));
  if (!Name || Name->getString() != TypeName)
    return nullptr;
  return mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(1));
}

void MetaDataUtils::setModule(Module *NewModule) {
  M = NewModule;
  Functions.clear();
  IsLoaded = false;
}

void MetaDataUtils::load(Function &F, Facts Known) const {
  auto Info = std::make_shared<FunctionInfoMetaData>();
  Info->Subject = &F;
  for (Metadata *Fact : Known)
    if (ConstantInt *Type = getStatedType(Fact))
      Info->setType(Type->getLimitedValue());
  Functions[&F] = std::move(Info);
}

MetaDataUtils::FunctionsInfoMap &MetaDataUtils::getFunctions() const {
  if (!std::exchange(IsLoaded, true))
    forEachEntry(M, [&](Function &F, Facts Known) { load(F, Known); });
  return Functions;
}

MetaDataUtils::FunctionsInfoMap::iterator
MetaDataUtils::begin_FunctionsInfo() const {
  return getFunctions().begin();
}

MetaDataUtils::FunctionsInfoMap::iterator
MetaDataUtils::end_FunctionsInfo() const {
  return getFunctions().end();
}

MetaDataUtils::FunctionsInfoMap::iterator
MetaDataUtils::findFunctionsInfoItem(Function *F) const {
  auto Item = getFunctions().find(F);
  // A new function can have the address of an erased one.
  bool IsStale = Item != Functions.end() && !Item->second->Subject;
  return IsStale ? Functions.end() : Item;
}

FunctionInfoMetaDataHandle
MetaDataUtils::getOrInsertFunctionsInfoItem(Function *F) {
  FunctionInfoMetaDataHandle &Info = getFunctions()[F];
  if (!Info || !Info->Subject) {
    Info = std::make_shared<FunctionInfoMetaData>();
    Info->Subject = F;
  }
  return Info;
}

void MetaDataUtils::copyFunctionsInfoItem(Function *From, Function *To) {
  auto Item = findFunctionsInfoItem(From);
  if (Item == Functions.end())
    return;
  std::optional<int> Type = Item->second->Type;
  FunctionInfoMetaDataHandle Copy = getOrInsertFunctionsInfoItem(To);
  Copy->Type = Type;
  Copy->Original = From;
}

bool MetaDataUtils::hasFunctionsInfo() const {
  return !getFunctions().empty() || (M && M->getNamedMetadata(ListName));
}

static MDNode *buildEntry(Function &F, const FunctionInfoMetaData &Info,
                          Facts Known) {
  LLVMContext &C = F.getContext();
  SmallVector<Metadata *> Kept;
  if (Info.isTypeHasValue()) {
    Constant *Type =
        ConstantInt::getSigned(Type::getInt32Ty(C), Info.getType());
    Kept.push_back(MDNode::get(
        C, {MDString::get(C, TypeName), ConstantAsMetadata::get(Type)}));
  }
  for (Metadata *Fact : Known)
    if (!getStatedType(Fact))
      Kept.push_back(Fact);
  return MDNode::get(C, {ValueAsMetadata::get(&F), MDNode::get(C, Kept)});
}

void MetaDataUtils::save(LLVMContext &) {
  if (!M || !hasFunctionsInfo())
    return;
  DenseMap<Value *, Facts> Stored;
  forEachEntry(M, [&](Function &F, Facts Known) {
    Stored[&F] = Known;
    // Someone else may have listed it since the list was read.
    if (findFunctionsInfoItem(&F) == Functions.end())
      load(F, Known);
  });
  SmallVector<MDNode *> Entries;
  for (auto &[F, Info] : Functions) {
    if (!Info->Subject)
      continue;
    Value *Source = Stored.count(F) ? F : static_cast<Value *>(Info->Original);
    Entries.push_back(buildEntry(*F, *Info, Stored.lookup(Source)));
  }

  NamedMDNode *List = M->getOrInsertNamedMetadata(ListName);
  List->clearOperands();
  for (MDNode *Entry : Entries)
    List->addOperand(Entry);
}
