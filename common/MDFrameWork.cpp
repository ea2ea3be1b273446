// MDFrameWork.cpp - Reads and extends the !IGCMetadata tree.
//
// Every node is !{!"name", value} or !{!"name", children...}. A node of another
// shape is passed over, as IGC passes over the names that it does not know.

#include "common/MDFrameWork.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;

static constexpr StringLiteral TreeName = "IGCMetadata";
static constexpr StringLiteral ImplicitArgsName = "implicitArgInfoList";

static MDNode *getRoot(const Module &M) {
  NamedMDNode *Tree = M.getNamedMetadata(TreeName);
  return Tree && Tree->getNumOperands() ? Tree->getOperand(0) : nullptr;
}

static MDNode *asNode(Metadata *MD) { return dyn_cast_or_null<MDNode>(MD); }

static ArrayRef<MDOperand> getChildren(const MDNode *Node) {
  if (!Node || Node->getNumOperands() == 0)
    return {};
  return {Node->op_begin() + 1, Node->op_end()};
}

static Metadata *getValue(const MDNode *Node) {
  ArrayRef<MDOperand> Children = getChildren(Node);
  return Children.empty() ? nullptr : Children.front().get();
}

static StringRef getString(Metadata *MD) {
  auto *String = dyn_cast_or_null<MDString>(MD);
  return String ? String->getString() : "";
}

static StringRef getName(const MDNode *Node) {
  return Node && Node->getNumOperands() ? getString(Node->getOperand(0)) : "";
}

static MDNode *findChild(const MDNode *Node, StringRef Name) {
  for (Metadata *Child : getChildren(Node))
    if (getName(asNode(Child)) == Name)
      return asNode(Child);
  return nullptr;
}

template <typename T> static void readInteger(const MDNode *Node, T &Field) {
  if (auto *C = mdconst::dyn_extract_or_null<ConstantInt>(getValue(Node)))
    Field = static_cast<T>(C->getLimitedValue());
}

/// IGC writes an enumerator as its name, and people write it as a number.
static void readDenormMode(const MDNode *Node, Float_DenormMode &Mode) {
  if (!Node)
    return;
  bool Retains = getString(getValue(Node)) == "FLOAT_DENORM_RETAIN";
  readInteger(Node, Retains);
  Mode = Retains ? FLOAT_DENORM_RETAIN : FLOAT_DENORM_FLUSH_TO_ZERO;
}

static void readOptions(const MDNode *Node, CompOptions &Options) {
  for (Metadata *Child : getChildren(Node)) {
    MDNode *Option = asNode(Child);
    StringRef Name = getName(Option);
    if (Name == "FiniteMathOnly")
      readInteger(Option, Options.FiniteMathOnly);
    else if (Name == "NoNaNs")
      readInteger(Option, Options.NoNaNs);
    else if (Name == "FastRelaxedMath")
      readInteger(Option, Options.FastRelaxedMath);
    else if (Name == "CorrectlyRoundedDivSqrt")
      readInteger(Option, Options.CorrectlyRoundedDivSqrt);
    else if (Name == "FloatDenormMode16")
      readDenormMode(Option, Options.FloatDenormMode16);
    else if (Name == "FloatDenormMode32")
      readDenormMode(Option, Options.FloatDenormMode32);
    else if (Name == "FloatDenormMode64")
      readDenormMode(Option, Options.FloatDenormMode64);
    else if (Name == "FloatRoundingMode")
      readInteger(Option, Options.FloatRoundingMode);
    else if (Name == "FloatCvtIntRoundingMode")
      readInteger(Option, Options.FloatCvtIntRoundingMode);
  }
}

static void readRayTracing(const MDNode *Node, RayTraceShaderInfo &Info) {
  readInteger(findChild(Node, "hasTraceRayPayload"), Info.hasTraceRayPayload);
  readInteger(findChild(Node, "hasCallableData"), Info.hasCallableData);
  StringRef Kind = getString(getValue(findChild(Node, "callableShaderType")));
  Info.callableShaderType = StringSwitch<CallableShaderTypeMD>(Kind)
                                .Case("AnyHit", AnyHit)
                                .Case("Callable", Callable)
                                .Case("ClosestHit", ClosestHit)
                                .Case("Intersection", Intersection)
                                .Case("Miss", Miss)
                                .Case("RayGen", RayGen)
                                .Case("CallStackHandler", CallStackHandler)
                                .Default(Info.callableShaderType);
}

