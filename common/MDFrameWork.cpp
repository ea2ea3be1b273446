// MDFrameWork.cpp - Reads and writes the !IGCMetadata tree.
//
// Every node is !{!"name", value} or !{!"name", children...}. A node of another
// shape is passed over, as IGC passes over the names that it does not know.

#include "common/MDFrameWork.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"

#include <deque>

using namespace llvm;
using namespace IGC;

static constexpr StringLiteral TreeName = "IGCMetadata";
static constexpr StringLiteral FunctionsName = "FuncMD";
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

//===----------------------------------------------------------------------===//
// The fields
//===----------------------------------------------------------------------===//

static constexpr StringLiteral DenormModeNames[] = {
    "FLOAT_DENORM_FLUSH_TO_ZERO", "FLOAT_DENORM_RETAIN"};
static constexpr StringLiteral ShaderTypeNames[] = {
    "AnyHit", "Callable", "ClosestHit",       "Intersection",
    "Miss",   "RayGen",   "CallStackHandler", "NumberOfCallableShaderTypes"};

static ArrayRef<StringLiteral> getEnumerators(Float_DenormMode) {
  return DenormModeNames;
}
static ArrayRef<StringLiteral> getEnumerators(CallableShaderTypeMD) {
  return ShaderTypeNames;
}

/// Calls \p Visit with the name and the value of each field of \p Data.
template <typename DataT, typename VisitorT>
static void forEachField(DataT &Data, VisitorT Visit) {
  using T = std::remove_const_t<DataT>;
  if constexpr (std::is_same_v<T, ModuleMetaData>) {
    Visit("compOpt", Data.compOpt);
    Visit(FunctionsName, Data.FuncMD);
    Visit("pushInfo", Data.pushInfo);
    Visit("statefulResourcesNotAliased", Data.statefulResourcesNotAliased);
    Visit("genericAccessesResolved", Data.genericAccessesResolved);
  } else if constexpr (std::is_same_v<T, CompOptions>) {
    Visit("FiniteMathOnly", Data.FiniteMathOnly);
    Visit("NoNaNs", Data.NoNaNs);
    Visit("FastRelaxedMath", Data.FastRelaxedMath);
    Visit("FloatDenormMode16", Data.FloatDenormMode16);
    Visit("FloatDenormMode32", Data.FloatDenormMode32);
    Visit("FloatDenormMode64", Data.FloatDenormMode64);
    Visit("FloatRoundingMode", Data.FloatRoundingMode);
    Visit("FloatCvtIntRoundingMode", Data.FloatCvtIntRoundingMode);
    Visit("CorrectlyRoundedDivSqrt", Data.CorrectlyRoundedDivSqrt);
  } else if constexpr (std::is_same_v<T, PushInfo>) {
    Visit("inlineConstantBufferSlot", Data.inlineConstantBufferSlot);
  } else if constexpr (std::is_same_v<T, FunctionMetaData>) {
    Visit(ImplicitArgsName, Data.implicitArgInfoList);
    Visit("rtInfo", Data.rtInfo);
  } else if constexpr (std::is_same_v<T, RayTraceShaderInfo>) {
    Visit("callableShaderType", Data.callableShaderType);
    Visit("hasTraceRayPayload", Data.hasTraceRayPayload);
    Visit("hasCallableData", Data.hasCallableData);
  } else {
    Visit("argId", Data.argId);
  }
}

using FunctionMap = decltype(ModuleMetaData::FuncMD);
using ArgumentList = decltype(FunctionMetaData::implicitArgInfoList);

/// The children of FuncMD alternate between a function and its entry.
static void forEachFunction(const MDNode *FuncMD,
                            function_ref<void(Function &, MDNode *)> Visit) {
  ArrayRef<MDOperand> Pairs = getChildren(FuncMD);
  for (; Pairs.size() >= 2; Pairs = Pairs.drop_front(2))
    if (auto *F =
            mdconst::dyn_extract_or_null<Function>(getValue(asNode(Pairs[0]))))
      Visit(*F, asNode(Pairs[1]));
}

