// The C API's options.
#include <algorithm>

#include "api/c_api.hpp"
#include "spirv/versions.hpp"

struct hone_include : std::optional<hone::IncludedFile> {};

namespace {

using hone::api::make_or_null;

static_assert(HONE_LEVEL_SIZE == static_cast<int>(hone::OptimizationLevel::size));
static_assert(HONE_STAGE_CALLABLE == static_cast<int>(hone::Stage::callable));
static_assert(HONE_RESOURCE_STORAGE_BUFFER == static_cast<int>(hone::ResourceKind::storage_buffer));

template <typename Change>
bool change_if(bool arguments_are_valid, Change change) noexcept {
  return arguments_are_valid && make_or_null([&] {
           change();
           return true;
         });
}

bool is_stage(hone_stage stage) { return static_cast<unsigned>(stage) <= HONE_STAGE_CALLABLE; }

bool is_among(std::vector<std::string_view> (*names)(), const char* name) {
  return name != nullptr && make_or_null([&] { return std::ranges::count(names(), name) != 0; });
}

// A null list is none at all, unlike an empty one.
bool set_list(std::optional<std::vector<std::string>>& list, const char* const* names, size_t count,
              bool (*is_valid)(const char*)) {
  if (names == nullptr) return change_if(count == 0, [&] { list.reset(); });
  return change_if(std::all_of(names, names + count, is_valid),
                   [&] { list = std::vector<std::string>(names, names + count); });
}

void specialize(hone_options& options, hone::Specialization wanted) {
  const auto earlier = std::ranges::find(options.specializations, wanted.id, &hone::Specialization::id);
  (earlier != options.specializations.end() ? *earlier : options.specializations.emplace_back()) = std::move(wanted);
}

}  // namespace

hone_options* hone_options_create() {
  return make_or_null([] { return new hone_options(); });
}

void hone_options_destroy(hone_options* options) { delete options; }

bool hone_options_set_level(hone_options* options, hone_level level) {
  return change_if(options != nullptr && static_cast<unsigned>(level) <= HONE_LEVEL_SIZE,
                   [&] { options->level = static_cast<hone::OptimizationLevel>(level); });
}

bool hone_options_set_flag(hone_options* options, hone_flag flag, bool on) {
  if (options == nullptr) return false;
  switch (flag) {
    case HONE_FLAG_STRIP_DEBUG: options->strip_debug = on; break;
    case HONE_FLAG_STRIP_UNUSED_INTERFACE: options->strip_unused_interface = on; break;
    case HONE_FLAG_STRICT_FLOAT: options->strict_float = on; break;
    case HONE_FLAG_SPECIALIZE_ALL: options->specialize_all = on; break;
    case HONE_FLAG_PASSTHROUGH_IS_ERROR: options->passthrough_is_error = on; break;
    case HONE_FLAG_WARNINGS_ARE_ERRORS: options->warnings_are_errors = on; break;
    case HONE_FLAG_SUPPRESS_WARNINGS: options->suppress_warnings = on; break;
    case HONE_FLAG_DEBUG_INFO: options->debug_info = on; break;
    case HONE_FLAG_SOURCE_DEBUG_INFO: options->source_debug_info = on; break;
    case HONE_FLAG_SKIP_VALIDATION: options->validate = !on; break;
    case HONE_FLAG_SKIP_BLOCK_LAYOUT_VALIDATION: options->skip_block_layout_validation = on; break;
    case HONE_FLAG_TRANSLATE_ONLY: options->translate_only = on; break;
    case HONE_FLAG_AUTO_BIND_UNIFORMS: options->glsl.auto_bind_uniforms = on; break;
    case HONE_FLAG_AUTO_MAP_LOCATIONS: options->glsl.auto_map_locations = on; break;
    case HONE_FLAG_AUTO_COMBINED_IMAGE_SAMPLER: options->glsl.auto_combined_image_sampler = on; break;
    case HONE_FLAG_HLSL_OFFSETS: options->glsl.hlsl_offsets = on; break;
    case HONE_FLAG_INVERT_Y: options->glsl.invert_y = on; break;
    case HONE_FLAG_NAN_CLAMP: options->glsl.nan_clamp = on; break;
    case HONE_FLAG_IGNORE_FILE_EXTENSION: options->glsl.ignore_file_extension = on; break;
    case HONE_FLAG_VERIFY_EACH_PASS: options->verify_each_pass = on; break;
    case HONE_FLAG_RECORD_PASSES: options->record_passes = on; break;
    case HONE_FLAG_LEGALIZE_HLSL: options->legalize_hlsl = on; break;
    case HONE_FLAG_BEFORE_HLSL_LEGALIZATION: options->before_hlsl_legalization = on; break;
    case HONE_FLAG_CLAMP_INDICES: options->clamp_indices = on; break;
    case HONE_FLAG_RELAXED_TO_HALF: options->relaxed_to_half = on; break;
    case HONE_FLAG_SPLIT_DESCRIPTOR_ARRAYS: options->split_descriptor_arrays = on; break;
    case HONE_FLAG_CANONICAL_IDS: options->canonical_ids = on; break;
    case HONE_FLAG_KEEP_UNUSED_OUTPUTS: options->keep_unused_outputs = on; break;
    case HONE_FLAG_KEEP_UNUSED_BINDINGS: options->keep_unused_bindings = on; break;
    default: return false;
  }
  return true;
}

