// WritePrograms.cpp - Writes random programs that suit a real back end.
//
// A program's signature has any types, which no other compiler could call. So
// it becomes internal, behind a function that passes them through memory.

#include "common/IR/Limits.h"
#include "common/LLVMCompat/IR.h"
#include "tools/check/execute/Random.h"
#include "tools/check/generate/Generator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace IGC;

static cl::opt<std::string> Folder(cl::Positional, cl::Required,
                                   cl::desc("<folder>"));
static cl::opt<unsigned> Count("count", cl::init(100));
static cl::opt<uint64_t> Seed("seed", cl::init(1));
static cl::opt<std::string> Spaces("spaces",
                                   cl::desc("The end of the data layout"));

static cl::opt<unsigned>
    MaxBits("max-bits", cl::init(MaxIntegerBits),
            cl::desc("Leave out the programs with wider integers"));

static bool isTooWide(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return I.getType()->getScalarSizeInBits() > MaxBits;
  });
}

static void addEntry(Function &Program) {
  IRBuilder<> B(Program.getContext());
  auto IsBuffer = [](Type *T) { return T->isPointerTy(); };
  // The buffers come first, and the last of these is for the other values.
  SmallVector<Type *> Buffers;
  copy_if(Program.getFunctionType()->params(), std::back_inserter(Buffers),
          IsBuffer);
  Buffers.push_back(compat::getPointerTo(B.getInt8Ty(), 1));
  Function *Entry =
      Function::Create(FunctionType::get(B.getVoidTy(), Buffers, false),
                       Function::ExternalLinkage, "entry", Program.getParent());
  Program.setLinkage(Function::InternalLinkage);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Entry));

  uint64_t Offset = 0;
  auto TakeSlot = [&](Type *T) {
    Value *Slot = B.CreateConstGEP1_64(
        B.getInt8Ty(), Entry->getArg(Buffers.size() - 1), Offset);
    Offset += Program.getParent()->getDataLayout().getTypeAllocSize(T);
    return B.CreateBitCast(Slot, compat::getPointerTo(T, 1));
  };
  SmallVector<Value *> Arguments;
  for (Argument &Parameter : Program.args()) {
    Type *T = Parameter.getType();
    if (IsBuffer(T)) {
      Arguments.push_back(Entry->getArg(Parameter.getArgNo()));
      Entry->addParamAttrs(
          Parameter.getArgNo(),
          AttrBuilder(B.getContext(), Program.getAttributes().getParamAttrs(
                                          Parameter.getArgNo())));
    } else {
      Arguments.push_back(B.CreateAlignedLoad(T, TakeSlot(T), Align(1)));
    }
  }
  Value *Result = B.CreateCall(&Program, Arguments);
  if (!Result->getType()->isVoidTy())
    B.CreateAlignedStore(Result, TakeSlot(Result->getType()), Align(1));
  B.CreateRetVoid();
}

int main(int Argc, char **Argv) {
  cl::ParseCommandLineOptions(Argc, Argv);
  // The others need Intel's intrinsics, or its numbers for address spaces.
  SmallVector<check::Family> Families;
  copy_if(check::getFamilies(), std::back_inserter(Families),
          [](const check::Family &Each) {
            StringRef Name = Each.Name;
            return Name != "suspends" && Name != "continuations" &&
                   Name != "constant-buffers";
          });

  for (unsigned Index = 0, Written = 0; Written != Count; ++Index) {
    LLVMContext Context;
    auto M = check::generateProgram(Context, check::mix(Seed, Index), Families,
                                    "program", Spaces);
    if (any_of(*M, isTooWide))
      continue;
    ++Written;
    addEntry(*M->getFunction("program"));
    std::error_code Failure;
    raw_fd_ostream OS(Folder + "/random" + utostr(Index) + ".ll", Failure);
    if (Failure) {
      errs() << Folder << ": " << Failure.message() << '\n';
      return 1;
    }
    OS << *M;
  }
}
