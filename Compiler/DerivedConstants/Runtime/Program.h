// Program.h - Evaluates derived constants for each draw. Needs no LLVM.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace IGC {

constexpr unsigned NumConstantBuffers = 15;
/// The size of the payload, and so the most that a program writes.
constexpr unsigned MaxDerivedDwords = 128;

/// Bytes that are the same for a whole draw or dispatch.
struct UniformBlock {
  /// Stored programs hold these numbers.
  enum KindType : uint8_t {
    ConstantBuffer, ///< Id is its slot.
    PushConstants,  ///< The payload, from its first dword.
    Argument,       ///< Id is the number of a kernel's parameter.
    Bindless,       ///< Id is the handle of a constant buffer.
    TextureInfo,    ///< The four dwords that resinfo gives for texture Id.
    UAVInfo,        ///< The same for a UAV.
  };

  KindType Kind = ConstantBuffer;
  uint32_t Id = 0;
  /// For Bindless: a dword of the push constants, which is added to the handle.
  std::optional<uint8_t> BaseDword = {};
  /// For resinfo.
  uint32_t Lod = 0;

  bool operator==(const UniformBlock &Other) const {
    return Kind == Other.Kind && Id == Other.Id &&
           BaseDword == Other.BaseDword && Lod == Other.Lod;
  }
};

/// A block that a program reads, and how far.
struct ProgramInput {
  UniformBlock Block;
  uint32_t Bytes;
};

/// What a draw has bound.
struct DrawBindings {
  /// Little-endian bytes, of any alignment. A scalar that is not wholly inside
  /// its buffer reads as zero, as does all of a buffer whose Data is null.
  struct Buffer {
    const void *Data = nullptr;
    size_t Size = 0;
  };
  std::array<Buffer, NumConstantBuffers> Buffers;

  /// Fills in what resinfo gives for a resource, once for each resource and LOD
  /// that the program asks about. Without it, they are all zero.
  std::function<void(uint32_t Result[4], uint32_t Id, uint32_t Lod, bool IsUAV)>
      GetResInfo;

  /// It may be the payload that the results go to.
  Buffer PushConstants = {};
  /// A kernel's arguments, as clSetKernelArg takes them.
  std::vector<Buffer> Arguments = {};
  /// Called once for each bindless buffer that the program reads.
  std::function<Buffer(uint32_t Handle)> GetBindlessBuffer = {};
};

/// A program that GenUpdateCB wrote, decoded and validated. It never changes,
/// so any number of threads may evaluate it at once, and copies are cheap.
class DerivedConstantsProgram {
public:
  /// Keeps no pointer to \p Bytes. For a program that is cut, corrupt or from a
  /// newer release, returns nothing and says why in \p Error.
  static std::optional<DerivedConstantsProgram>
  decode(const void *Bytes, size_t Size, std::string &Error);

  /// Returns the bytes of a program that reads and writes nothing.
  static std::vector<uint8_t> encodeEmpty();

  /// Writes getResultDwords() dwords to \p Results. It allocates nothing, and
  /// neither obeys nor changes the thread's floating-point modes. It may change
  /// the sticky exception flags and errno.
  void evaluate(const DrawBindings &Bindings, uint32_t *Results) const;

  unsigned getResultDwords() const;

  /// How far into \p Buffer the program reads.
  uint32_t getBytesRead(unsigned Buffer) const;

  /// Everything that it reads, in the order of the kinds and then of the ids.
  std::vector<ProgramInput> getInputs() const;

  /// Returns the program as text for a person, which may change in any release.
  std::string print() const;

private:
  class Schedule;

  explicit DerivedConstantsProgram(std::shared_ptr<const Schedule> Plan)
      : Plan(std::move(Plan)) {}

  std::shared_ptr<const Schedule> Plan;
};

} // namespace IGC
