// The types of libshaderc's C ABI. Its enumerations travel as int, and its handles as pointers to these structs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/export.hpp"
#include "hone/hone.hpp"
#include "tools/cli/like_shaderc.hpp"

namespace hone::shaderc {

// shaderc_compilation_status
enum class Outcome { success = 0, invalid_stage = 1, compilation_error = 2, internal_error = 3, invalid_assembly = 5 };

// shaderc_target_env
enum class Api { vulkan, opengl, opengl_compatibility, webgpu };

// shaderc_include_type
enum class IncludeKind { relative, standard };

// shaderc_include_result. Without a name, the content is an error message.
struct Include {
  const char* name;
  std::size_t name_length;
  const char* content;
  std::size_t content_length;
  void* user_data;
};

struct IncludeCallbacks {
  Include* (*resolve)(void* user_data, const char* name, IncludeKind, const char* includer,
                      std::size_t depth) = nullptr;
  void (*release)(void* user_data, Include*) = nullptr;
  void* user_data = nullptr;
};

// shaderc_compile_options
struct Settings {
  Settings() { options.level = OptimizationLevel::none; }

  CompileOptions options;
  std::vector<tools::Limit> limits{tools::shaderc_limits().begin(), tools::shaderc_limits().end()};
  IncludeCallbacks includes;
  Api api = Api::vulkan;
  bool is_hlsl = false;
  bool maps_hlsl_registers = false;
  bool relaxed_rules = false;
  std::uint32_t max_id_bound = ~0U;
  // A setter could not allocate, and has no way to say so.
  bool is_incomplete = false;
};

// shaderc_compilation_result
struct Product {
  Outcome outcome = Outcome::compilation_error;
  std::vector<std::uint32_t> spirv;
  std::string text;
  std::string messages;
  std::size_t warnings = 0;
  std::size_t errors = 0;
};

// What a shaderc_shader_kind says.
struct Kind {
  std::optional<Stage> stage;
  bool yields_to_pragma = false;
};

Kind decode_kind(int kind);

}  // namespace hone::shaderc

// Declares one of the library's functions.
#define HONE_SHADERC_API HONE_EXPORT