static DenseMap<Function *, MDNode *> getEntries(const MDNode *FuncMD) {
  DenseMap<Function *, MDNode *> Entries;
  forEachFunction(FuncMD,
                  [&](Function &F, MDNode *Entry) { Entries[&F] = Entry; });
  return Entries;
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

/// Leaves \p Field as it is if \p Node is null, or has nothing for it.
template <typename T> static void readField(const MDNode *Node, T &Field) {
  if (!Node)
    return;
  if constexpr (std::is_same_v<T, FunctionMap>) {
    forEachFunction(
        Node, [&](Function &F, MDNode *Entry) { readField(Entry, Field[&F]); });
  } else if constexpr (std::is_same_v<T, ArgumentList>) {
    Field.clear();
    for (Metadata *Argument : getChildren(Node))
      readField(asNode(Argument), Field.emplace_back());
  } else if constexpr (std::is_class_v<T>) {
    forEachField(Field, [&](StringRef Name, auto &Member) {
      readField(findChild(Node, Name), Member);
    });
  } else if constexpr (std::is_enum_v<T>) {
    ArrayRef<StringLiteral> Names = getEnumerators(Field);
    size_t Index = find(Names, getString(getValue(Node))) - Names.begin();
    // IGC writes an enumerator as its name. People write this one as a number.
    if constexpr (std::is_same_v<T, Float_DenormMode>)
      readField(Node, Index);
    if (Index < Names.size())
      Field = static_cast<T>(Index);
  } else if (auto *C =
                 mdconst::dyn_extract_or_null<ConstantInt>(getValue(Node))) {
    Field = static_cast<T>(C->getLimitedValue());
  }
}

void IGC::deserialize(ModuleMetaData &MD, const Module *M) {
  readField(getRoot(*M), MD);
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

namespace {

/// Each `write` returns the node for a field, given the node that it had before
/// or null. It keeps all that `readField` passes over.
class Writer {
public:
  explicit Writer(Module &M) : M(M) {}

  template <typename T>
  MDNode *write(const Twine &Name, const T &Field, const MDNode *Old) {
    if constexpr (std::is_class_v<T>)
      return writeStruct(Name, Field, Old);
    else if constexpr (std::is_enum_v<T>)
      return getNode(Name, spell(Field, getValue(Old)));
    else
      return getNode(Name,
                     ConstantAsMetadata::get(ConstantInt::get(
                         IntegerType::get(M.getContext(),
                                          std::is_same_v<T, bool> ? 1 : 32),
                         Field, std::is_signed_v<T>)));
  }

  MDNode *write(const Twine &Name, const ArgumentList &List, const MDNode *Old);
  MDNode *write(const Twine &Name, const FunctionMap &Map, const MDNode *Old);

private:
  MDNode *getNode(const Twine &Name, ArrayRef<Metadata *> Children) {
    SmallVector<Metadata *> Operands = {
        MDString::get(M.getContext(), Name.str())};
    append_range(Operands, Children);
    return MDNode::get(M.getContext(), Operands);
  }

  template <typename T> Metadata *spell(T Value, Metadata *Old) {
    ArrayRef<StringLiteral> Names = getEnumerators(Value);
    // A newer IGC has more kinds of shader, which read as the last enumerator.
    if constexpr (std::is_same_v<T, CallableShaderTypeMD>)
      if (Value == NumberOfCallableShaderTypes && !getString(Old).empty() &&
          !is_contained(Names, getString(Old)))
        return Old;
    return MDString::get(M.getContext(), Names[Value]);
  }

  template <typename T>
  MDNode *writeStruct(const Twine &Name, const T &Data, const MDNode *Old) {
    SmallVector<Metadata *> Children(getChildren(Old).begin(),
                                     getChildren(Old).end());
    forEachField(Data, [&](StringRef FieldName, const auto &Member) {
      MDNode *Before = findChild(Old, FieldName);
      (Before ? *find(Children, Before) : Children.emplace_back()) =
          write(FieldName, Member, Before);
    });
    return getNode(Name, Children);
  }

  Module &M;
};

} // namespace

/// An argument's other fields follow its id, wherever that has moved to.
MDNode *Writer::write(const Twine &Name, const ArgumentList &List,
                      const MDNode *Old) {
  std::map<int, std::deque<const MDNode *>> ById;
  for (Metadata *Child : getChildren(Old)) {
    ArgInfoMD Argument;
    readField(asNode(Child), Argument);
    ById[Argument.argId].push_back(asNode(Child));
  }
  SmallVector<Metadata *> Children;
  for (const ArgInfoMD &Argument : List) {
    std::deque<const MDNode *> &Same = ById[Argument.argId];
    Children.push_back(write(Name + "Vec[" + Twine(Children.size()) + "]",
                             Argument, Same.empty() ? nullptr : Same.front()));
    if (!Same.empty())
      Same.pop_front();
  }
  return getNode(Name, Children);
}

MDNode *Writer::write(const Twine &Name, const FunctionMap &Map,
                      const MDNode *Old) {
  DenseMap<Function *, MDNode *> Entries = getEntries(Old);
  // A key dangles once its function is erased.
  SmallPtrSet<const Function *, 16> Present;
  for (const Function &F : M)
    Present.insert(&F);
  SmallVector<Metadata *> Children;
  for (const auto &[F, Data] : Map) {
    if (!Present.count(F))
      continue;
    std::string Index = "[" + std::to_string(Children.size() / 2) + "]";
    Children.push_back(getNode(Name + "Map" + Index, ValueAsMetadata::get(F)));
    Children.push_back(write(Name + "Value" + Index, Data, Entries.lookup(F)));
  }
  return getNode(Name, Children);
}

void IGC::serialize(const ModuleMetaData &MD, Module *M) {
  MDNode *Root = Writer(*M).write("ModuleMD", MD, getRoot(*M));
  NamedMDNode *Tree = M->getOrInsertNamedMetadata(TreeName);
  if (Tree->getNumOperands())
    Tree->setOperand(0, Root);
  else
    Tree->addOperand(Root);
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
  MDNode *FuncMD = findChild(Root, FunctionsName);
  if (!FuncMD)
    return;
  DenseMap<Function *, MDNode *> Entries = getEntries(FuncMD);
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
