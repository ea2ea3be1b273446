// Kernels.cpp - Passes a kernel the results of its program as parameters.

#include "Compiler/DerivedConstants/Kernels.h"

#include "Compiler/DeriveConstants.h"
#include "Compiler/DerivedConstants/Runtime/Encoding.h"
#include "common/LLVMCompat/IR.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

static constexpr char ProgramKind[] = "igc.derived_constants";

/// The least that OpenCL lets CL_DEVICE_MAX_PARAMETER_SIZE be.
static constexpr uint64_t MaxParameterBytes = 1024;

ArrayRef<uint8_t> IGC::getKernelProgram(const Function &Kernel) {
  const MDNode *Node = Kernel.getMetadata(ProgramKind);
  const auto *Bytes = Node && Node->getNumOperands()
                          ? dyn_cast_or_null<MDString>(Node->getOperand(0))
                          : nullptr;
  return Bytes ? arrayRefFromStringRef(Bytes->getString())
               : ArrayRef<uint8_t>();
}

KernelLists::KernelLists(const Module &M) {
  auto ForEach = [&](StringRef Name,
                     function_ref<void(Function &, MDNode &)> Do) {
    if (NamedMDNode *List = M.getNamedMetadata(Name))
      for (MDNode *Entry : List->operands())
        if (Entry->getNumOperands() > 1)
          if (auto *F =
                  mdconst::dyn_extract_or_null<Function>(Entry->getOperand(0)))
            Do(*F, *Entry);
  };
  ForEach("opencl.kernels",
          [&](Function &F, MDNode &Own) { Entries[&F] = &Own; });
  ForEach("nvvm.annotations", [&](Function &F, MDNode &Own) {
    auto *Key = dyn_cast_or_null<MDString>(Own.getOperand(1));
    if (Key && Key->getString() == "kernel")
      Annotated.insert(&F);
  });
}

const char *derived::findKernelObstacle(Function &F, const KernelLists &Lists,
                                        const PassEnvironment &Environment) {
  constexpr CallingConv::ID Conventions[] = {CallingConv::SPIR_KERNEL,
                                             CallingConv::PTX_Kernel,
                                             CallingConv::AMDGPU_KERNEL};
  if (!is_contained(Conventions, F.getCallingConv()) &&
      !Lists.Annotated.count(&F))
    return "it is no kernel";
  if (F.hasMetadata(ProgramKind))
    return "it has a program already";
  // That list has tables of its own for the parameters, and puts some last.
  if (Environment.hasFunctionList())
    return "Intel's front end has already listed its parameters";
  F.removeDeadConstantUsers();
  if (!F.use_empty() || F.isVarArg())
    return "the module itself uses the kernel";
  return nullptr;
}

CompOptions derived::getKernelOptions(const Function &F, CompOptions Options) {
  if (F.getParent()->getNamedMetadata("IGCMetadata"))
    return Options;
  auto Obey = [&](Float_DenormMode &Mode, const fltSemantics &Format) {
    if (F.getDenormalMode(Format) == DenormalMode::getIEEE())
      Mode = FLOAT_DENORM_RETAIN;
  };
  Obey(Options.FloatDenormMode16, APFloat::IEEEhalf());
  Obey(Options.FloatDenormMode32, APFloat::IEEEsingle());
  Obey(Options.FloatDenormMode64, APFloat::IEEEdouble());
  return Options;
}

unsigned KernelParameters::countFreeDwords() const {
  const DataLayout &DL = Old.getParent()->getDataLayout();
  uint64_t Bytes = 0;
  for (const Argument &Parameter : Old.args()) {
    Type *T = Parameter.getType();
    if (Parameter.hasByValAttr() || Parameter.hasByRefAttr())
      T = Parameter.getPointeeInMemoryValueType();
    Bytes = T->isSized() ? alignTo(Bytes, DL.getABITypeAlign(T)) +
                               DL.getTypeAllocSize(T).getKnownMinValue()
                         : alignTo(Bytes, 8) + 8;
  }
  return std::min<uint64_t>(
      MaxDwords, (MaxParameterBytes - std::min(Bytes, MaxParameterBytes)) / 4);
}

static std::string getParameterName(unsigned Dword) {
  return "derived" + utostr(Dword);
}

