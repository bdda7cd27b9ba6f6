// The functions of libshaderc that compile, and those that read their results.

#include <new>
#include <stdexcept>

#include "api/compilation.hpp"
#include "api/library_call.hpp"
#include "base/text.hpp"
#include "frontend/assembly.hpp"
#include "frontend/glsl/glsl.hpp"
#include "spirv/versions.hpp"
#include "tools/cli/hone_flags.hpp"
#include "tools/cli/pass_times.hpp"
#include "tools/cli/profile.hpp"
#include "tools/shaderc/abi.hpp"
#include "tools/shaderc/callback_sources.hpp"

namespace hone::shaderc {

// shaderc_compiler. glslang's tables belong to the process, so there is nothing to keep.
struct Compiler {};

namespace {

// "Shaderc over Glslang" in the registry of SPIR-V generators.
constexpr std::uint32_t generator = 13;

enum class Form { binary, assembly, preprocessed };

// The arguments of each shaderc_compile_into_*.
struct Input {
  std::string_view source;
  int kind;
  const char* name;
  const char* entry_point;
};

void add_messages(Product& product, const base::Diagnostics& diagnostics) {
  for (const auto& diagnostic : diagnostics) {
    const Location& place = diagnostic.location;
    const bool is_error = diagnostic.severity == Severity::error;
    const bool is_warning = diagnostic.severity == Severity::warning;
    std::string_view rest = diagnostic.message;
    product.messages.append(place.file).append(place.line != 0 ? ":" + std::to_string(place.line) : "");
    product.messages.append(is_error ? ": error: " : is_warning ? ": warning: " : ": note: ");
    product.messages.append(base::take_line(rest)) += '\n';
    while (!rest.empty()) product.messages.append(place.file).append(": ").append(base::take_line(rest)) += '\n';
    product.errors += is_error;
    product.warnings += is_warning;
  }
}

void refuse_what_hone_lacks(const Settings& settings) {
  if (settings.is_incomplete) throw std::bad_alloc();
  const GlslOptions& glsl = settings.options.glsl;
  if (settings.is_hlsl) {
    throw std::invalid_argument("Hone's libshaderc does not read HLSL: compile it to SPIR-V with dxc -spirv");
  }
  if (settings.maps_hlsl_registers && (glsl.auto_bind_uniforms || !glsl.binding_bases.empty())) {
    throw std::invalid_argument("Hone's libshaderc does not map bindings as HLSL registers");
  }
  if (settings.api != Api::vulkan) {
    throw std::invalid_argument(std::string("Hone's libshaderc compiles for Vulkan only, not for ") +
                                (settings.api == Api::webgpu ? "WebGPU" : "OpenGL"));
  }
  if (settings.options.spirv_minor > spirv::newest_spirv_minor) throw std::invalid_argument("Unknown SPIR-V version");
}

CompileOptions make_options(const Settings& settings) {
  CompileOptions options = settings.options;
  options.vulkan_minor = options.vulkan_minor.value_or(0);
  options.glsl.limits = tools::format_limits(settings.limits);
  options.glsl.ignore_file_extension = true;
  if (options.level != OptimizationLevel::none) {
    options.strip_debug = !options.debug_info;
    tools::strip_interface_as_spirv_opt(options);
  }
  tools::apply_environment_options(options);
  options.translate_only = !tools::changes_module(options);
  return options;
}

frontend::GlslOutput translate(const Input& input, Form form, const Settings& settings, const CompileOptions& options) {
  const bool preprocesses = form == Form::preprocessed;
  const Kind kind = preprocesses ? Kind{Stage::vertex} : decode_kind(input.kind);
  frontend::GlslRequest request =
      frontend::make_request(preprocesses ? frontend::GlslTask::preprocess : frontend::GlslTask::compile, options);
  (kind.yields_to_pragma ? request.default_stage : request.stage) = kind.stage;
  request.ignores_file_name = true;
  request.relaxed_rules = settings.relaxed_rules;
  if (input.entry_point != nullptr) request.entry_point = input.entry_point;
  CallbackSources sources(input.name, input.source, settings.includes);
  return frontend::run_glslang(request, sources);
}

void compile(const Input& input, Form form, const Settings& settings, Product& product) {
  refuse_what_hone_lacks(settings);
  const CompileOptions options = make_options(settings);
  frontend::GlslOutput translated = translate(input, form, settings, options);
  if (translated.lacks_stage) product.outcome = Outcome::invalid_stage;
  if (form == Form::preprocessed) {
    std::erase_if(translated.diagnostics,
                  [](const Diagnostic& message) { return message.severity == Severity::warning; });
    add_messages(product, translated.diagnostics);
    if (!translated.preprocessed || product.errors != 0) return;
    product.text = std::move(*translated.preprocessed);
    product.outcome = Outcome::success;
    return;
  }
  if (!translated.spirv.empty()) translated.spirv[2] = generator << 16 | (translated.spirv[2] & 0xffff);
  CompileResult result = api::finish_glsl(std::move(translated), input.name, options);
  if (!options.translate_only) tools::enforce_id_bound(result, settings.max_id_bound, input.name);
  tools::print_pass_reports(result);
  add_messages(product, result.diagnostics);
  if (!result.ok()) return;
  add_messages(product, tools::check_against_profile(result.spirv, options, input.name));
  if (form == Form::binary) {
    product.spirv = std::move(result.spirv);
  } else if (std::optional<std::string> text = disassemble(result.spirv)) {
    product.text = std::move(*text);
  } else {
    throw std::invalid_argument("the module cannot be written as assembly: SPIRV-Tools cannot parse it");
  }
  product.outcome = Outcome::success;
}

void assemble(std::string_view source, const Settings& settings, Product& product) {
  refuse_what_hone_lacks(settings);
  base::Diagnostics diagnostics;
  std::optional<spirv::Words> spirv = frontend::assemble(base::decode_text(source), "", diagnostics);
  for (const auto& [severity, message, place, line, chain] : diagnostics) {
    product.messages = std::to_string(place.line) + ":" + std::to_string(place.column) + ": " + message;
  }
  product.errors = !spirv;
  if (!spirv) return;
  product.spirv = std::move(*spirv);
  product.spirv[1] = 1U << 16;  // SPIR-V 1.0, as from libshaderc whatever the target
  product.outcome = Outcome::success;
}

// Lets no exception into C. Null only where there is no memory for a result.
Product* produce(const Settings* settings, const char* name, Outcome failure, const auto& work) noexcept {
  auto* product = new (std::nothrow) Product{failure};
  if (product == nullptr) return nullptr;
  try {
    try {
      const api::LibraryCall call;
      settings != nullptr ? work(*settings, *product) : work(Settings(), *product);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      add_messages(*product, {{Severity::error, error.what(), {name}}});
    }
  } catch (const std::bad_alloc&) {
    *product = {.outcome = Outcome::internal_error, .messages = "out of memory", .errors = 1};
  }
  return product;
}

Product* compile_into(Form form, const Input& input, const Settings* settings) {
  const auto work = [&](const Settings& given, Product& product) {
    if (input.name != nullptr) return compile(input, form, given, product);
    product.messages = "Input file name string was null.";
    product.errors = 1;
  };
  return produce(settings, input.name != nullptr ? input.name : "", Outcome::compilation_error, work);
}

}  // namespace

HONE_SHADERC_API Compiler* shaderc_compiler_initialize() { return new (std::nothrow) Compiler; }
HONE_SHADERC_API void shaderc_compiler_release(Compiler* compiler) { delete compiler; }

#define HONE_COMPILES_INTO(name, form)                                                                         \
  HONE_SHADERC_API Product* shaderc_compile_into_##name(const Compiler*, const char* source, std::size_t size, \
                                                        int kind, const char* file, const char* entry_point,   \
                                                        const Settings* settings) {                            \
    return compile_into(form, {{source, size}, kind, file, entry_point}, settings);                            \
  }
