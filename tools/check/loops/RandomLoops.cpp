// RandomLoops.cpp - Writes random programs of loops, memory and aggregate phis.
//
// The program is built from statements over variables in allocas, which are
// then promoted: that makes the phis, of aggregates among others.

#include "tools/check/loops/RandomLoops.h"

#include "common/LLVMCompat/IR.h"
#include "tools/check/execute/Random.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace IGC;

constexpr unsigned NumScalars = 4, NumDwords = 16, MaxDepth = 3;

namespace {

class ProgramWriter {
public:
  ProgramWriter(Module &M, uint64_t Seed);
  void write();

private:
  unsigned below(unsigned Bound) { return Source.below(Bound); }
  BasicBlock *newBlock(StringRef Name) {
    return BasicBlock::Create(B.getContext(), Name, F);
  }
  Value *read(AllocaInst *V) { return B.CreateLoad(V->getAllocatedType(), V); }
  AllocaInst *newVariable(Value *Initial);

  Value *leaf();
  Value *address(Value *Buffer, unsigned Depth);
  Value *expression(unsigned Depth);
  Value *condition();

  void branch(function_ref<void()> Then, function_ref<void()> Else);
  void guardedDivision();
  void updateMemory();
  void updateRecord();
  void jumpOut();
  void switchOver(unsigned Depth);
  void loop(unsigned Depth);
  void statements(unsigned Depth);

  check::Random Source;
  IRBuilder<> B;
  Type *Int;
  StructType *Record;
  Function *F;
  SmallVector<Value *> Buffers;
  SmallVector<AllocaInst *> Variables, Scalars, Records;
  /// The latches and exits of the loops around the current statement.
  SmallVector<BasicBlock *> Targets;
};

} // namespace

static const std::vector<unsigned> RecordLeaves[] = {
    {0}, {1, 0}, {1, 2, 0}, {1, 2, 1}};

ProgramWriter::ProgramWriter(Module &M, uint64_t Seed)
    : Source(Seed), B(M.getContext()), Int(B.getInt32Ty()),
      Record(StructType::get(
          Int, StructType::get(Int, StructType::get(M.getContext()),
                               ArrayType::get(Int, 2)))) {
  SmallVector<Type *> Parameters(NumScalars, Int);
  for (unsigned AddrSpace : {1, 1, 1, 3, 2})
    Parameters.push_back(compat::getPointerTo(Int, AddrSpace));
  F = Function::Create(FunctionType::get(Record, Parameters, false),
                       Function::ExternalLinkage, "f", M);
  F->addParamAttr(NumScalars, Attribute::NoAlias);
  // Unlike dereferenceable, this lets no pass speculate a load.
  for (Argument &Buffer : drop_begin(F->args(), NumScalars))
    Buffer.addAttr(Attribute::NonNull);
}

AllocaInst *ProgramWriter::newVariable(Value *Initial) {
  IRBuilder<> AtEntry(&F->front(), F->front().begin());
  Variables.push_back(AtEntry.CreateAlloca(Initial->getType()));
  B.CreateStore(Initial, Variables.back());
  return Variables.back();
}

Value *ProgramWriter::leaf() {
  switch (below(6)) {
  case 0:
    return read(Source.pick(Scalars));
  case 1:
    return B.CreateExtractValue(read(Source.pick(Records)),
                                RecordLeaves[below(4)]);
  case 2:
    return B.getInt32(below(9));
  default:
    return F->getArg(below(NumScalars));
  }
}

Value *ProgramWriter::address(Value *Buffer, unsigned Depth) {
  Value *Index = below(3) ? B.getInt32(below(3))
                          : B.CreateAnd(expression(Depth), NumDwords - 1);
  return B.CreateGEP(Int, Buffer, Index);
}

Value *ProgramWriter::expression(unsigned Depth) {
  static constexpr Instruction::BinaryOps Operators[] = {
      Instruction::Add, Instruction::Sub, Instruction::Mul, Instruction::Xor};
  if (Depth == 0 || below(4) == 0)
    return leaf();
  if (below(4) == 0)
    return B.CreateLoad(Int, address(Source.pick(Buffers), Depth - 1));
  Value *Left = expression(Depth - 1);
  Value *Right = expression(Depth - 1);
  if (below(6) == 0)
    return B.CreateUDiv(Left, B.CreateOr(Right, 1));
  return B.CreateBinOp(Operators[below(4)], Left, Right);
}

Value *ProgramWriter::condition() {
  return B.CreateIsNull(B.CreateAnd(expression(2), 1));
}

void ProgramWriter::branch(function_ref<void()> Then,
                           function_ref<void()> Else) {
  BasicBlock *IfTrue = newBlock("then"), *IfFalse = newBlock("else");
  BasicBlock *Join = newBlock("join");
  B.CreateCondBr(condition(), IfTrue, IfFalse);
  for (auto [Block, Fill] : {std::pair(IfTrue, Then), {IfFalse, Else}}) {
    B.SetInsertPoint(Block);
    Fill();
    B.CreateBr(Join);
  }
  B.SetInsertPoint(Join);
}

void ProgramWriter::guardedDivision() {
  Value *Divisor = B.CreateAnd(expression(1), 1);
  BasicBlock *Divide = newBlock("divide"), *Join = newBlock("join");
  B.CreateCondBr(B.CreateIsNull(Divisor), Join, Divide);
  B.SetInsertPoint(Divide);
  Value *Quotient = B.CreateUDiv(expression(1), Divisor);
  B.CreateStore(Quotient, Source.pick(Scalars));
  B.CreateBr(Join);
  B.SetInsertPoint(Join);
}

