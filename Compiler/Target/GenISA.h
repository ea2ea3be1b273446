// GenISA.h - Recognizes and declares the intrinsics of GenISA.def.

#pragma once

#include "Compiler/Target/Traits.h"

#include "llvm/IR/Instructions.h"

#include <optional>

namespace IGC {

enum class GenISA {
  None,  ///< Not a GenISA intrinsic.
  Other, ///< One that has no row.
#define INTRINSIC(Kind, ...) Kind,
#include "Compiler/Target/GenISA.def"
};

/// A row of the table.
struct GenISAInfo {
  llvm::StringRef Names;
  llvm::StringRef Operands;
  target::TraitSet Traits;
  target::Unit Unit;
};
const GenISAInfo &getInfo(GenISA Kind);

/// Whether \p F is any of Intel's intrinsics, of which GenISA's are one family.
inline bool isIntelsIntrinsic(const llvm::Function &F) {
  return F.getName().take_front(10) == "llvm.genx.";
}

/// Recognizes an intrinsic by its base name, whatever its suffix or type.
GenISA getGenISA(const llvm::Function &F);

/// Returns the intrinsic that \p V calls, or None if it is not such a call.
GenISA getCalledGenISA(const llvm::Value &V);

/// Like getCalledGenISA, but a call that lacks the operands of its row is
/// Other. LLVM's verifier does not know GenISA, so nothing else checks them.
GenISA getCheckedGenISA(const llvm::Value &V);

/// Returns the operand with the letter \p Role, or null if \p V has none.
llvm::Value *findOperand(const llvm::Value &V, char Role);

/// Returns the opcode that \p V hides from the optimizer, if it is a call of
/// FPBinaryOperator.
std::optional<llvm::Instruction::BinaryOps>
getHiddenOpcode(const llvm::Value &V);

/// Returns the part of an intrinsic's name between its prefix and its suffix.
llvm::StringRef getGenISABaseName(const llvm::Function &F);

/// Declares an intrinsic, with the suffix that \p Overloads spell. The result
/// has the type \p Signature, even if the module uses its name for another.
llvm::Function *declareGenISA(llvm::Module &M, GenISA Kind,
                              llvm::FunctionType *Signature,
                              llvm::ArrayRef<llvm::Type *> Overloads);

/// Declares \p Intrinsic again with other types.
llvm::Function *redeclareGenISA(llvm::Function &Intrinsic,
                                llvm::FunctionType *Signature,
                                llvm::ArrayRef<llvm::Type *> Overloads);

} // namespace IGC