HONE_COMPILES_INTO(spv, Form::binary)
HONE_COMPILES_INTO(spv_assembly, Form::assembly)
HONE_COMPILES_INTO(preprocessed_text, Form::preprocessed)

HONE_SHADERC_API Product* shaderc_assemble_into_spv(const Compiler*, const char* source, std::size_t size,
                                                    const Settings* settings) {
  return produce(settings, "assembly", Outcome::invalid_assembly, [&](const Settings& given, Product& product) {
    if (source != nullptr) assemble({source, size}, given, product);
  });
}

HONE_SHADERC_API void shaderc_result_release(Product* product) { delete product; }
HONE_SHADERC_API std::size_t shaderc_result_get_num_warnings(const Product* product) { return product->warnings; }
HONE_SHADERC_API std::size_t shaderc_result_get_num_errors(const Product* product) { return product->errors; }
HONE_SHADERC_API Outcome shaderc_result_get_compilation_status(const Product* product) { return product->outcome; }

HONE_SHADERC_API const char* shaderc_result_get_error_message(const Product* product) {
  return product->messages.c_str();
}

HONE_SHADERC_API std::size_t shaderc_result_get_length(const Product* product) {
  return product->spirv.empty() ? product->text.size() : spirv::as_bytes(product->spirv).size();
}

HONE_SHADERC_API const char* shaderc_result_get_bytes(const Product* product) {
  return product->spirv.empty() ? product->text.c_str() : spirv::as_bytes(product->spirv).data();
}

HONE_SHADERC_API void shaderc_get_spv_version(unsigned* version, unsigned* revision) {
  *version = 1U << 16 | spirv::newest_spirv_minor << 8;
  *revision = 1;
}

}  // namespace hone::shaderc