void ProgramWriter::updateMemory() {
  // The last buffer is constant.
  Value *Pointer = address(Buffers[below(Buffers.size() - 1)], 1);
  Value *New = expression(2);
  if (below(2))
    New = B.CreateAdd(New, B.CreateLoad(Int, Pointer));
  B.CreateStore(New, Pointer, /*isVolatile=*/below(16) == 0);
}

void ProgramWriter::updateRecord() {
  Value *Whole = read(Source.pick(Records));
  if (below(3) == 0) {
    Whole = B.CreateInsertValue(
        Whole, B.CreateExtractValue(read(Source.pick(Records)), 1), 1);
  } else if (below(4)) {
    Value *Field = expression(2);
    Whole = B.CreateInsertValue(Whole, Field, RecordLeaves[below(4)]);
  }
  B.CreateStore(Whole, Source.pick(Records));
}

/// A break or continue, of any loop around it.
void ProgramWriter::jumpOut() {
  if (Targets.empty())
    return;
  BasicBlock *Stay = newBlock("stay");
  Value *Leaves = condition();
  B.CreateCondBr(Leaves, Source.pick(Targets), Stay);
  B.SetInsertPoint(Stay);
}

/// Two cases share an edge to the join.
void ProgramWriter::switchOver(unsigned Depth) {
  BasicBlock *Other = newBlock("other"), *Join = newBlock("join");
  SwitchInst *Switch = B.CreateSwitch(B.CreateAnd(expression(1), 3), Other);
  Switch->addCase(B.getInt32(1), Join);
  Switch->addCase(B.getInt32(2), Join);
  B.SetInsertPoint(Other);
  statements(Depth);
  B.CreateBr(Join);
  B.SetInsertPoint(Join);
}

/// Any of a while, a do-while, and a do-while under a guard.
void ProgramWriter::loop(unsigned Depth) {
  BasicBlock *Header = newBlock("loop"), *Latch = newBlock("latch");
  BasicBlock *Exit = newBlock("exit");
  Value *Count = below(2) ? B.getInt32(3) : B.CreateAnd(leaf(), 3);
  AllocaInst *Counter = newVariable(B.getInt32(0));
  auto TestInto = [&](BasicBlock *Body) {
    B.CreateCondBr(B.CreateICmpULT(read(Counter), Count), Body, Exit);
    B.SetInsertPoint(Body);
  };
  bool TestsFirst = below(3) == 0;
  if (below(3) == 0)
    TestInto(Header);
  else
    B.CreateBr(Header);
  B.SetInsertPoint(Header);
  if (TestsFirst)
    TestInto(newBlock("body"));
  B.CreateStore(read(Counter), Source.pick(Scalars));
  Targets.append({Latch, Exit});
  statements(Depth);
  Targets.pop_back_n(2);
  B.CreateBr(Latch);

  B.SetInsertPoint(Latch);
  B.CreateStore(B.CreateAdd(read(Counter), B.getInt32(1)), Counter);
  if (TestsFirst)
    B.CreateBr(Header);
  else
    TestInto(Header);
  B.SetInsertPoint(Exit);
}

void ProgramWriter::statements(unsigned Depth) {
  auto Nested = [&] { statements(Depth - 1); };
  for (unsigned Left = 1 + below(4); Left; --Left) {
    switch (below(Depth ? 12 : 8)) {
    case 0:
    case 1: {
      Value *New = expression(3);
      B.CreateStore(New, Source.pick(Scalars));
      break;
    }
    case 2:
    case 3:
      updateMemory();
      break;
    case 4:
    case 5:
      updateRecord();
      break;
    case 6:
      guardedDivision();
      break;
    case 7:
      jumpOut();
      break;
    case 8:
      branch(Nested, Nested);
      break;
    case 9:
      switchOver(Depth - 1);
      break;
    default:
      loop(Depth - 1);
    }
  }
}

void ProgramWriter::write() {
  B.SetInsertPoint(newBlock("entry"));
  auto *Array = ArrayType::get(Int, NumDwords);
  Value *Private = B.CreateAlloca(Array);
  B.CreateStore(Constant::getNullValue(Array), Private);
  Buffers.push_back(B.CreateConstGEP2_32(Array, Private, 0, 0));
  Buffers.push_back(B.CreateAddrSpaceCast(F->getArg(NumScalars + 3),
                                          compat::getPointerTo(Int, 4)));
  for (Argument &A : F->args()) {
    if (A.getType() == Int)
      Scalars.push_back(newVariable(&A));
    else
      Buffers.push_back(&A);
  }
  for (unsigned Count = 0; Count != 2; ++Count)
    Records.push_back(newVariable(Constant::getNullValue(Record)));

  loop(MaxDepth - 1);
  statements(MaxDepth);
  Value *Sum = B.CreateLoad(Int, Buffers.front());
  for (AllocaInst *Scalar : Scalars)
    Sum = B.CreateAdd(B.CreateMul(Sum, B.getInt32(31)), read(Scalar));
  B.CreateRet(B.CreateInsertValue(read(Records[0]), Sum, 0));
  DominatorTree DT(*F);
  PromoteMemToReg(Variables, DT);
}

void check::addLoopFunction(Module &M, uint64_t Seed) {
  ProgramWriter(M, Seed).write();
}

std::string check::writeLoopProgram(uint64_t Seed) {
  LLVMContext Context;
  Module M("", Context);
  addLoopFunction(M, Seed);
  std::string Text;
  raw_string_ostream(Text) << M;
  return Text;
}
