// Types.hpp - The shader stages.

#pragma once

using uint = unsigned;

enum class ShaderType {
  UNKNOWN,
  VERTEX_SHADER,
  HULL_SHADER,
  DOMAIN_SHADER,
  GEOMETRY_SHADER,
  TASK_SHADER,
  MESH_SHADER,
  PIXEL_SHADER,
  COMPUTE_SHADER,
  OPENCL_SHADER,
  RAYTRACING_SHADER,
  END,
};
