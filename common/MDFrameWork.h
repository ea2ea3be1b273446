// MDFrameWork.h - The options and facts that a module keeps in !IGCMetadata.
//
// The fields have IGC's names. They are the part of its tree that these passes
// read; the rest of the tree stays in the module, untouched.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <array>
#include <climits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace IGC {

enum Float_DenormMode {
  FLOAT_DENORM_FLUSH_TO_ZERO = 0,
  FLOAT_DENORM_RETAIN,
};

enum ERoundingMode {
  ROUND_TO_NEAREST_EVEN,
  ROUND_TO_POSITIVE,
  ROUND_TO_NEGATIVE,
  ROUND_TO_ZERO,
  ROUND_TO_ANY,
};

struct CompOptions {
  bool FiniteMathOnly = false;
  bool NoNaNs = false;
  bool FastRelaxedMath = false;
  Float_DenormMode FloatDenormMode16 = FLOAT_DENORM_FLUSH_TO_ZERO;
  Float_DenormMode FloatDenormMode32 = FLOAT_DENORM_FLUSH_TO_ZERO;
  Float_DenormMode FloatDenormMode64 = FLOAT_DENORM_FLUSH_TO_ZERO;
  unsigned FloatRoundingMode = ROUND_TO_NEAREST_EVEN;
  /// For conversions to integers.
  unsigned FloatCvtIntRoundingMode = ROUND_TO_ZERO;
  bool CorrectlyRoundedDivSqrt = false;
};

struct PushInfo {
  unsigned inlineConstantBufferSlot = 0xFFFFFFFF;
};

enum CallableShaderTypeMD {
  AnyHit,
  Callable,
  ClosestHit,
  Intersection,
  Miss,
  RayGen,
  CallStackHandler,
  NumberOfCallableShaderTypes,
};

struct RayTraceShaderInfo {
  CallableShaderTypeMD callableShaderType = NumberOfCallableShaderTypes;
  bool hasTraceRayPayload = false;
  bool hasCallableData = false;
};

struct ArgInfoMD {
  int argId = -1;
};

struct FunctionMetaData {
  /// One entry for each of the function's trailing parameters, in order.
  std::vector<ArgInfoMD> implicitArgInfoList;
  RayTraceShaderInfo rtInfo;
};

struct ModuleMetaData {
  CompOptions compOpt;
  PushInfo pushInfo;
  llvm::MapVector<llvm::Function *, FunctionMetaData> FuncMD;
  /// No buffer is bound to two slots.
  bool statefulResourcesNotAliased = false;
  /// Generic accesses to private memory may have become global ones.
  bool genericAccessesResolved = false;
};

/// Overwrites the fields of \p MD that \p M has values for.
void deserialize(ModuleMetaData &MD, const llvm::Module *M);

/// Writes every field of \p MD into \p M, and keeps the nodes that have no
/// field here. A function has an entry afterwards if it is in both FuncMD and
/// \p M.
void serialize(const ModuleMetaData &MD, llvm::Module *M);

/// Whether a function made from another ends in that one's implicit arguments.
enum class ImplicitArguments { Kept, Dropped };

struct FunctionCopy {
  llvm::Function *From;
  llvm::Function *To;
  ImplicitArguments Arguments;
};

/// Gives each new function the entry of its original, both in \p MD and in
/// their module. Every call rebuilds the module's list, so pass all at once.
void copyFunctionMetaData(ModuleMetaData &MD,
                          llvm::ArrayRef<FunctionCopy> Copies);

} // namespace IGC
