#include "api/compilation.hpp"

#include <algorithm>
#include <cstring>
#include <future>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "api/assembly.hpp"
#include "api/pass_through.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/float_environment.hpp"
#include "base/text.hpp"
#include "frontend/assembly.hpp"
#include "spirv/binary.hpp"
#include "validate/validator.hpp"

namespace hone::api {
namespace {

using base::add_error;
using base::Diagnostics;
using spirv::Words;
using validation::Violation;

// A smaller module is optimized in less time than a thread takes to start.
constexpr std::size_t min_words_for_a_thread = 1024;

void check_request(std::string_view bytes, const CompileOptions& options) {
  if (bytes.size() > base::max_file_size) {
    throw std::invalid_argument("the input is larger than " + std::to_string(base::max_file_size >> 20) + " MiB");
  }
  if (options.vulkan_minor > spirv::newest_vulkan_minor) {
    throw std::invalid_argument("unknown target Vulkan 1." + std::to_string(*options.vulkan_minor));
  }
  if (options.spirv_minor > spirv::newest_spirv_minor) {
    throw std::invalid_argument("unknown target SPIR-V 1." + std::to_string(*options.spirv_minor));
  }
}

// Returns whether an error is left.
bool apply_warning_policy(Diagnostics& diagnostics, const CompileOptions& options) {
  if (options.suppress_warnings) {
    std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::warning; });
  }
  for (Diagnostic& diagnostic : diagnostics) {
    if (options.warnings_are_errors && diagnostic.severity == Severity::warning) diagnostic.severity = Severity::error;
  }
  return base::has_errors(diagnostics);
}

frontend::GlslOutput translate(frontend::GlslTask task, std::string_view text, std::string_view name,
                               const CompileOptions& options, const Host& host) {
  frontend::IncludeSearch sources(text, name, options);
  return host.glslang(frontend::make_request(task, options), sources);
}

// Takes one input to its result: load, validate, optimize, validate again.
class Compilation {
 public:
  Compilation(std::string_view bytes, std::string_view name, const CompileOptions& options, const Host& host)
      : bytes_(bytes), name_(name), options_(options), host_(host), vulkan_minor_(options.vulkan_minor) {}

  CompileResult run(std::optional<frontend::GlslOutput> translated = std::nullopt) && {
    try {
      check_request(bytes_, options_);
      const bool is_loaded = load(std::move(translated));
      if (is_loaded && options_.translate_only) {
        result_.status = Status::success;
        result_.spirv = std::move(input_);
      } else if (is_loaded) {
        if (std::optional<Result> optimized = optimize_if_valid()) check_output(std::move(*optimized));
      }
    } catch (const std::invalid_argument& error) {
      add_error(result_.diagnostics, name_, error.what());
    }
    if (apply_warning_policy(result_.diagnostics, options_)) result_.status = Status::failed;
    if (result_.status == Status::failed) result_.spirv.clear();
    if (result_.status == Status::passed_through) restore_input();
    return std::move(result_);
  }

 private:
  enum class Kind { binary, assembly, glsl };

  bool load(std::optional<frontend::GlslOutput> translated) {
    if (translated) {
      take_glsl(std::move(*translated));
    } else if (spirv::is_binary(bytes_)) {
      input_ = spirv::words_from_bytes(bytes_);
    } else {
      load_text();
    }
    // As in glslc, asking for a SPIR-V version also asks for a Vulkan that takes it.
    if (kind_ != Kind::binary && vulkan_minor_ && options_.spirv_minor) {
      vulkan_minor_ = std::max(*vulkan_minor_, spirv::required_vulkan_minor(*options_.spirv_minor));
    }
    return !input_.empty();
  }

  void load_text() {
    text_ = base::decode_text(bytes_);
    if (base::trim(text_).empty()) throw std::invalid_argument("the input is empty");
    if (frontend::is_assembly(text_)) {
      kind_ = Kind::assembly;
      input_ = assemble(text_, name_, options_, result_.diagnostics).value_or(Words());
    } else {
      take_glsl(translate(frontend::GlslTask::compile, text_, name_, options_, host_));
    }
  }

  void take_glsl(frontend::GlslOutput translated) {
    kind_ = Kind::glsl;
    result_.diagnostics = std::move(translated.diagnostics);
    result_.included_files = std::move(translated.included_files);
    input_ = std::move(translated.spirv);
  }

  std::optional<Result> optimize_if_valid() {
    // Validating glslang's output takes longer than optimizing it, so that is done only to place the blame.
    if (kind_ == Kind::glsl) return optimize(input_, options_);
    if (std::future<std::optional<Violation>> verdict = start_checking_input(); verdict.valid()) {
      Result optimized = optimize(input_, options_);  // which is safe on any input
      return accept_input(verdict.get()) ? std::optional(std::move(optimized)) : std::nullopt;
    }
    return accept_input(check_input()) ? std::optional(optimize(input_, options_)) : std::nullopt;
  }

  // No future where the check is left to this thread.
  [[nodiscard]] std::future<std::optional<Violation>> start_checking_input() const {
    if (!host_.has_idle_core || !options_.validate || input_.size() < min_words_for_a_thread) return {};
    try {
      return std::async(std::launch::async, [this] { return check_input(); });
    } catch (const std::system_error&) {
      return {};
    }
  }

