// Emit.cpp - Writes a program as a function of LLVM IR.
//
// Each operation gives what the evaluator does, also where LLVM's instruction
// would give poison or trap. Denormals are flushed by instructions, as no mode
// of a processor does it for each type, and for some operations alone. That
// would treble the latency of each operation, so a first copy of the program
// only watches for a denormal, and a second one runs if it has seen any.

#include "Compiler/DeriveConstants.h"

#include "Compiler/DerivedConstants/Lowering.h"
#include "Compiler/DerivedConstants/Runtime/Encoding.h"
#include "common/IR/Intrinsics.h"

#include "llvm/IR/IRBuilder.h"

#include <map>

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

static constexpr unsigned NumLanes = 4;

namespace {

class Emitter {
public:
  Emitter(const Listing &Program, Function &F,
          const ProgramFunctionOptions &Options)
      : Program(Program), Inputs(Program.getInputs()), F(F), Options(Options),
        B(BasicBlock::Create(F.getContext(), "", &F)) {}

  void run();

private:
  using Values = ArrayRef<Value *>;

  Value *getAddress(Value *Base, uint32_t Offset, Type *T);
  Value *load(const UniformBlock &Block, uint32_t Offset, Type *T);
  bool flushes(const Operation &O, ValueType T) const;
  void flush(ArrayRef<ValueId> Ids);
  void emitOperations();
  void storeResults();
  Value *roundToOdd(Value *X);
  Value *emit(const Operation &O);
  Value *emitOnBits(Opcode Op, Type *T, Values X);
  Value *emitDivision(Opcode Op, Value *X, Value *Y);
  Value *emitOnFloats(Opcode Op, Type *T, Values X);
  Value *emitExtreme(Opcode Op, Value *X, Value *Y);
  Value *callMath(StringRef Name, Values X);
  Value *asInteger(Value *V) {
    Type *T = V->getType();
    return B.CreateBitCast(
        V, T->getWithNewType(B.getIntNTy(T->getScalarSizeInBits())));
  }

  const Listing &Program;
  const std::vector<ProgramInput> Inputs;
  Function &F;
  const ProgramFunctionOptions &Options;
  IRBuilder<> B;
  SmallVector<Value *> Pointers;
  std::vector<Value *> Results;
  /// Each float with its denormals flushed, if anything needs that.
  std::vector<Value *> Flushed;
  bool OnlyWatches = true;
  /// For each type, the least magnitudes that the first copy has had to flush.
  MapVector<Type *, Value *> Smallest;
};

} // namespace

/// These take no integer or float apart, and so never flush.
static bool worksOnBits(Opcode Op) {
  return Op <= Opcode::SCast || (Op >= Opcode::Add && Op <= Opcode::SLt) ||
         (Op >= Opcode::FNeg && Op <= Opcode::CopySign);
}

Value *Emitter::getAddress(Value *Base, uint32_t Offset, Type *T) {
  return B.CreateBitCast(
      B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Base, Offset),
      compat::getPointerTo(T, Options.AddressSpace));
}

Value *Emitter::load(const UniformBlock &Block, uint32_t Offset, Type *T) {
  auto In = find_if(Inputs, [&](const auto &I) { return I.Block == Block; });
  Align Own(std::min(T->getScalarSizeInBits() / 8, 4U));
  return B.CreateAlignedLoad(
      T, getAddress(Pointers[In - Inputs.begin()], Offset, T),
      commonAlignment(Own, Offset));
}

bool Emitter::flushes(const Operation &O, ValueType T) const {
  if (O.KeepsDenormals || worksOnBits(O.Op) || !isFloat(T))
    return false;
  if (T == ValueType::F16)
    return Program.Flush.Half;
  return T == ValueType::F32 ? Program.Flush.Float : Program.Flush.Double;
}

static Constant *getLeastNormal(Type *T) {
  return ConstantFP::get(
      T, APFloat::getSmallestNormalized(T->getScalarType()->getFltSemantics()));
}

