// MetaDataUtilsWrapper.h - Carries the module's metadata to legacy passes.

#pragma once

#include "Compiler/MetaDataApi/MetaDataApi.h"
#include "common/MDFrameWork.h"

#include "llvm/IR/PassManager.h"
#include "llvm/Pass.h"

namespace IGC {

class MetaDataUtilsWrapper : public llvm::ImmutablePass {
public:
  static char ID;

  /// Owns empty metadata. Passes then go by the context's, which a module
  /// fills.
  MetaDataUtilsWrapper();
  /// Borrows both. For one that is null it owns an empty one.
  MetaDataUtilsWrapper(IGCMD::MetaDataUtils *Utils,
                       ModuleMetaData *MetaData = nullptr);

  IGCMD::MetaDataUtils *getMetaDataUtils() { return Utils; }
  ModuleMetaData *getModuleMetaData() { return MetaData; }

  llvm::StringRef getPassName() const override;

private:
  IGCMD::MetaDataUtils OwnUtils;
  ModuleMetaData OwnMetaData;
  IGCMD::MetaDataUtils *Utils;
  ModuleMetaData *MetaData;
};

} // namespace IGC
