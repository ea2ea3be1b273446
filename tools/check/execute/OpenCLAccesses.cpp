// OpenCLAccesses.cpp - OpenCL's builtins that access memory.

#include "common/IR/Values.h"
#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

using namespace llvm;

namespace IGC::check {

/// Returns nothing for another builtin, or one of another signature.
std::optional<Lanes> Interpreter::accessByBuiltin(const CallInst &Call,
                                                  const Callee &Builtin,
                                                  Operands Ops) {
  StringRef Name = Builtin.Name;
  auto TypeOf = [&](unsigned I) { return Call.getOperand(I)->getType(); };
  Type *T = Call.getType();

  bool Stores = Name.consume_front("vstore");
  if (unsigned Count; (Stores || Name.consume_front("vload")) &&
                      !Name.getAsInteger(10, Count)) {
    if (Ops.size() != 2u + Stores || !TypeOf(Stores)->isIntegerTy() ||
        !TypeOf(Stores + 1)->isPointerTy() || T->isVoidTy() != Stores)
      return std::nullopt;
    Type *Vector = Stores ? TypeOf(0) : T;
    uint64_t Element = DL.getTypeStoreSize(Vector->getScalarType());
    const Lane &Base = Ops.back()->front();
    Lane Address = computeInteger(
        Instruction::Add, Base,
        computeInteger(Instruction::Mul,
                       resize(Ops[Stores]->front(), Base.width()),
                       Lane::of(Base.width(), Count * Element)));
    Address.Base = Base.Base;
    Pointer At(Address, TypeOf(Stores + 1));
    if (!Stores)
      return load(At, Vector, Element, {AtomicOrdering::NotAtomic});
    store(At, Vector, *Ops[0], Element, {AtomicOrdering::NotAtomic});
    return Lanes();
  }

  if (Stores ||
      (!Name.consume_front("atomic_") && !Name.consume_front("atom_")) ||
      Ops.empty() || !TypeOf(0)->isPointerTy() || !isNumber(T) ||
      (!T->isIntegerTy() && Name != "xchg") ||
      any_of(drop_begin(Call.args()),
             [&](const Use &Operand) { return Operand->getType() != T; }))
    return std::nullopt;
  Pointer At(Call, Ops, 0);
  uint64_t Size = DL.getTypeStoreSize(T);
  if (Ops.size() == 1 && (Name == "inc" || Name == "dec"))
    return update(At, T, Name == "inc" ? "add" : "sub",
                  {Lane::of(T->getIntegerBitWidth(), 1)}, Size, {});
  if (Ops.size() == 2 && isOneOf(Name, "add sub xchg and or xor min max")) {
    bool IsUnsigned = Builtin.IsUnsigned && Name.front() == 'm';
    return update(At, T, (IsUnsigned ? "u" : "") + Name.str(), *Ops[1], Size,
                  {});
  }
  if (Ops.size() != 3 || Name != "cmpxchg")
    return std::nullopt;
  Lanes Both = exchange(At, T, Ops[1]->front(), *Ops[2], Size, {},
                        AtomicOrdering::Monotonic);
  return isStopped() ? Both : Lanes{Both[0]};
}

} // namespace IGC::check
