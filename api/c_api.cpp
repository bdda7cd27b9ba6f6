#include <algorithm>
#include <utility>

#include "hone/hone.h"
#include "hone/hone.hpp"
#include "spirv/versions.hpp"

struct hone_options : hone::CompileOptions {};
struct hone_result : hone::CompileResult {};
struct hone_shader : hone::ParsedShader {};
struct hone_include : std::optional<hone::IncludedFile> {};

namespace {

static_assert(HONE_LEVEL_SIZE == static_cast<int>(hone::OptimizationLevel::size));
static_assert(HONE_STAGE_CALLABLE == static_cast<int>(hone::Stage::callable));
static_assert(HONE_STATUS_FAILED == static_cast<int>(hone::Status::failed));
static_assert(HONE_SEVERITY_ERROR == static_cast<int>(hone::Severity::error));

// No exception crosses into C.
template <typename Make>
auto make_or_null(Make make) noexcept -> decltype(make()) {
  try {
    return make();
  } catch (...) {
    return {};
  }
}

template <typename Change>
bool change_if(bool arguments_are_valid, Change change) noexcept {
  return arguments_are_valid && make_or_null([&] {
           change();
           return true;
         });
}

const hone::Diagnostic* diagnostic_at(const hone_result* result, size_t index) {
  return index < hone_result_diagnostic_count(result) ? &result->diagnostics[index] : nullptr;
}

}  // namespace

const char* hone_version() { return HONE_VERSION; }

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
    default: return false;
  }
  return true;
}

bool hone_options_set_stage(hone_options* options, hone_stage stage) {
  return change_if(options != nullptr && static_cast<unsigned>(stage) <= HONE_STAGE_CALLABLE,
                   [&] { options->stage = static_cast<hone::Stage>(stage); });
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
  return options != nullptr && name != nullptr && make_or_null([&] {
           if (std::ranges::count(hone::lowering_names(), name) == 0) return false;
           options->lower.emplace_back(name);
           return true;
         });
}

bool hone_options_specialize(hone_options* options, uint32_t id, uint64_t bits) {
  return change_if(options != nullptr, [&] {
    std::erase_if(options->specializations, [&](const hone::Specialization& earlier) { return earlier.id == id; });
    const hone::Specialization specialization{id, bits};
    options->specializations.push_back(specialization);
  });
}

bool hone_include_set(hone_include* answer, const char* name, const void* content, size_t size) {
  return change_if(answer != nullptr && name != nullptr && (content != nullptr || size == 0), [&] {
    answer->emplace(hone::IncludedFile{name, std::string(std::string_view(static_cast<const char*>(content), size))});
  });
}

hone_result* hone_compile(const void* source, size_t size, const char* name, const hone_options* options) {
  return make_or_null([&] {
    const hone_options defaults;
    return new hone_result{hone::compile({static_cast<const char*>(source), source != nullptr ? size : 0},
                                         name != nullptr ? name : "shader", options != nullptr ? *options : defaults)};
  });
}

hone_shader* hone_shader_create(const uint32_t* spirv, size_t word_count) {
  return make_or_null([&] { return new hone_shader{hone::ParsedShader({spirv, spirv != nullptr ? word_count : 0})}; });
}

void hone_shader_destroy(hone_shader* shader) { delete shader; }

hone_result* hone_shader_optimize(const hone_shader* shader, const hone_options* options) {
  if (shader == nullptr) return nullptr;
  return make_or_null([&] {
    const hone_options defaults;
    return new hone_result{{shader->optimize(options != nullptr ? *options : defaults)}};
  });
}

void hone_result_destroy(hone_result* result) { delete result; }

hone_status hone_result_status(const hone_result* result) {
  return result != nullptr ? static_cast<hone_status>(result->status) : HONE_STATUS_FAILED;
}

const uint32_t* hone_result_spirv(const hone_result* result) {
  return hone_result_word_count(result) != 0 ? result->spirv.data() : nullptr;
}

size_t hone_result_word_count(const hone_result* result) { return result != nullptr ? result->spirv.size() : 0; }

size_t hone_result_diagnostic_count(const hone_result* result) {
  return result != nullptr ? result->diagnostics.size() : 0;
}

hone_severity hone_result_diagnostic_severity(const hone_result* result, size_t index) {
  const hone::Diagnostic* diagnostic = diagnostic_at(result, index);
  return diagnostic != nullptr ? static_cast<hone_severity>(diagnostic->severity) : HONE_SEVERITY_NOTE;
}

const char* hone_result_diagnostic_message(const hone_result* result, size_t index) {
  const hone::Diagnostic* diagnostic = diagnostic_at(result, index);
  return diagnostic != nullptr ? diagnostic->message.c_str() : nullptr;
}

const char* hone_result_diagnostic_file(const hone_result* result, size_t index) {
  const hone::Diagnostic* diagnostic = diagnostic_at(result, index);
  return diagnostic != nullptr ? diagnostic->location.file.c_str() : nullptr;
}

uint32_t hone_result_diagnostic_line(const hone_result* result, size_t index) {
  const hone::Diagnostic* diagnostic = diagnostic_at(result, index);
  return diagnostic != nullptr ? diagnostic->location.line : 0;
}

uint32_t hone_result_diagnostic_column(const hone_result* result, size_t index) {
  const hone::Diagnostic* diagnostic = diagnostic_at(result, index);
  return diagnostic != nullptr ? diagnostic->location.column : 0;
}

size_t hone_result_included_file_count(const hone_result* result) {
  return result != nullptr ? result->included_files.size() : 0;
}

const char* hone_result_included_file(const hone_result* result, size_t index) {
  return index < hone_result_included_file_count(result) ? result->included_files[index].c_str() : nullptr;
}

bool hone_result_high_word_id(const hone_result* result, uint32_t id, uint32_t* high_word_id) {
  if (result == nullptr) return false;
  const auto split = std::ranges::find(result->split_specializations, id, &hone::SplitSpecialization::id);
  if (split == result->split_specializations.end()) return false;
  if (high_word_id != nullptr) *high_word_id = split->high_word_id;
  return true;
}