/// Takes several lanes at a time, which LLVM's vectorizer would not find.
void Emitter::flush(ArrayRef<ValueId> Ids) {
  Type *Float = Results[Ids[0]]->getType();
  Value *All = Constant::getNullValue(FixedVectorType::get(Float, NumLanes));
  for (unsigned Lane = 0; Lane < Ids.size(); ++Lane)
    All = B.CreateInsertElement(All, Flushed[Ids[Lane]] = Results[Ids[Lane]],
                                Lane);
  Value *Bits = asInteger(All);
  APInt Sign = APInt::getSignMask(Float->getScalarSizeInBits());
  Value *Size = B.CreateAnd(Bits, ~Sign);
  if (OnlyWatches) {
    // A zero becomes a NaN, which is never the least.
    Value *Below = B.CreateSub(Size, ConstantInt::get(Size->getType(), 1));
    Below = B.CreateBitCast(Below, All->getType());
    Value *&Least = Smallest[Float];
    if (!Least)
      Least = getLeastNormal(All->getType());
    Least = B.CreateSelect(B.CreateFCmpOLT(Below, Least), Below, Least);
    return;
  }
  Value *IsTiny =
      B.CreateICmpULT(Size, asInteger(getLeastNormal(All->getType())));
  All = B.CreateBitCast(B.CreateSelect(IsTiny, B.CreateAnd(Bits, Sign), Bits),
                        All->getType());
  for (unsigned Lane = 0; Lane < Ids.size(); ++Lane) {
    ValueId Id = Ids[Lane];
    Flushed[Id] = B.CreateExtractElement(All, Lane);
    if (flushes(Program.Operations[Id], Program.getType(Id)))
      Results[Id] = Flushed[Id];
  }
}

Value *Emitter::emitDivision(Opcode Op, Value *X, Value *Y) {
  Type *T = X->getType();
  bool IsSigned = Op == Opcode::SDiv || Op == Opcode::SRem;
  bool IsRemainder = Op == Opcode::URem || Op == Opcode::SRem;
  // In an i1, even the divisor 1 is -1.
  Type *Wide = T->isIntegerTy(1) ? B.getInt8Ty() : T;
  X = B.CreateIntCast(X, Wide, IsSigned);
  Y = B.CreateIntCast(Y, Wide, IsSigned);
  Constant *Ones = Constant::getAllOnesValue(Wide);
  Value *IsZero = B.CreateIsNull(Y);
  Value *Negates = IsSigned ? B.CreateICmpEQ(Y, Ones) : B.getFalse();
  Y = B.CreateSelect(B.CreateOr(IsZero, Negates), ConstantInt::get(Wide, 1), Y);
  Value *Result;
  if (IsRemainder) {
    Result = IsSigned ? B.CreateSRem(X, Y) : B.CreateURem(X, Y);
  } else if (IsSigned) {
    Result = B.CreateSDiv(X, Y);
    Result = B.CreateSelect(Negates, B.CreateNeg(X), Result);
  } else {
    Result = B.CreateUDiv(X, Y);
  }
  return B.CreateTrunc(B.CreateSelect(IsZero, IsRemainder ? X : Ones, Result),
                       T);
}

/// Returns LLVM's intrinsic for \p Op, if its operands are those of \p Op.
static Intrinsic::ID findIntrinsic(Opcode Op) {
  for (Intrinsic::ID ID :
       {Intrinsic::uadd_sat, Intrinsic::sadd_sat, Intrinsic::usub_sat,
        Intrinsic::ssub_sat, Intrinsic::umin, Intrinsic::umax, Intrinsic::smin,
        Intrinsic::smax, Intrinsic::fshl, Intrinsic::fshr, Intrinsic::ctpop,
        Intrinsic::bitreverse, Intrinsic::bswap, Intrinsic::fabs,
        Intrinsic::copysign})
    if (getIntrinsicOpcode(Intrinsic::getBaseName(ID).split('.').second) == Op)
      return ID;
  return Intrinsic::not_intrinsic;
}

