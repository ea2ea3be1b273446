// ResourceAddrSpace.h - What a pointer's address space says about its memory.

#pragma once

#include <optional>

namespace IGC {

enum ADDRESS_SPACE : unsigned {
  ADDRESS_SPACE_PRIVATE = 0,
  ADDRESS_SPACE_GLOBAL = 1,
  ADDRESS_SPACE_CONSTANT = 2,
  ADDRESS_SPACE_LOCAL = 3,
  ADDRESS_SPACE_GENERIC = 4,
};

enum BufferType : unsigned {
  CONSTANT_BUFFER,
  UAV,
  RESOURCE,
  SLM,
  POINTER,
  BINDLESS,
  BINDLESS_CONSTANT_BUFFER,
  BINDLESS_TEXTURE,
  SAMPLER,
  BINDLESS_SAMPLER,
  RENDER_TARGET,
  STATELESS,
  STATELESS_READONLY,
  STATELESS_A32,
  SSH_BINDLESS,
  SSH_BINDLESS_CONSTANT_BUFFER,
  SSH_BINDLESS_TEXTURE,
  BINDLESS_READONLY,
  BINDLESS_WRITEONLY,
  BUFFER_TYPE_UNKNOWN,
};

/// A bound resource, as an address space encodes it: the id in bits 0 to 12,
/// the type plus one in bits 16 to 20, and indirection in bit 21.
struct ResourceAddrSpace {
  BufferType Type;
  unsigned Id;
  /// The resource is chosen at run time, so Id does not name a slot.
  bool IsIndirect;

  /// Returns nothing for an address space that names no resource.
  static constexpr std::optional<ResourceAddrSpace> decode(unsigned AddrSpace) {
    unsigned TypeField = AddrSpace >> 16 & 0x1f;
    if (TypeField == 0 || TypeField > BUFFER_TYPE_UNKNOWN)
      return std::nullopt;
    return ResourceAddrSpace{static_cast<BufferType>(TypeField - 1),
                             AddrSpace & 0x1fff, (AddrSpace >> 21 & 1) != 0};
  }

  constexpr unsigned encode() const {
    return Id | (Type + 1) << 16 | unsigned(IsIndirect) << 21;
  }

  constexpr bool isReadOnly() const {
    switch (Type) {
    case CONSTANT_BUFFER:
    case RESOURCE:
    case BINDLESS_CONSTANT_BUFFER:
    case BINDLESS_TEXTURE:
    case SAMPLER:
    case BINDLESS_SAMPLER:
    case STATELESS_READONLY:
    case SSH_BINDLESS_CONSTANT_BUFFER:
    case SSH_BINDLESS_TEXTURE:
    case BINDLESS_READONLY:
      return true;
    default:
      return false;
    }
  }
};

} // namespace IGC
