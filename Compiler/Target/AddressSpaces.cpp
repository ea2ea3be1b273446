// AddressSpaces.cpp - Which memory a pointer's address space lets it reach.

#include "Compiler/Target/AddressSpaces.h"

#include "common/LLVMCompat/IR.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::target;

bool target::hasGPUAddressSpaces(const Module &M) {
  StringRef Name = compat::getTripleName(M).split('-').first;
  // IGC's front end for DXIL renumbers the spaces, and keeps the triple.
  return Name.empty() || Name == "unknown" || Name.consume_front("spir") ||
         Name.consume_front("igil") ||
         (Name == "dxil" && M.getNamedMetadata("igc.functions"));
}

Region AddressSpaces::getRegion(ResourceAddrSpace Resource) const {
  switch (Resource.Type) {
  case CONSTANT_BUFFER:
  case SAMPLER:
  case BINDLESS_SAMPLER:
    return {0};
  case SLM:
    return {Region::Local};
  // One buffer can be bound to several slots, for reading and for writing.
  case RESOURCE:
    return {AreApart ? Region::Textures : Region::Global};
  case UAV:
    if (!AreApart)
      return {Region::Global};
    return {Region::Buffers, Resource.IsIndirect ? 0 : Resource.encode()};
  default:
    return {Region::Global};
  }
}

Region AddressSpaces::getRegion(unsigned AddrSpace) const {
  // SPIR's names for the global memory of the device, and of the host.
  constexpr unsigned GlobalDevice = 5, GlobalHost = 6;
  switch (AddrSpace) {
  case ADDRESS_SPACE_PRIVATE:
    return {Region::Private};
  case ADDRESS_SPACE_GLOBAL:
  case GlobalDevice:
  case GlobalHost:
    return {Region::Global | (IsPrivateGlobal ? Region::Private : 0u)};
  case ADDRESS_SPACE_CONSTANT:
    return {0};
  case ADDRESS_SPACE_LOCAL:
    return {Region::Local};
  default:
    auto Resource = ResourceAddrSpace::decode(AddrSpace);
    return Resource ? getRegion(*Resource) : Region();
  }
}

Region AddressSpaces::getRegion(const Value *Pointer) const {
  if (!IsForGPU)
    return {};
  // A cast changes the name of the memory, and not the memory.
  unsigned Own = Pointer->getType()->getPointerAddressSpace();
  unsigned Source =
      getUnderlyingObject(Pointer)->getType()->getPointerAddressSpace();
  if (Own == Source || Source == ADDRESS_SPACE_GENERIC)
    return getRegion(Own);
  return Own == ADDRESS_SPACE_GENERIC ? getRegion(Source) : Region();
}