static Instruction::BinaryOps findBinaryOperator(Opcode Op) {
  unsigned Code = Instruction::BinaryOpsBegin;
  while (Code != Instruction::BinaryOpsEnd && getLanewiseOpcode(Code) != Op)
    ++Code;
  return Instruction::BinaryOps(Code);
}

Value *Emitter::emitOnBits(Opcode Op, Type *T, Values X) {
  unsigned Width = T->getScalarSizeInBits();
  if (Op == Opcode::ByteSwap && Width == 8)
    return X[0];
  if (Intrinsic::ID ID = findIntrinsic(Op))
    return B.CreateIntrinsic(ID, T, X);
  switch (Op) {
  case Opcode::Select:
    return B.CreateSelect(X[0], X[1], X[2]);
  case Opcode::Bitcast:
    return B.CreateBitCast(X[0], T);
  case Opcode::UCast:
  case Opcode::SCast:
    return B.CreateIntCast(X[0], T, Op == Opcode::SCast);
  case Opcode::UDiv:
  case Opcode::SDiv:
  case Opcode::URem:
  case Opcode::SRem:
    return emitDivision(Op, X[0], X[1]);
  case Opcode::UMulH:
  case Opcode::SMulH: {
    Type *Wide = B.getIntNTy(std::max(2 * Width, 8U));
    Value *First = B.CreateIntCast(X[0], Wide, Op == Opcode::SMulH);
    Value *Second = B.CreateIntCast(X[1], Wide, Op == Opcode::SMulH);
    return B.CreateTrunc(B.CreateLShr(B.CreateMul(First, Second), Width), T);
  }
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
    return B.CreateBinOp(findBinaryOperator(Op), X[0],
                         B.CreateAnd(X[1], Width - 1));
  case Opcode::Abs:
    return B.CreateBinaryIntrinsic(Intrinsic::abs, X[0], B.getFalse());
  case Opcode::Ctlz:
    return B.CreateBinaryIntrinsic(Intrinsic::ctlz, X[0], B.getFalse());
  case Opcode::Cttz:
    return B.CreateBinaryIntrinsic(Intrinsic::cttz, X[0], B.getFalse());
  case Opcode::Eq:
    return B.CreateICmpEQ(X[0], X[1]);
  case Opcode::ULt:
    return B.CreateICmpULT(X[0], X[1]);
  case Opcode::SLt:
    return B.CreateICmpSLT(X[0], X[1]);
  case Opcode::FNeg:
    return B.CreateFNeg(X[0]);
  default:
    return B.CreateBinOp(findBinaryOperator(Op), X[0], X[1]);
  }
}

/// LLVM's own leave open the sign of a zero, or a signaling NaN.
Value *Emitter::emitExtreme(Opcode Op, Value *X, Value *Y) {
  Value *IsEqual = B.CreateFCmpOEQ(X, Y), *Bits = asInteger(X);
  Value *IsNegative =
      B.CreateICmpSLT(Bits, Constant::getNullValue(Bits->getType()));
  Value *IsLess = B.CreateSelect(IsEqual, IsNegative, B.CreateFCmpOLT(X, Y));
  Value *Ordered = Op == Opcode::MinNum || Op == Opcode::Minimum
                       ? B.CreateSelect(IsLess, X, Y)
                       : B.CreateSelect(IsLess, Y, X);
  Value *Unordered = Op == Opcode::Minimum || Op == Opcode::Maximum
                         ? B.CreateFAdd(X, Y)
                         : B.CreateSelect(B.CreateFCmpUNO(X, X), Y, X);
  return B.CreateSelect(B.CreateFCmpUNO(X, Y), Unordered, Ordered);
}

