// Hone's C++ API (CMake target hone::hone): GLSL, SPIR-V or SPIR-V assembly in, validated and optimized SPIR-V out.
#pragma once

#include <cstdint>
#include <functional>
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

struct IncludeRequest {
  std::string_view name;      // as written in the directive
  std::string_view includer;  // the name of the file that holds the directive
  bool quoted = true;         // "name" rather than <name>
};

struct IncludedFile {
  std::string name;  // identifies the file in messages, in `included_files` and for `#pragma once`
  std::string content;
};

// Returns nothing where there is no such file.
using IncludeCallback = std::function<std::optional<IncludedFile>(const IncludeRequest&)>;

enum class ResourceKind { sampler, texture, image, uniform_buffer, storage_buffer };

// Added to the binding numbers of one kind of resource.
struct BindingBase {
  ResourceKind kind = ResourceKind::sampler;
  std::uint32_t base = 0;
  std::optional<Stage> stage;  // by default, in every stage
};

// Settings of the GLSL front end. Each has the meaning of the glslc flag beside it.
struct GlslOptions {
  std::string standard;                      // -std=, such as "450core" or "310es"
  std::string limits;                        // -flimit=, such as "MaxDrawBuffers 8 MaxLights 4"
  bool auto_bind_uniforms = false;           // -fauto-bind-uniforms
  bool auto_map_locations = false;           // -fauto-map-locations
  bool auto_combined_image_sampler = false;  // -fauto-combined-image-sampler
  bool hlsl_offsets = false;                 // -fhlsl-offsets
  bool invert_y = false;                     // -finvert-y
  bool nan_clamp = false;                    // -fnan-clamp
  std::vector<BindingBase> binding_bases;    // -fubo-binding-base and its kin
  bool ignore_file_extension = false;        // -x glsl: a file named *.hlsl is read as GLSL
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
  bool suppress_warnings = false;
  // NonSemantic.Shader.DebugInfo.100 with the source text, for stepping through GLSL in a debugger.
  bool source_debug_info = false;
  // Takes the place of the file system and of `include_directories`.
  IncludeCallback include_callback;
  GlslOptions glsl;
  // Validates all but the offsets and strides in blocks.
  bool skip_block_layout_validation = false;
  // Returns the module as glslang or the assembler made it: unvalidated, and with none of `Options` applied.
  bool translate_only = false;
  // Validates by the looser rules that an HLSL compiler's raw output meets. `legalize_hlsl` does so for the input.
  bool before_hlsl_legalization = false;
};

struct CompileResult : Result {
  std::vector<std::string> included_files;
};

struct PreprocessResult {
  std::optional<std::string> text;  // absent after an error
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> included_files;
};

// The kind of `source` is told by its content. `name` is its path: it appears in messages and anchors includes.
[[nodiscard]] CompileResult compile(std::string_view source, std::string_view name, const CompileOptions& options = {});

// Runs the GLSL preprocessor alone.
[[nodiscard]] PreprocessResult preprocess(std::string_view source, std::string_view name,
                                          const CompileOptions& options = {});

// SPIR-V assembly that compile() reads back, or nothing where the module cannot be parsed.
[[nodiscard]] std::optional<std::string> disassemble(SpirvView spirv);

}  // namespace hone
