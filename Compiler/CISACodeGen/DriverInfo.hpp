// DriverInfo.hpp - What a driver allows the compiler to do.

#pragma once

#include "common/Types.hpp"
#include "common/igfxfmid.h"

namespace IGC {

class CDriverInfo {
public:
  virtual ~CDriverInfo() = default;

  /// Whether the driver evaluates derived constants for this kind of shader.
  virtual bool AllowGenUpdateCB(ShaderType Type) const {
    return Type != ShaderType::OPENCL_SHADER;
  }
};

} // namespace IGC