/// Returns the name of a function in the math library of \p Target.
static std::string getSymbol(const Triple &Target, StringRef Name,
                             ArrayRef<Type *> Types) {
  bool IsFloat = Types[0]->isFloatTy();
  if (Target.isAMDGPU())
    return ("__ocml_" + Name + (IsFloat ? "_f32" : "_f64")).str();
  if (!Target.isSPIR())
    return ((Target.isNVPTX() ? "__nv_" : "") + Name + (IsFloat ? "f" : ""))
        .str();
  std::string Mangled = "_Z" + utostr(Name.size()) + Name.str();
  for (Type *T : Types)
    Mangled += T->isIntegerTy() ? 'i' : T->isFloatTy() ? 'f' : 'd';
  return Mangled;
}

/// What needs no library on any target is an intrinsic.
Value *Emitter::callMath(StringRef Name, Values X) {
  Module &M = *F.getParent();
  Type *T = X[0]->getType();
  if (isOneOf(Name, "fma sqrt floor ceil trunc round rint"))
    return B.CreateIntrinsic(findIntrinsics(Name)[0], T, X);

  SmallVector<Type *, 3> Types;
  for (Value *Operand : X)
    Types.push_back(Operand->getType());
  Triple Target(compat::getTripleName(M));
  bool IsOpenCL = Target.isSPIR();
  std::string Symbol = getSymbol(Target, Name, Types);
  FunctionCallee Callee =
      M.getOrInsertFunction(Symbol, FunctionType::get(T, Types, false));
  CallInst *Call = B.CreateCall(Callee, X);
  if (auto *Declared = dyn_cast<Function>(Callee.getCallee());
      Declared && IsOpenCL) {
    Declared->setCallingConv(CallingConv::SPIR_FUNC);
    Call->setCallingConv(CallingConv::SPIR_FUNC);
  }
  return Call;
}

/// The result may still be wider than \p T.
Value *Emitter::emitOnFloats(Opcode Op, Type *T, Values X) {
  switch (Op) {
  case Opcode::FCast:
    return X[0];
  case Opcode::FToU:
  case Opcode::FToS:
    return B.CreateIntrinsic(Op == Opcode::FToU ? Intrinsic::fptoui_sat
                                                : Intrinsic::fptosi_sat,
                             {T, X[0]->getType()}, X);
  case Opcode::UToF:
    return B.CreateUIToFP(X[0], T->isHalfTy() ? B.getFloatTy() : T);
  case Opcode::SToF:
    return B.CreateSIToFP(X[0], T->isHalfTy() ? B.getFloatTy() : T);
  case Opcode::FEq:
    return B.CreateFCmpOEQ(X[0], X[1]);
  case Opcode::FNe:
    return B.CreateFCmpONE(X[0], X[1]);
  case Opcode::FLt:
    return B.CreateFCmpOLT(X[0], X[1]);
  case Opcode::FLe:
    return B.CreateFCmpOLE(X[0], X[1]);
  case Opcode::FOrd:
    return B.CreateFCmpORD(X[0], X[1]);
  case Opcode::MinNum:
  case Opcode::MaxNum:
  case Opcode::Minimum:
  case Opcode::Maximum:
    return emitExtreme(Op, X[0], X[1]);
  case Opcode::FRem:
    // The GPUs' code generators make an estimate of the instruction.
    return callMath("fmod", X);
  case Opcode::RoundEven:
    return callMath("rint", X);
  case Opcode::Powi:
    return emitOnFloats(Opcode::Pow, T,
                        {X[0], B.CreateSIToFP(X[1], X[0]->getType())});
  case Opcode::Pow: {
    // C libraries disagree on these if the other operand is a signaling NaN.
    Constant *One = ConstantFP::get(X[0]->getType(), 1);
    Value *IsOne = B.CreateFCmpOEQ(X[0], One);
    IsOne = B.CreateOr(
        IsOne, B.CreateFCmpOEQ(X[1], ConstantFP::get(X[1]->getType(), 0)));
    return B.CreateSelect(IsOne, One, callMath("pow", X));
  }
  default:
    Instruction::BinaryOps Code = findBinaryOperator(Op);
    return Code == Instruction::BinaryOpsEnd ? callMath(getName(Op), X)
                                             : B.CreateBinOp(Code, X[0], X[1]);
  }
}

