// AddressSpaces.h - Which memory a pointer's address space lets it reach.

#pragma once

#include "common/ResourceAddrSpace.h"

#include "llvm/IR/Module.h"

namespace IGC::target {

/// Whether \p M numbers its address spaces as SPIR and IGC do. Other targets
/// give the same numbers other meanings.
bool hasGPUAddressSpaces(const llvm::Module &M);

/// A set of bytes that something may write while a shader runs.
struct Region {
  enum Kind : unsigned {
    Private = 1,
    Local = 2,
    Buffers = 4,
    Textures = 8,
    Global = Buffers | Textures,
    Anywhere = Private | Local | Global,
  };
  unsigned Kinds = Anywhere;
  /// If not 0, it is one binding, which shares no byte with another.
  unsigned Binding = 0;

  bool isConstant() const { return !Kinds; }
  bool mayOverlap(Region Other) const {
    return Kinds & Other.Kinds &&
           (!Binding || !Other.Binding || Binding == Other.Binding);
  }
};

class AddressSpaces {
public:
  /// The flags are those of ModuleMetaData.
  AddressSpaces(const llvm::Module &M, bool ResourcesNotAliased,
                bool GenericAccessesResolved)
      : IsForGPU(hasGPUAddressSpaces(M)), AreApart(ResourcesNotAliased),
        IsPrivateGlobal(GenericAccessesResolved) {}

  Region getRegion(const llvm::Value *Pointer) const;

private:
  Region getRegion(unsigned AddrSpace) const;
  Region getRegion(ResourceAddrSpace Resource) const;

  bool IsForGPU;
  bool AreApart;
  bool IsPrivateGlobal;
};

} // namespace IGC::target