  // Where it is refused, the result is settled.
  bool accept_input(const std::optional<Violation>& violation) {
    if (!violation) return true;
    if ((!violation->newer_thing.empty() || violation->is_past_limit) && is_well_formed()) {
      pass_through(violation->is_past_limit ? violation->message
                                            : "the module uses " + violation->newer_thing +
                                                  " newer than Hone's validator (" + violation->message + ")");
      return false;
    }
    result_.status = Status::failed;
    const char* subject = kind_ == Kind::glsl ? "the shader compiles to invalid SPIR-V" : "invalid SPIR-V";
    const bool has_index = kind_ == Kind::binary && violation->instruction != 0;
    const std::string place = has_index ? " at instruction " + std::to_string(violation->instruction) : "";
    Diagnostic& error = add_error(result_.diagnostics, name_, subject + place + ": " + violation->message);
    if (kind_ == Kind::assembly) {
      error.location.line = frontend::line_of_instruction(text_, violation->instruction);
      error.source_line = base::line_at(text_, error.location.line);
    }
    return false;
  }

  [[nodiscard]] bool is_well_formed() const {
    Options read_only;
    read_only.level = OptimizationLevel::none;
    return spirv::is_whole(input_) && optimize(input_, read_only).ok();
  }

  void check_output(Result optimized) {
    const std::optional<Violation> violation =
        optimized.status == Status::success
            ? check(optimized.spirv, options_.before_hlsl_legalization && !options_.legalize_hlsl)
            : std::nullopt;
    if (kind_ == Kind::glsl && (violation || optimized.status != Status::success) && !accept_input(check_input()))
      return;

    for (Diagnostic& diagnostic : optimized.diagnostics) {
      if (diagnostic.location.file.empty()) diagnostic.location.file = name_;
    }
    optimized.diagnostics.insert(optimized.diagnostics.begin(), result_.diagnostics.begin(), result_.diagnostics.end());
    static_cast<Result&>(result_) = std::move(optimized);
    const char* fault = options_.legalize_hlsl ? "the module is still not valid once legalized"
                                               : "Hone would break this module, which is a bug in Hone";
    if (violation) pass_through(fault + (" (" + violation->message + ")"));
  }

  [[nodiscard]] std::optional<Violation> check_input() const {
    return check(input_, options_.before_hlsl_legalization || options_.legalize_hlsl);
  }

  [[nodiscard]] std::optional<Violation> check(const Words& spirv, bool is_raw_hlsl) const {
    if (!options_.validate) return std::nullopt;
    return validation::validate(spirv, vulkan_minor_, {options_.skip_block_layout_validation, is_raw_hlsl});
  }

  void pass_through(const std::string& reason) {
    const bool fails = options_.warnings_are_errors || !may_pass_through(options_);
    result_.status = fails ? Status::failed : Status::passed_through;
    add_error(result_.diagnostics, name_, fails ? reason : "written unchanged: " + reason).severity =
        fails ? Severity::error : Severity::warning;
  }

  void restore_input() {
    result_.spirv = std::move(input_);
    // Unchanged means in its own byte order too.
    if (kind_ == Kind::binary) std::memcpy(result_.spirv.data(), bytes_.data(), bytes_.size());
  }

  std::string_view bytes_;
  std::string_view name_;
  const CompileOptions& options_;
  const Host& host_;
  std::optional<std::uint32_t> vulkan_minor_;
  Kind kind_ = Kind::binary;
  std::string text_;
  Words input_;
  CompileResult result_;
};

// Whether source-level debug information may be why: it was asked for, and no line of the source is blamed.
bool may_be_due_to_debug_info(const CompileResult& result, const CompileOptions& options) {
  return options.source_debug_info && result.status != Status::success &&
         std::ranges::none_of(result.diagnostics, [](const Diagnostic& diagnostic) {
           return diagnostic.severity == Severity::error && diagnostic.location.line != 0;
         });
}

}  // namespace

CompileResult compile(std::string_view source, std::string_view name, const CompileOptions& options, const Host& host) {
  const base::DefaultFloatEnvironment float_environment;
  CompileResult result = Compilation(source, name, options, host).run();
  if (!may_be_due_to_debug_info(result, options) || spirv::is_binary(source)) return result;
  CompileOptions simpler = options;
  simpler.source_debug_info = false;
  simpler.debug_info = true;
  CompileResult second = Compilation(source, name, simpler, host).run();
  if (second.status != Status::success) return result;
  const std::string reason = result.diagnostics.empty() ? "" : ": " + result.diagnostics.back().message;
  add_error(second.diagnostics, name,
            "the debug information has only source and lines, as with -g, since more fails" + reason)
      .severity = Severity::note;
  return second;
}

CompileResult finish_glsl(frontend::GlslOutput translated, std::string_view name, const CompileOptions& options) {
  const base::DefaultFloatEnvironment float_environment;
  const Host host;
  return Compilation({}, name, options, host).run(std::move(translated));
}

PreprocessResult preprocess(std::string_view source, std::string_view name, const CompileOptions& options,
                            const Host& host) {
  const base::DefaultFloatEnvironment float_environment;
  PreprocessResult result;
  try {
    check_request(source, options);
    const bool is_binary = spirv::is_binary(source);
    const std::string text = is_binary ? std::string() : base::decode_text(source);
    // SPIR-V has no preprocessor and includes nothing.
    if (is_binary || frontend::is_assembly(text)) return {std::string()};
    frontend::GlslOutput output = translate(frontend::GlslTask::preprocess, text, name, options, host);
    result = {std::move(output.preprocessed), std::move(output.diagnostics), std::move(output.included_files)};
  } catch (const std::invalid_argument& error) {
    add_error(result.diagnostics, name, error.what());
  }
  if (apply_warning_policy(result.diagnostics, options)) result.text.reset();
  return result;
}

}  // namespace hone::api
