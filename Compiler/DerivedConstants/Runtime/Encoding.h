// Encoding.h - The stored form of a program: docs/derived-constants-format.md.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Listing.h"

#include <cstddef>
#include <optional>
#include <utility>

namespace IGC::derived {

std::vector<uint8_t> encode(const Listing &L);

/// Returns a listing that is safe to evaluate, or nothing and an \p Error.
std::optional<Listing> decode(const uint8_t *Bytes, size_t Size,
                              std::string &Error);

/// Makes the size and the checksum of an encoded program agree with the rest.
void seal(std::vector<uint8_t> &Bytes);

namespace detail {
template <size_t... Index>
uint64_t joinBytes(const uint8_t *Bytes, std::index_sequence<Index...>) {
  return ((uint64_t(Bytes[Index]) << 8 * Index) | ...);
}
} // namespace detail

/// Reads 1, 2, 4 or 8 bytes. Compilers make one load of each case.
inline uint64_t readLittleEndian(const uint8_t *Bytes, unsigned Size) {
  if (Size == 4)
    return detail::joinBytes(Bytes, std::make_index_sequence<4>());
  if (Size == 8)
    return detail::joinBytes(Bytes, std::make_index_sequence<8>());
  if (Size == 2)
    return detail::joinBytes(Bytes, std::make_index_sequence<2>());
  return Bytes[0];
}

} // namespace IGC::derived