static void readFunction(const MDNode *Node, FunctionMetaData &Data) {
  readRayTracing(findChild(Node, "rtInfo"), Data.rtInfo);
  MDNode *Arguments = findChild(Node, ImplicitArgsName);
  if (!Arguments)
    return;
  Data.implicitArgInfoList.clear();
  for (Metadata *Argument : getChildren(Arguments))
    readInteger(findChild(asNode(Argument), "argId"),
                Data.implicitArgInfoList.emplace_back().argId);
}

/// The children of FuncMD alternate between a function and its entry.
static void forEachFunction(const MDNode *FuncMD,
                            function_ref<void(Function &, MDNode *)> Visit) {
  ArrayRef<MDOperand> Pairs = getChildren(FuncMD);
  for (; Pairs.size() >= 2; Pairs = Pairs.drop_front(2))
    if (auto *F =
            mdconst::dyn_extract_or_null<Function>(getValue(asNode(Pairs[0]))))
      Visit(*F, asNode(Pairs[1]));
}

void IGC::deserialize(ModuleMetaData &MD, const Module *M) {
  for (Metadata *Child : getChildren(getRoot(*M))) {
    MDNode *Node = asNode(Child);
    StringRef Name = getName(Node);
    if (Name == "compOpt")
      readOptions(Node, MD.compOpt);
    else if (Name == "pushInfo")
      readInteger(findChild(Node, "inlineConstantBufferSlot"),
                  MD.pushInfo.inlineConstantBufferSlot);
    else if (Name == "statefulResourcesNotAliased")
      readInteger(Node, MD.statefulResourcesNotAliased);
    else if (Name == "genericAccessesResolved")
      readInteger(Node, MD.genericAccessesResolved);
    else if (Name == "FuncMD")
      forEachFunction(Node, [&](Function &F, MDNode *Entry) {
        readFunction(Entry, MD.FuncMD[&F]);
      });
  }
}

/// Appends to the operands of FuncMD a pair that repeats \p Entry.
static void appendCopy(SmallVectorImpl<Metadata *> &Pairs,
                       const FunctionCopy &Copy, const MDNode *Entry) {
  LLVMContext &C = Copy.To->getContext();
  size_t Index = Pairs.size() / 2;
  auto Name = [&](const char *Prefix) -> Metadata * {
    return MDString::get(C, (Prefix + Twine(Index) + "]").str());
  };
  SmallVector<Metadata *> Fields = {Name("FuncMDValue[")};
  for (Metadata *Field : getChildren(Entry))
    if (Copy.Arguments == ImplicitArguments::Kept ||
        getName(asNode(Field)) != ImplicitArgsName)
      Fields.push_back(Field);
  Pairs.push_back(
      MDNode::get(C, {Name("FuncMDMap["), ValueAsMetadata::get(Copy.To)}));
  Pairs.push_back(MDNode::get(C, Fields));
}

static void copyInTree(Module &M, ArrayRef<FunctionCopy> Copies) {
  MDNode *Root = getRoot(M);
  MDNode *FuncMD = findChild(Root, "FuncMD");
  if (!FuncMD)
    return;
  DenseMap<Function *, MDNode *> Entries;
  forEachFunction(FuncMD,
                  [&](Function &F, MDNode *Entry) { Entries[&F] = Entry; });
  SmallVector<Metadata *> Pairs(FuncMD->op_begin(), FuncMD->op_end());
  for (const FunctionCopy &Copy : Copies)
    if (MDNode *Entry = Entries.lookup(Copy.From))
      appendCopy(Pairs, Copy, Entry);

  SmallVector<Metadata *> Sections(Root->op_begin(), Root->op_end());
  *find(Sections, FuncMD) = MDNode::get(M.getContext(), Pairs);
  M.getNamedMetadata(TreeName)->setOperand(
      0, MDNode::get(M.getContext(), Sections));
}

void IGC::copyFunctionMetaData(ModuleMetaData &MD,
                               ArrayRef<FunctionCopy> Copies) {
  if (Copies.empty())
    return;
  copyInTree(*Copies.front().From->getParent(), Copies);
  for (const FunctionCopy &Copy : Copies) {
    if (!MD.FuncMD.count(Copy.From))
      continue;
    FunctionMetaData Entry = MD.FuncMD.lookup(Copy.From);
    if (Copy.Arguments == ImplicitArguments::Dropped)
      Entry.implicitArgInfoList.clear();
    MD.FuncMD[Copy.To] = std::move(Entry);
  }
}
