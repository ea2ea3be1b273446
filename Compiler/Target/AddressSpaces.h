// AddressSpaces.h - Which memory a pointer's address space lets it reach.

#pragma once

#include "common/Types.hpp"

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace IGC::licm {

/// Two pointers can alias only if their regions are equal, or one is Anywhere.
using Region = unsigned;
constexpr Region Anywhere = 1 << 24;
/// Nothing writes this region while a shader runs.
constexpr Region ReadOnly = Anywhere + 1;

class AddressSpaces {
public:
  AddressSpaces(const llvm::Module &M, ShaderType Type);

  Region getRegion(const llvm::Value *Pointer) const;
  static bool mayOverlap(Region A, Region B);

private:
  Region getRegion(unsigned AddrSpace) const;

  /// Other targets give the same numbers other meanings.
  bool IsForGPU;
  bool IsOpenCL;
};

} // namespace IGC::licm