/// Returns a float that rounds to the same half as the double \p X. Few targets
/// convert directly, and their libraries disagree on how a half is returned.
Value *Emitter::roundToOdd(Value *X) {
  Value *Near = B.CreateFPTrunc(X, B.getFloatTy());
  Value *Back = B.CreateFPExt(Near, X->getType());
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Value *IsAbove =
      B.CreateFCmpOGT(B.CreateUnaryIntrinsic(Intrinsic::fabs, Back), Size);
  Value *Bits = asInteger(Near);
  Bits = B.CreateSub(Bits, B.CreateZExt(IsAbove, B.getInt32Ty()));
  Value *IsInexact = B.CreateZExt(B.CreateFCmpONE(Back, X), B.getInt32Ty());
  return B.CreateBitCast(B.CreateOr(Bits, IsInexact), B.getFloatTy());
}

Value *Emitter::emit(const Operation &O) {
  Type *T = getIRType(O.Type, F.getContext());
  if (O.Op == Opcode::Constant)
    return makeConstant(T, O.Immediate);
  if (O.Op == Opcode::Load) {
    BufferAddress Address = BufferAddress::unpack(O.Immediate);
    return load(Address.getBlock(), Address.Offset, T);
  }
  if (O.Op == Opcode::ResInfo) {
    ResourceField Field = ResourceField::unpack(O.Immediate);
    return load(Field.getBlock(), 4 * Field.Component, T);
  }

  SmallVector<Value *, 3> X;
  for (unsigned I = 0; I < getArity(O.Op); ++I) {
    ValueId Id = O.Operands[I];
    X.push_back(flushes(O, Program.getType(Id)) ? Flushed[Id] : Results[Id]);
  }
  if (worksOnBits(O.Op))
    return emitOnBits(O.Op, T, X);

  // The evaluator computes in these types, and rounds afterwards.
  for (Value *&Operand : X) {
    bool IsHalf = Operand->getType()->isHalfTy();
    if (Operand->getType()->isFloatingPointTy() &&
        (O.Op == Opcode::Powi || (O.Op == Opcode::Fma && IsHalf)))
      Operand = B.CreateFPExt(Operand, B.getDoubleTy());
    else if (IsHalf)
      Operand = B.CreateFPExt(Operand, B.getFloatTy());
  }
  Value *Result = emitOnFloats(O.Op, T, X);
  if (T->isHalfTy() && Result->getType()->isDoubleTy())
    Result = roundToOdd(Result);
  return isFloat(O.Type) ? B.CreateFPCast(Result, T) : Result;
}

/// Those of one kind and one depth are independent, and are flushed together.
void Emitter::emitOperations() {
  size_t Size = Program.Operations.size();
  Results.resize(Size);
  Flushed.resize(Size);
  std::vector<unsigned> Depths(Size);
  std::vector<bool> IsFlushed(Size);
  std::map<std::tuple<unsigned, Opcode, ValueType>, std::vector<ValueId>>
      Groups;
  for (size_t Id = 0; Id < Size; ++Id) {
    const Operation &O = Program.Operations[Id];
    IsFlushed[Id] = flushes(O, O.Type);
    for (ValueId Operand :
         ArrayRef<ValueId>(O.Operands).take_front(getArity(O.Op))) {
      Depths[Id] = std::max(Depths[Id], Depths[Operand] + 1);
      if (flushes(O, Program.getType(Operand)))
        IsFlushed[Operand] = true;
    }
    Groups[{Depths[Id], O.Op, O.Type}].push_back(Id);
  }
  for (auto &[Key, Ids] : Groups) {
    if (std::get<Opcode>(Key) == Opcode::Load)
      llvm::stable_sort(Ids, [&](ValueId First, ValueId Second) {
        return Program.Operations[First].Immediate <
               Program.Operations[Second].Immediate;
      });
    for (ValueId Id : Ids)
      Results[Id] = emit(Program.Operations[Id]);
    erase_if(Ids, [&](ValueId Id) { return !IsFlushed[Id]; });
    for (size_t Start = 0; Start < Ids.size(); Start += NumLanes)
      flush(ArrayRef<ValueId>(Ids).drop_front(Start).take_front(NumLanes));
  }
}