/// Returns what the list \p Kind says of a new parameter, or null if it is no
/// list of parameters.
static Metadata *describeParameter(StringRef Kind, unsigned Dword,
                                   Metadata *Sample, LLVMContext &C) {
  if (Kind == "spirv.ParameterDecorations")
    return MDNode::get(C, {});
  if (!Kind.consume_front("kernel_arg_"))
    return nullptr;
  if (auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Sample))
    return ConstantAsMetadata::get(ConstantInt::getSigned(
        Number->getType(), Kind == "buffer_location" ? -1 : 0));
  if (Kind == "addr_space")
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(C), 0));
  if (Kind == "name")
    return MDString::get(C, getParameterName(Dword));
  if (Kind == "access_qual")
    return MDString::get(C, "none");
  return MDString::get(C, Kind == "type" || Kind == "base_type" ? "uint" : "");
}

static MDNode *extendList(StringRef Kind, MDNode *List, unsigned Dwords) {
  SmallVector<Metadata *> Entries(List->op_begin(), List->op_end());
  Metadata *Sample = Entries.empty() ? nullptr : Entries.back();
  for (unsigned Dword = 0; Dword < Dwords; ++Dword) {
    Entries.push_back(
        describeParameter(Kind, Dword, Sample, List->getContext()));
    if (!Entries.back())
      return List;
  }
  return MDNode::get(List->getContext(), Entries);
}

/// SPIR 1.2 keeps the lists in the module, each with its kind first.
static void extendLists(MDNode &Entry, unsigned Dwords) {
  for (unsigned I = 1; I < Entry.getNumOperands(); ++I)
    if (auto *List = dyn_cast_or_null<MDNode>(Entry.getOperand(I));
        List && List->getNumOperands())
      if (auto *Kind = dyn_cast_or_null<MDString>(List->getOperand(0)))
        Entry.replaceOperandWith(I,
                                 extendList(Kind->getString(), List, Dwords));
}

void KernelParameters::reserve(unsigned ResultDwords) {
  // Results that are literals need no parameter.
  if (!ResultDwords)
    return;
  LLVMContext &C = Old.getContext();
  SmallVector<Type *> Types(to_vector<8>(Old.getFunctionType()->params()));
  Types.append(ResultDwords, Type::getInt32Ty(C));
  New = Function::Create(FunctionType::get(Old.getReturnType(), Types, false),
                         Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->setComdat(Old.getComdat());
  New->takeName(&Old);
  compat::moveBlocks(Old, *New);
  for (auto [Was, Is] : zip(Old.args(), New->args())) {
    Is.takeName(&Was);
    Was.replaceAllUsesWith(&Is);
  }
  for (unsigned Dword = 0; Dword < ResultDwords; ++Dword) {
    Argument *Parameter = New->getArg(Old.arg_size() + Dword);
    Parameter->setName(getParameterName(Dword));
    Parameter->addAttr(Attribute::NoUndef);
  }

  SmallVector<StringRef> Kinds;
  C.getMDKindNames(Kinds);
  SmallVector<std::pair<unsigned, MDNode *>> Attached;
  Old.getAllMetadata(Attached);
  for (auto [Kind, Node] : Attached)
    New->addMetadata(Kind, *extendList(Kinds[Kind], Node, ResultDwords));
  if (Entry)
    extendLists(*Entry, ResultDwords);
}

Value *KernelParameters::read(IRBuilderBase &B, Type *T, unsigned Dword) {
  Value *Bits = New->getArg(Old.arg_size() + Dword);
  if (T->getScalarSizeInBits() <= 32)
    return B.CreateBitCast(
        B.CreateTrunc(Bits, B.getIntNTy(T->getScalarSizeInBits())), T);
  Value *Pair = PoisonValue::get(FixedVectorType::get(B.getInt32Ty(), 2));
  for (unsigned Half : {0, 1})
    Pair = B.CreateInsertElement(
        Pair, New->getArg(Old.arg_size() + Dword + Half), B.getInt32(Half));
  return B.CreateBitCast(Pair, T);
}

void KernelParameters::publish(const ProgramBuilder &Draft) {
  if (!New)
    return;
  Draft.appendTo(Program);
  std::vector<uint8_t> Bytes = encode(Program.getListing());
  LLVMContext &C = New->getContext();
  New->setMetadata(ProgramKind,
                   MDNode::get(C, MDString::get(C, toStringRef(Bytes))));
}
