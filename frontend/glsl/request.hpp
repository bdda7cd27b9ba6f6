// What goes into glslang and what comes out, as plain data: the two ends may be in different processes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "frontend/glsl/program.hpp"
#include "frontend/glsl/sources.hpp"
#include "hone/hone.hpp"
#include "spirv/binary.hpp"

namespace hone::frontend {

enum class GlslTask { compile, preprocess };

// The members mean what those of CompileOptions do.
struct GlslRequest {
  GlslTask task = GlslTask::compile;
  std::optional<Stage> stage;
  std::optional<std::uint32_t> vulkan_minor;
  std::optional<std::uint32_t> spirv_minor;
  std::vector<Define> defines;
  bool debug_info = false;
  bool source_debug_info = false;
  GlslOptions glsl;

  // The rest is for what stands in for glslang and libshaderc.
  bool relaxed_rules = false;
  std::optional<std::string> entry_point;
  // The file's name then says nothing. Without a #pragma the stage is `default_stage`.
  bool ignores_file_name = false;
  std::optional<Stage> default_stage;
  // Takes the place of `stage`, `defines` and `glsl`. Without `vulkan_minor` there is no SPIR-V, only checks.
  std::optional<ProgramRequest> program;
};

inline GlslRequest make_request(GlslTask task, const CompileOptions& options) {
  return {task,
          options.stage,
          options.vulkan_minor,
          options.spirv_minor,
          options.defines,
          options.debug_info,
          options.source_debug_info,
          options.glsl};
}

// After an error there is neither SPIR-V nor text.
struct GlslOutput {
  spirv::Words spirv;  // neither optimized nor validated
  std::optional<std::string> preprocessed;
  base::Diagnostics diagnostics;
  std::vector<std::string> included_files;
  bool lacks_stage = false;
  ProgramOutput program;
};

inline GlslOutput failure(const Sources& sources, std::string message) {
  GlslOutput output;
  base::add_error(output.diagnostics, sources.main().name, std::move(message));
  return output;
}

// run_glslang(), or a way to reach it.
using GlslFront = std::function<GlslOutput(const GlslRequest&, Sources&)>;

}  // namespace hone::frontend
