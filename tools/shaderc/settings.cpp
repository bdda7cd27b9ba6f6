// The shaderc_compile_options_* functions.

#include <algorithm>
#include <new>

#include "frontend/glsl/glsl_version.hpp"
#include "spirv/versions.hpp"
#include "tools/shaderc/abi.hpp"

namespace hone::shaderc {
namespace {

// In the order of shaderc_profile.
constexpr std::string_view profiles[] = {"", "core", "compatibility", "es"};

// In the order of shaderc_uniform_kind. The last, for unordered access views, means nothing in GLSL.
constexpr ResourceKind uniform_kinds[] = {ResourceKind::image, ResourceKind::sampler, ResourceKind::texture,
                                          ResourceKind::uniform_buffer, ResourceKind::storage_buffer};

bool is_index(int index, const auto& table) { return index >= 0 && static_cast<std::size_t>(index) < std::size(table); }

void allocating(Settings* settings, const auto& change) noexcept {
  try {
    change(settings->options);
  } catch (const std::bad_alloc&) {
    settings->is_incomplete = true;
  }
}

void add_binding_base(Settings* settings, std::optional<Stage> stage, int kind, std::uint32_t base) {
  if (!is_index(kind, uniform_kinds)) return;
  allocating(settings, [&](CompileOptions& options) {
    options.glsl.binding_bases.push_back({uniform_kinds[kind], base, stage});
  });
}

}  // namespace

Kind decode_kind(int kind) {
  using enum Stage;
  constexpr Stage first[] = {vertex, fragment, compute, geometry, tessellation_control, tessellation_evaluation};
  constexpr Stage rays[] = {ray_generation, any_hit, closest_hit, miss, intersection, callable};
  constexpr Stage meshes[] = {task, mesh};
  struct Run {
    std::span<const Stage> stages;
    int forced_from;
    int default_from;
  };
  for (const auto& [stages, forced_from, default_from] : {Run{first, 0, 7}, Run{rays, 14, 20}, Run{meshes, 26, 28}}) {
    if (is_index(kind - forced_from, stages)) return {stages[kind - forced_from], false};
    if (is_index(kind - default_from, stages)) return {stages[kind - default_from], true};
  }
  return {std::nullopt, true};
}

HONE_SHADERC_API Settings* shaderc_compile_options_clone(const Settings* settings) try {
  return settings != nullptr ? new Settings(*settings) : new Settings;
} catch (const std::bad_alloc&) {
  return nullptr;
}

HONE_SHADERC_API Settings* shaderc_compile_options_initialize() { return shaderc_compile_options_clone(nullptr); }

HONE_SHADERC_API void shaderc_compile_options_release(Settings* settings) { delete settings; }

HONE_SHADERC_API void shaderc_compile_options_add_macro_definition(Settings* settings, const char* name,
                                                                   std::size_t name_length, const char* value,
                                                                   std::size_t value_length) {
  allocating(settings, [&](CompileOptions& options) {
    options.defines.push_back({{name, name_length}, value != nullptr ? std::string(value, value_length) : ""});
  });
}

HONE_SHADERC_API void shaderc_compile_options_set_source_language(Settings* settings, int language) {
  settings->is_hlsl = language == 1;
}

HONE_SHADERC_API void shaderc_compile_options_set_optimization_level(Settings* settings, int level) {
  constexpr OptimizationLevel levels[] = {OptimizationLevel::none, OptimizationLevel::size,
                                          OptimizationLevel::performance};
  settings->options.level = is_index(level, levels) ? levels[level] : OptimizationLevel::none;
}

HONE_SHADERC_API void shaderc_compile_options_set_forced_version_profile(Settings* settings, int version, int profile) {
  if (!is_index(profile, profiles)) return;
  allocating(settings, [&](CompileOptions& options) {
    options.glsl.standard = std::to_string(version).append(profiles[profile]);
  });
}

HONE_SHADERC_API bool shaderc_parse_version_profile(const char* text, int* version, int* profile) try {
  const frontend::GlslVersion parsed = frontend::parse_glsl_version(text);
  *version = parsed.number;
  *profile = static_cast<int>(std::ranges::find(profiles, parsed.profile) - std::begin(profiles));
  return true;
} catch (const std::exception&) {
  return false;
}

HONE_SHADERC_API void shaderc_compile_options_set_include_callbacks(Settings* settings,
                                                                    decltype(IncludeCallbacks::resolve) resolve,
                                                                    decltype(IncludeCallbacks::release) release,
                                                                    void* user_data) {
  settings->includes = {resolve, release, user_data};
}

// A version is as VK_MAKE_API_VERSION makes it, without a patch. Any other number means Vulkan 1.0.
HONE_SHADERC_API void shaderc_compile_options_set_target_env(Settings* settings, Api api, std::uint32_t version) {
  const std::uint32_t minor = version >> 12 & 0x3ff;
  const bool is_known = version == (1U << 22 | minor << 12) && minor <= spirv::newest_vulkan_minor;
  settings->api = api;
  settings->options.vulkan_minor = is_known ? minor : 0;
}

// A version is as in a module's header. Compiling refuses one that is not known.
HONE_SHADERC_API void shaderc_compile_options_set_target_spirv(Settings* settings, std::uint32_t version) {
  settings->options.spirv_minor = (version - (1U << 16)) >> 8;
}

HONE_SHADERC_API void shaderc_compile_options_set_limit(Settings* settings, int limit, int value) {
  if (is_index(limit, settings->limits)) settings->limits[limit].value = value;
}

HONE_SHADERC_API void shaderc_compile_options_set_binding_base(Settings* settings, int kind, std::uint32_t base) {
  add_binding_base(settings, std::nullopt, kind, base);
}

HONE_SHADERC_API void shaderc_compile_options_set_binding_base_for_stage(Settings* settings, int shader_kind, int kind,
                                                                         std::uint32_t base) {
  if (const std::optional<Stage> stage = decode_kind(shader_kind).stage) add_binding_base(settings, stage, kind, base);
}

HONE_SHADERC_API void shaderc_compile_options_set_max_id_bound(Settings* settings, std::uint32_t bound) {
  settings->max_id_bound = bound;
}

#define HONE_TURNS_ON(name, member) \
  HONE_SHADERC_API void shaderc_compile_options_set_##name(Settings* settings) { settings->member = true; }
HONE_TURNS_ON(generate_debug_info, options.debug_info)
HONE_TURNS_ON(suppress_warnings, options.suppress_warnings)
HONE_TURNS_ON(warnings_as_errors, options.warnings_are_errors)

#define HONE_SWITCHES(name, member) \
  HONE_SHADERC_API void shaderc_compile_options_set_##name(Settings* settings, bool is_on) { settings->member = is_on; }
HONE_SWITCHES(auto_bind_uniforms, options.glsl.auto_bind_uniforms)
HONE_SWITCHES(auto_combined_image_sampler, options.glsl.auto_combined_image_sampler)
HONE_SWITCHES(auto_map_locations, options.glsl.auto_map_locations)
HONE_SWITCHES(hlsl_io_mapping, maps_hlsl_registers)
HONE_SWITCHES(hlsl_offsets, options.glsl.hlsl_offsets)
HONE_SWITCHES(invert_y, options.glsl.invert_y)
HONE_SWITCHES(nan_clamp, options.glsl.nan_clamp)
HONE_SWITCHES(preserve_bindings, options.keep_unused_bindings)
HONE_SWITCHES(vulkan_rules_relaxed, relaxed_rules)

// These act on HLSL alone, in libshaderc too.
HONE_SHADERC_API void shaderc_compile_options_set_hlsl_functionality1(Settings*, bool) {}
HONE_SHADERC_API void shaderc_compile_options_set_hlsl_16bit_types(Settings*, bool) {}
HONE_SHADERC_API void shaderc_compile_options_set_hlsl_register_set_and_binding(Settings*, const char*, const char*,
                                                                                const char*) {}
HONE_SHADERC_API void shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(Settings*, int, const char*,
                                                                                          const char*, const char*) {}

}  // namespace hone::shaderc
