#include "tools/cli/source_flags.hpp"

#include <utility>

#include "base/files.hpp"
#include "spirv/stage.hpp"
#include "spirv/versions.hpp"

namespace hone::tools {
namespace {

Define parse_define(const std::string& text) {
  const std::size_t equals = text.find('=');
  Define define{text.substr(0, equals), equals == std::string::npos ? "" : text.substr(equals + 1)};
  if (define.name.empty()) throw UsageError("argument to '-D' is missing");
  if (define.name.starts_with("GL_")) throw UsageError("names beginning with 'GL_' cannot be defined: -D" + text);
  return define;
}

bool parse_target_flag(Arguments& arguments, CompileOptions& options) {
  if (const auto environment = arguments.value("--target-env")) {
    parse_target_environment(*environment, options);
  } else if (const auto version = arguments.value("--target-spv")) {
    options.spirv_minor = minor_version(*version, "spv1.", spirv::newest_spirv_minor);
    if (!options.spirv_minor) {
      throw UsageError("invalid value '" + *version + "' in '--target-spv'; expected spv1.0 to spv1.6");
    }
  } else if (const auto stage = arguments.value("-fshader-stage")) {
    options.stage = spirv::stage_from_name(*stage);
    if (!options.stage)
      throw UsageError("stage not recognized: '" + *stage + "'; use one of " + spirv::stage_name_list());
  } else {
    return false;
  }
  return true;
}

// "-fubo-binding-base [STAGE] NUMBER"
bool parse_binding_base(Arguments& arguments, GlslOptions& glsl) {
  constexpr std::pair<std::string_view, ResourceKind> flags[] = {
      {"-fsampler-binding-base", ResourceKind::sampler},
      {"-ftexture-binding-base", ResourceKind::texture},
      {"-fimage-binding-base", ResourceKind::image},
      {"-fubo-binding-base", ResourceKind::uniform_buffer},
      {"-fcbuffer-binding-base", ResourceKind::uniform_buffer},
      {"-fssbo-binding-base", ResourceKind::storage_buffer},
  };
  for (const auto& [flag, kind] : flags) {
    std::optional<std::string> value = arguments.value(flag);
    if (!value) continue;
    const std::optional<Stage> stage = spirv::stage_from_name(*value);
    if (stage && !arguments.empty()) value = arguments.take();
    glsl.binding_bases.push_back({kind, parse_number(*value, flag), stage});
    return true;
  }
  return false;
}

bool parse_glsl_flag(Arguments& arguments, GlslOptions& glsl) {
  if (const auto standard = arguments.value("-std")) {
    glsl.standard = *standard;
  } else if (const auto limits = arguments.value("-flimit")) {
    glsl.limits += *limits + "\n";
  } else if (const auto file = arguments.value("-flimit-file")) {
    glsl.limits += base::read_input(*file) + "\n";
  } else {
    return arguments.flag("-fauto-bind-uniforms", glsl.auto_bind_uniforms) ||
           arguments.flag("-fauto-map-locations", glsl.auto_map_locations) ||
           arguments.flag("-fauto-combined-image-sampler", glsl.auto_combined_image_sampler) ||
           arguments.flag("-fhlsl-offsets", glsl.hlsl_offsets) || arguments.flag("-finvert-y", glsl.invert_y) ||
           arguments.flag("-fnan-clamp", glsl.nan_clamp) || parse_binding_base(arguments, glsl);
  }
  return true;
}

}  // namespace

std::optional<std::uint32_t> minor_version(std::string_view name, std::string_view prefix, std::uint32_t newest) {
  if (name.size() != prefix.size() + 1 || !name.starts_with(prefix)) return std::nullopt;
  const std::uint32_t minor = name.back() - '0';
  return minor <= newest ? std::optional(minor) : std::nullopt;
}

void parse_target_environment(std::string_view name, CompileOptions& options) {
  if (name == "vulkan1.1spv1.4") {
    options.vulkan_minor = 1;
    options.spirv_minor = 4;
    return;
  }
  options.vulkan_minor = name == "vulkan" ? 0 : minor_version(name, "vulkan1.", spirv::newest_vulkan_minor);
  if (name.starts_with("spirv1.")) {
    throw UsageError("invalid value '" + std::string(name) +
                     "' in '--target-env', which only glslang and hone-glslang take; use --target-spv=spv" +
                     std::string(name.substr(5)));
  }
  if (!options.vulkan_minor) {
    throw UsageError("invalid value '" + std::string(name) +
                     "' in '--target-env'; Hone compiles for Vulkan only: vulkan1.0 to vulkan1.4");
  }
}

bool parse_source_flag(Arguments& arguments, CompileOptions& options) {
  if (const auto define = arguments.joined_value("-D")) {
    options.defines.push_back(parse_define(*define));
  } else if (const auto folder = arguments.joined_value("-I")) {
    options.include_directories.push_back(*folder);
  } else if (arguments.flag("-Werror")) {
    options.warnings_are_errors = options.passthrough_is_error = true;
  } else {
    return arguments.flag("-Werror=passthrough", options.passthrough_is_error) ||
           arguments.flag("-w", options.suppress_warnings) || arguments.flag("-g", options.debug_info) ||
           arguments.flag("-gVS", options.source_debug_info) || parse_target_flag(arguments, options) ||
           parse_glsl_flag(arguments, options.glsl);
  }
  return true;
}

}  // namespace hone::tools
