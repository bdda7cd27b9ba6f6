#include <mutex>
#include <utility>

#include "api/pass_through.hpp"
#include "backend/spirv_writer.hpp"
#include "base/float_environment.hpp"
#include "frontend/reader/spirv_reader.hpp"
#include "hone/core.hpp"
#include "passes/lower/for_driver.hpp"
#include "passes/pass_runner.hpp"
#include "passes/pipelines.hpp"
#include "spirv/emulation.hpp"

namespace hone {
namespace {

Diagnostic& report(Result& result, Severity severity, std::string message) {
  return result.diagnostics.emplace_back(Diagnostic{.severity = severity, .message = std::move(message)});
}

void pass_through(Result& result, std::span<const std::uint32_t> input, const Options& options,
                  const std::string& reason) {
  if (!may_pass_through(options)) {
    report(result, Severity::error, reason);
    return;
  }
  report(result, Severity::warning, "written unchanged: " + reason);
  result.status = Status::passed_through;
  result.spirv.assign(input.begin(), input.end());
}

// read() throws for an `input` that cannot be read. Then transform(Result&) gives the module to write.
template <class Read, class Transform>
Result run(std::span<const std::uint32_t> input, const Options& options, Read read, Transform transform) {
  const base::DefaultFloatEnvironment float_environment;
  Result result;
  bool is_read = false;
  try {
    passes::check_options(options);
    read();
    is_read = true;
    ir::Module module = transform(result);
    result.spirv =
        backend::write_spirv(module, options.canonical_ids ? backend::IdStyle::canonical : backend::IdStyle::dense);
    result.status = Status::success;
  } catch (const ir::CompileError& error) {
    report(result, Severity::error, error.what()).location = {error.file, error.line};
  } catch (const ir::UnsupportedModule& error) {
    pass_through(result, input, options, error.what());
  } catch (const ir::InvalidModule& error) {
    if (is_read)
      pass_through(result, input, options, std::string("the module is invalid, or Hone has a bug: ") + error.what());
    else
      report(result, Severity::error, std::string("invalid SPIR-V: ") + error.what());
  }
  return result;
}

// With the lowerings that the module needs on the device, in place of the device.
Options fitted_to_device(std::span<const std::uint32_t> input, Options options) {
  const spirv::TypeFeatures lacking = spirv::features_missing_from(*std::exchange(options.device_features, {}));
  if (input.size() < spirv::header_words || !spirv::is_binary(spirv::as_bytes(input))) return options;
  const spirv::TypeFeatures used = spirv::features_used_by(spirv::words_from_bytes(spirv::as_bytes(input)));
  options.lower = spirv::with_lowerings_for(spirv::features_to_lower(used, lacking), std::move(options.lower));
  return options;
}

}  // namespace

Result optimize(SpirvView spirv, const Options& options) {
  if (options.device_features) return optimize(spirv, fitted_to_device(spirv, options));
  ir::Module module;
  const auto transform = [&](Result& result) {
    passes::run_pipeline(module, options, result);
    return std::move(module);
  };
  return run(spirv, options, [&] { frontend::read_spirv(spirv, module); }, transform);
}

struct ParsedShader::State {
  // Most shaders need one, and those with several entry points one for each.
  static constexpr std::size_t max_sources = 4;
  struct Source {
    Options options;
    std::shared_ptr<const passes::VariantSource> prepared;
  };

  // Null where the options make no variant, or one that cannot be shared.
  std::shared_ptr<const passes::VariantSource> source_for(const Options& options) const {
    const std::scoped_lock lock(mutex);
    if (!passes::can_share_source(options, options) || !passes::makes_variant(*module, options)) return {};
    for (const Source& source : sources)
      if (passes::can_share_source(source.options, options)) return source.prepared;
    if (sources.size() == max_sources) sources.erase(sources.begin());
    return sources.emplace_back(Source{options, passes::prepare_variants(*module, options)}).prepared;
  }

  std::vector<std::uint32_t> spirv;
  mutable std::optional<ir::Module> module;  // only read, but handles cannot name a constant module
  mutable std::mutex mutex;
  mutable std::vector<Source> sources;
};

ParsedShader::ParsedShader(SpirvView spirv) {
  auto state = std::make_shared<State>();
  state->spirv.assign(spirv.begin(), spirv.end());
  try {
    frontend::read_spirv(spirv, state->module.emplace());
  } catch (const std::runtime_error&) {
    state->module.reset();  // optimize() reads it again and reports why
  }
  state_ = std::move(state);
}

Result ParsedShader::optimize(const Options& options) const {
  if (options.device_features) return optimize(fitted_to_device(state_->spirv, options));
  if (!state_->module) return hone::optimize(state_->spirv, options);
  const auto transform = [&](Result& result) {
    if (const auto source = state_->source_for(options)) return passes::make_variant(*source, options, result);
    ir::Module module = *state_->module;
    passes::run_pipeline(module, options, result);
    return module;
  };
  return run(state_->spirv, options, [] {}, transform);
}

std::vector<std::string_view> pass_names() { return passes::pass_names(false); }
std::vector<std::string_view> step_names() { return passes::pass_names(true); }
std::vector<std::string_view> lowering_names() { return passes::lowering_names(); }
std::vector<std::string_view> tuning_names() { return passes::tuning_names(); }
std::string_view version() { return HONE_VERSION; }

}  // namespace hone