bool hone_options_set_stage(hone_options* options, hone_stage stage) {
  return change_if(options != nullptr && is_stage(stage), [&] { options->stage = static_cast<hone::Stage>(stage); });
}

bool hone_options_set_vulkan_minor(hone_options* options, uint32_t minor) {
  return change_if(options != nullptr && minor <= hone::spirv::newest_vulkan_minor,
                   [&] { options->vulkan_minor = minor; });
}

bool hone_options_set_spirv_minor(hone_options* options, uint32_t minor) {
  return change_if(options != nullptr && minor <= hone::spirv::newest_spirv_minor,
                   [&] { options->spirv_minor = minor; });
}

bool hone_options_add_define(hone_options* options, const char* name, const char* value) {
  return change_if(options != nullptr && name != nullptr,
                   [&] { options->defines.push_back({name, value != nullptr ? value : ""}); });
}

bool hone_options_add_include_directory(hone_options* options, const char* path) {
  return change_if(options != nullptr && path != nullptr, [&] { options->include_directories.emplace_back(path); });
}

bool hone_options_set_include_callback(hone_options* options, hone_include_callback callback, void* user_data) {
  const auto ask = [=](const hone::IncludeRequest& request) -> std::optional<hone::IncludedFile> {
    hone_include answer;
    callback(user_data, std::string(request.name).c_str(), std::string(request.includer).c_str(), request.quoted,
             &answer);
    return answer;
  };
  return change_if(options != nullptr,
                   [&] { options->include_callback = callback != nullptr ? hone::IncludeCallback(ask) : nullptr; });
}

bool hone_options_add_lowering(hone_options* options, const char* name) {
  return change_if(options != nullptr && is_among(hone::lowering_names, name),
                   [&] { options->lower.emplace_back(name); });
}

bool hone_options_set_device_features(hone_options* options, const char* const* names, size_t count) {
  return options != nullptr &&
         set_list(options->device_features, names, count, [](const char* name) { return name != nullptr; });
}

bool hone_options_set_tune(hone_options* options, const char* driver) {
  const bool is_empty = driver != nullptr && *driver == '\0';
  return change_if(options != nullptr && (is_empty || is_among(hone::tuning_names, driver)),
                   [&] { options->tune = driver; });
}

bool hone_options_specialize(hone_options* options, uint32_t id, uint64_t bits) {
  return change_if(options != nullptr, [&] { specialize(*options, {id, bits}); });
}

bool hone_options_specialize_text(hone_options* options, uint32_t id, const char* value) {
  return change_if(options != nullptr && value != nullptr, [&] { specialize(*options, {id, std::string(value)}); });
}

bool hone_options_set_entry_point(hone_options* options, const char* name, uint32_t execution_model) {
  return change_if(options != nullptr, [&] {
    options->entry_point = name != nullptr ? std::optional(hone::EntryPoint{name, execution_model}) : std::nullopt;
  });
}

bool hone_options_set_glsl_standard(hone_options* options, const char* standard) {
  return change_if(options != nullptr && standard != nullptr, [&] { options->glsl.standard = standard; });
}

bool hone_options_set_limits(hone_options* options, const char* limits) {
  return change_if(options != nullptr && limits != nullptr, [&] { options->glsl.limits = limits; });
}

bool hone_options_add_binding_base(hone_options* options, hone_resource_kind kind, uint32_t base) {
  return change_if(options != nullptr && static_cast<unsigned>(kind) <= HONE_RESOURCE_STORAGE_BUFFER,
                   [&] { options->glsl.binding_bases.push_back({static_cast<hone::ResourceKind>(kind), base}); });
}

bool hone_options_add_stage_binding_base(hone_options* options, hone_stage stage, hone_resource_kind kind,
                                         uint32_t base) {
  if (!is_stage(stage) || !hone_options_add_binding_base(options, kind, base)) return false;
  options->glsl.binding_bases.back().stage = static_cast<hone::Stage>(stage);
  return true;
}

bool hone_options_set_passes(hone_options* options, const char* const* names, size_t count) {
  const auto is_pass = [](const char* name) { return is_among(hone::pass_names, name); };
  return options != nullptr && set_list(options->passes, names, count, is_pass);
}

bool hone_options_disable_pass(hone_options* options, const char* name) {
  return change_if(options != nullptr && is_among(hone::pass_names, name),
                   [&] { options->disabled_passes.emplace_back(name); });
}

bool hone_options_add_print_after(hone_options* options, const char* name) {
  const bool is_all = name != nullptr && std::string_view(name) == "all";
  return change_if(options != nullptr && (is_all || is_among(hone::step_names, name)),
                   [&] { options->print_after.emplace_back(name); });
}

bool hone_options_set_pass_limit(hone_options* options, uint32_t limit) {
  return change_if(options != nullptr,
                   [&] { options->pass_limit = limit != UINT32_MAX ? std::optional(limit) : std::nullopt; });
}

bool hone_include_set(hone_include* answer, const char* name, const void* content, size_t size) {
  return change_if(answer != nullptr && name != nullptr && (content != nullptr || size == 0), [&] {
    answer->emplace(hone::IncludedFile{name, std::string(std::string_view(static_cast<const char*>(content), size))});
  });
}
