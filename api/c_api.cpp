// The C API's compilations, and their results.
#include "api/c_api.hpp"

#include <algorithm>
#include <utility>

struct hone_result : hone::CompileResult {
  std::optional<std::string> text;
};
struct hone_shader : hone::ParsedShader {};

namespace {

using hone::api::make_or_null;
using hone::api::view_of;

static_assert(HONE_STATUS_FAILED == static_cast<int>(hone::Status::failed));
static_assert(HONE_SEVERITY_ERROR == static_cast<int>(hone::Severity::error));

std::string_view text_of(const void* source, size_t size) {
  return {static_cast<const char*>(source), source != nullptr ? size : 0};
}

const char* or_default(const char* name) { return name != nullptr ? name : "shader"; }

// A temporary lives until the end of the caller's expression.
const hone_options& or_default(const hone_options* options, const hone_options& defaults = {}) {
  return *(options != nullptr ? options : &defaults);
}

hone_result* text_result(hone::PreprocessResult made) {
  auto* result = new hone_result();
  result->status = made.text ? hone::Status::success : hone::Status::failed;
  result->text = std::move(made.text);
  result->diagnostics = std::move(made.diagnostics);
  result->included_files = std::move(made.included_files);
  return result;
}

// The C++ API's views need not end in a zero.
template <auto names>
const char* name_at(size_t index) {
  return make_or_null([&] {
    static const std::vector<std::string> copies = [] {
      const std::vector<std::string_view> views = names();
      return std::vector<std::string>(views.begin(), views.end());
    }();
    return index < copies.size() ? copies[index].c_str() : nullptr;
  });
}

const hone::Diagnostic* diagnostic_at(const hone_result* result, size_t index) {
  return index < hone_result_diagnostic_count(result) ? &result->diagnostics[index] : nullptr;
}

}  // namespace

const char* hone_version() { return HONE_VERSION; }
const char* hone_pass_name(size_t index) { return name_at<hone::pass_names>(index); }
const char* hone_step_name(size_t index) { return name_at<hone::step_names>(index); }
const char* hone_lowering_name(size_t index) { return name_at<hone::lowering_names>(index); }
const char* hone_tuning_name(size_t index) { return name_at<hone::tuning_names>(index); }

hone_result* hone_compile(const void* source, size_t size, const char* name, const hone_options* options) {
  return make_or_null(
      [&] { return new hone_result{hone::compile(text_of(source, size), or_default(name), or_default(options))}; });
}

hone_result* hone_preprocess(const void* source, size_t size, const char* name, const hone_options* options) {
  return make_or_null(
      [&] { return text_result(hone::preprocess(text_of(source, size), or_default(name), or_default(options))); });
}

hone_result* hone_disassemble(const uint32_t* spirv, size_t word_count) {
  return make_or_null([&] {
    hone::PreprocessResult result{hone::disassemble(view_of(spirv, word_count))};
    if (!result.text) result.diagnostics.push_back({.message = "the words cannot be parsed as SPIR-V"});
    return text_result(std::move(result));
  });
}

hone_result* hone_optimize(const uint32_t* spirv, size_t word_count, const hone_options* options) {
  return make_or_null(
      [&] { return new hone_result{{hone::optimize(view_of(spirv, word_count), or_default(options))}}; });
}

hone_shader* hone_shader_create(const uint32_t* spirv, size_t word_count) {
  return make_or_null([&] { return new hone_shader{hone::ParsedShader(view_of(spirv, word_count))}; });
}

void hone_shader_destroy(hone_shader* shader) { delete shader; }

hone_result* hone_shader_optimize(const hone_shader* shader, const hone_options* options) {
  if (shader == nullptr) return nullptr;
  return make_or_null([&] { return new hone_result{{shader->optimize(or_default(options))}}; });
}

void hone_result_destroy(hone_result* result) { delete result; }

hone_status hone_result_status(const hone_result* result) {
  return result != nullptr ? static_cast<hone_status>(result->status) : HONE_STATUS_FAILED;
}

const uint32_t* hone_result_spirv(const hone_result* result) {
  return hone_result_word_count(result) != 0 ? result->spirv.data() : nullptr;
}

size_t hone_result_word_count(const hone_result* result) { return result != nullptr ? result->spirv.size() : 0; }

const char* hone_result_text(const hone_result* result) {
  return result != nullptr && result->text ? result->text->c_str() : nullptr;
}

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

const char* hone_result_diagnostic_source_line(const hone_result* result, size_t index) {
  const hone::Diagnostic* diagnostic = diagnostic_at(result, index);
  return diagnostic != nullptr ? diagnostic->source_line.c_str() : nullptr;
}

const char* hone_result_diagnostic_includer(const hone_result* result, size_t index, size_t depth, uint32_t* line) {
  const hone::Diagnostic* diagnostic = diagnostic_at(result, index);
  if (diagnostic == nullptr || depth >= diagnostic->included_from.size()) return nullptr;
  if (line != nullptr) *line = diagnostic->included_from[depth].line;
  return diagnostic->included_from[depth].file.c_str();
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

size_t hone_result_pass_count(const hone_result* result) { return result != nullptr ? result->passes.size() : 0; }

const char* hone_result_pass_name(const hone_result* result, size_t index) {
  return index < hone_result_pass_count(result) ? result->passes[index].name.c_str() : nullptr;
}

double hone_result_pass_seconds(const hone_result* result, size_t index) {
  return index < hone_result_pass_count(result) ? result->passes[index].seconds : 0;
}

bool hone_result_pass_made_progress(const hone_result* result, size_t index) {
  return index < hone_result_pass_count(result) && result->passes[index].made_progress;
}

bool hone_result_pass_is_required(const hone_result* result, size_t index) {
  return index < hone_result_pass_count(result) && result->passes[index].is_required;
}

const char* hone_result_printed_ir(const hone_result* result) {
  return result != nullptr ? result->printed_ir.c_str() : nullptr;
}
