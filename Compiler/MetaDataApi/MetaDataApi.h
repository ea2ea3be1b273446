// MetaDataApi.h - Reads and writes !igc.functions, the list of functions that
// the back end compiles.

#pragma once

#include "common/MDFrameWork.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/ValueHandle.h"

#include <memory>
#include <optional>

namespace llvm {
class Function;
class LLVMContext;
class MDOperand;
class Module;
} // namespace llvm

namespace IGC {

enum FunctionTypeMD { KernelFunction, CallableShader, UserFunction };

namespace IGCMD {

/// One entry of the list.
class FunctionInfoMetaData {
public:
  bool isTypeHasValue() const { return Type.has_value(); }
  int getType() const { return Type.value_or(KernelFunction); }
  void setType(int NewType) { Type = NewType; }

private:
  friend class MetaDataUtils;

  std::optional<int> Type;
  /// Null once the function is erased.
  llvm::WeakVH Subject;
  /// The function whose other facts, which this class does not model, apply.
  llvm::WeakVH Original;
};

using FunctionInfoMetaDataHandle = std::shared_ptr<FunctionInfoMetaData>;

/// Reads the list at its first use. Edits reach the module at save().
class MetaDataUtils {
public:
  using FunctionsInfoMap =
      llvm::MapVector<llvm::Function *, FunctionInfoMetaDataHandle>;

  MetaDataUtils() = default;
  MetaDataUtils(llvm::Module *M) : M(M) {}

  /// Forgets what was read or edited.
  void setModule(llvm::Module *NewModule);

  FunctionsInfoMap::iterator begin_FunctionsInfo() const;
  FunctionsInfoMap::iterator end_FunctionsInfo() const;
  FunctionsInfoMap::iterator findFunctionsInfoItem(llvm::Function *F) const;
  FunctionInfoMetaDataHandle getOrInsertFunctionsInfoItem(llvm::Function *F);

  /// Lists \p To just as \p From is listed, if it is.
  void copyFunctionsInfoItem(llvm::Function *From, llvm::Function *To);

  /// False for a module that IGC's front end has not seen, such as clang's.
  bool hasFunctionsInfo() const;

  /// Writes the list, less the functions that were erased. It adds no list to a
  /// module that has none and needs none.
  void save(llvm::LLVMContext &Context);

private:
  FunctionsInfoMap &getFunctions() const;
  void load(llvm::Function &F, llvm::ArrayRef<llvm::MDOperand> Known) const;

  llvm::Module *M = nullptr;
  mutable FunctionsInfoMap Functions;
  mutable bool IsLoaded = false;
};

} // namespace IGCMD
} // namespace IGC