void Emitter::run() {
  Type *Pointer = compat::getPointerTo(B.getInt8Ty(), Options.AddressSpace);
  for (unsigned I = 0; I < Inputs.size(); ++I)
    Pointers.push_back(Options.TakesArray
                           ? B.CreateLoad(Pointer, B.CreateConstInBoundsGEP1_32(
                                                       Pointer, F.getArg(0), I))
                           : static_cast<Value *>(F.getArg(I)));
  emitOperations();
  if (Smallest.empty())
    return storeResults();
  Value *Seen = B.getFalse();
  for (Value *Least : make_second_range(Smallest))
    Seen = B.CreateOr(B.CreateOrReduce(B.CreateFCmpOLT(
                          Least, getLeastNormal(Least->getType()))),
                      Seen);
  BasicBlock *Usual = BasicBlock::Create(F.getContext(), "usual", &F);
  BasicBlock *Flushing = BasicBlock::Create(F.getContext(), "flushing", &F);
  B.CreateCondBr(Seen, Flushing, Usual);
  B.SetInsertPoint(Usual);
  storeResults();
  B.SetInsertPoint(Flushing);
  OnlyWatches = false;
  emitOperations();
  storeResults();
}

/// It follows every load, because the results may share memory with an input.
void Emitter::storeResults() {
  uint32_t Offset = 0;
  for (ValueId Id : Program.Results) {
    Value *Result = Results[Id];
    if (Result->getType()->getScalarSizeInBits() < 32)
      Result = B.CreateZExt(asInteger(Result), B.getInt32Ty());
    B.CreateAlignedStore(
        Result,
        getAddress(F.getArg(F.arg_size() - 1), Offset, Result->getType()),
        Align(4));
    Offset += 4 * getDwords(Program.getType(Id));
  }
  B.CreateRetVoid();
}

Expected<Function *>
IGC::emitProgramFunction(ArrayRef<uint8_t> Bytes, Module &M, StringRef Name,
                         const ProgramFunctionOptions &Options) {
  auto Fail = [](const Twine &Cause) {
    return createStringError(inconvertibleErrorCode(), Cause);
  };
  std::string Cause;
  std::optional<Listing> Program = decode(Bytes.data(), Bytes.size(), Cause);
  if (!Program)
    return Fail(Cause);
  if (M.getNamedValue(Name) || Name.take_front(5) == "llvm.")
    return Fail("the name @" + Name + " is taken");
  if (M.getDataLayout().isBigEndian())
    return Fail("the module's data layout is big-endian");

  LLVMContext &C = M.getContext();
  Type *Pointer =
      compat::getPointerTo(Type::getInt8Ty(C), Options.AddressSpace);
  SmallVector<Type *> Parameters(Program->getInputs().size(), Pointer);
  if (Options.TakesArray)
    Parameters = {compat::getPointerTo(Pointer, Options.AddressSpace)};
  Parameters.push_back(Pointer);
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(C), Parameters, false),
                       Function::ExternalLinkage, Name, M);
  F->setDoesNotThrow();
  // Otherwise this project's passes would take it for one that flushes.
  F->addFnAttr("denormal-fp-math", "ieee,ieee");
  Emitter(*Program, *F, Options).run();
  return F;
}
