// Splice.cpp - Gives IGC's module the function bodies of another.
//
// IGC keys its tables on the addresses of the module and its functions, so
// those objects have to stay. The other module, the donor, is read into the
// same context. Its blocks move to the host, and their references to the
// donor's globals, arguments and named structs are pointed at the host's.

#include "tools/benchmarks/intel/preload/Splice.h"

#include "tools/benchmarks/intel/preload/Support.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace preload;

namespace {

/// Maps the donor's types to the host's. They differ in their named structs,
/// which the reader always makes anew.
struct HostTypes : ValueMapTypeRemapper {
  DenseMap<Type *, Type *> NamedStructs;

  Type *remapType(Type *T) override {
    if (Type *Known = NamedStructs.lookup(T))
      return Known;
    auto *Struct = dyn_cast<StructType>(T);
    if (Struct && !Struct->isLiteral())
      return T;

    SmallVector<Type *> Parts;
    for (Type *Part : T->subtypes())
      Parts.push_back(remapType(Part));
    if (T->subtypes().equals(Parts))
      return T;
    if (Struct)
      return StructType::get(T->getContext(), Parts, Struct->isPacked());
    if (T->isPointerTy())
      return PointerType::get(Parts[0], T->getPointerAddressSpace());
    if (T->isArrayTy())
      return ArrayType::get(Parts[0], T->getArrayNumElements());
    if (auto *Vector = dyn_cast<VectorType>(T))
      return VectorType::get(Parts[0], Vector->getElementCount());
    return FunctionType::get(Parts[0], ArrayRef<Type *>(Parts).drop_front(),
                             T->isFunctionVarArg());
  }
};

} // namespace

/// Reads the donor, and pairs its named structs with the host's in \p Types.
static std::unique_ptr<Module> readDonor(Module &Host, StringRef Bitcode,
                                         HostTypes &Types) {
  // The reader renames a struct whose name is taken, so the host lends its own.
  StringMap<StructType *> Lent;
  for (StructType *Struct : Host.getIdentifiedStructTypes())
    if (Struct->hasName()) {
      Lent[Struct->getName()] = Struct;
      Struct->setName("");
    }

  Expected<std::unique_ptr<Module>> Donor =
      parseBitcodeFile(MemoryBufferRef(Bitcode, "donor"), Host.getContext());
  if (!Donor)
    fail("cannot read the new module: " + toString(Donor.takeError()));

  for (StructType *Struct : (*Donor)->getIdentifiedStructTypes())
    if (StructType *Original = Lent.lookup(Struct->getName())) {
      Types.NamedStructs[Struct] = Original;
      Struct->setName("");
    }
  for (const auto &Entry : Lent)
    Entry.getValue()->setName(Entry.getKey());
  return std::move(*Donor);
}

/// Pairs by position, because a variable need not have a name.
static void pairVariables(Module &Host, Module &Donor, ValueToValueMapTy &Map) {
  auto Original = Host.global_begin();
  for (GlobalVariable &Variable : Donor.globals()) {
    if (Original == Host.global_end() ||
        Original->getName() != Variable.getName())
      fail("cannot add or move the variable @" + Variable.getName());
    Map[&Variable] = &*Original++;
  }
}

static Function *getOrDeclare(Module &Host, Function &F, HostTypes &Types) {
  auto *Signature = cast<FunctionType>(Types.remapType(F.getFunctionType()));
  if (Function *Original = Host.getFunction(F.getName())) {
    if (Original->getFunctionType() != Signature)
      fail("cannot change the signature of @" + F.getName());
    return Original;
  }
  if (!F.isDeclaration())
    fail("cannot add the definition of @" + F.getName());
  Function *New =
      Function::Create(Signature, F.getLinkage(), F.getName(), Host);
  New->copyAttributesFrom(&F);
  return New;
}

static void moveBody(Function &From, Function &To) {
  // Function::deleteBody would also reset the linkage and the metadata.
  for (BasicBlock &Block : To)
    Block.dropAllReferences();
  while (!To.empty())
    To.front().eraseFromParent();

  for (BasicBlock &Block : make_early_inc_range(From)) {
    Block.removeFromParent();
    Block.insertInto(&To);
  }
  for (Argument &Old : From.args()) {
    Argument *New = To.getArg(Old.getArgNo());
    Old.mutateType(New->getType());
    Old.replaceAllUsesWith(New);
    // The uses arrive one by one, each at the front.
    New->reverseUseList();
  }
}

/// Remapping sets every operand, which shuffles the use lists. The back end's
/// output depends on their order, so that is put back.
static void remapBody(Function &F, ValueMapper &Mapper) {
  SmallVector<Value *> Locals(make_pointer_range(F.args()));
  append_range(Locals, make_pointer_range(F));
  append_range(Locals, make_pointer_range(instructions(F)));

  DenseMap<const Use *, unsigned> Rank;
  for (Value *Local : Locals)
    for (const Use &U : Local->uses())
      Rank.try_emplace(&U, Rank.size());

  for (Instruction &I : instructions(F))
    Mapper.remapInstruction(I);

  for (Value *Local : Locals)
    Local->sortUseList([&](const Use &Left, const Use &Right) {
      return Rank.lookup(&Left) < Rank.lookup(&Right);
    });
}

void preload::spliceBodies(Module &Host, StringRef Bitcode) {
  HostTypes Types;
  std::unique_ptr<Module> Donor = readDonor(Host, Bitcode, Types);

  ValueToValueMapTy Map;
  pairVariables(Host, *Donor, Map);
  for (Function &F : *Donor)
    Map[&F] = getOrDeclare(Host, F, Types);

  ValueMapper Mapper(Map, RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs,
                     &Types);
  for (Function &F : *Donor) {
    if (F.isDeclaration())
      continue;
    auto &Original = *cast<Function>(Map[&F]);
    moveBody(F, Original);
    remapBody(Original, Mapper);
  }
  if (verifyModule(Host, &errs()))
    fail("the spliced module is not valid");
}
