// Hone's C++ API (CMake target hone::hone): GLSL, SPIR-V or SPIR-V assembly in, validated and optimized SPIR-V out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hone/core.hpp"

namespace hone {

enum class Stage {
  vertex,
  tessellation_control,
  tessellation_evaluation,
  geometry,
  fragment,
  compute,
  task,
  mesh,
  ray_generation,
  intersection,
  any_hit,
  closest_hit,
  miss,
  callable,
};

struct Define {
  std::string name;
  std::string value;
};

struct CompileOptions : Options {
  // For GLSL; by default `#pragma shader_stage` or the file name decides.
  std::optional<Stage> stage;
  // N of Vulkan 1.N. By default 0 for GLSL, and for SPIR-V what the module's version needs.
  std::optional<std::uint32_t> vulkan_minor;
  // N of SPIR-V 1.N, for GLSL and assembly. By default the newest that the Vulkan version guarantees.
  std::optional<std::uint32_t> spirv_minor;
  std::vector<Define> defines;
  std::vector<std::string> include_directories;
  bool debug_info = false;
  bool warnings_are_errors = false;
  bool validate = true;
};

struct CompileResult : Result {
  std::vector<std::string> included_files;
};

// The kind of `source` is told by its content. `name` is its path: it appears in messages and anchors includes.
[[nodiscard]] CompileResult compile(std::string_view source, std::string_view name, const CompileOptions& options = {});

}  // namespace hone
