#include "api/pass_through.hpp"
#include "backend/spirv_writer.hpp"
#include "base/float_environment.hpp"
#include "frontend/reader/spirv_reader.hpp"
#include "hone/core.hpp"
#include "passes/pass_runner.hpp"
#include "passes/pipelines.hpp"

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

// read() gives the module that `input` encodes.
template <class Read>
Result run(std::span<const std::uint32_t> input, const Options& options, Read read) {
  const base::DefaultFloatEnvironment float_environment;
  Result result;
  bool is_read = false;
  try {
    passes::check_options(options);
    ir::Module module = read();
    is_read = true;
    passes::run_pipeline(module, options, result);
    result.spirv = backend::write_spirv(module);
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

ir::Module read_module(std::span<const std::uint32_t> spirv) {
  ir::Module module;
  frontend::read_spirv(spirv, module);
  return module;
}

}  // namespace

Result optimize(std::span<const std::uint32_t> spirv, const Options& options) {
  return run(spirv, options, [&] { return read_module(spirv); });
}

struct ParsedShader::State {
  std::vector<std::uint32_t> spirv;
  std::optional<ir::Module> module;
};

ParsedShader::ParsedShader(std::span<const std::uint32_t> spirv) {
  auto state = std::make_shared<State>();
  state->spirv.assign(spirv.begin(), spirv.end());
  try {
    state->module.emplace(read_module(spirv));
  } catch (const std::runtime_error&) {
    state->module.reset();  // optimize() reads it again and reports why
  }
  state_ = std::move(state);
}

Result ParsedShader::optimize(const Options& options) const {
  return run(state_->spirv, options, [&] { return state_->module ? *state_->module : read_module(state_->spirv); });
}

std::vector<std::string_view> pass_names() { return passes::pass_names(false); }
std::vector<std::string_view> step_names() { return passes::pass_names(true); }
std::vector<std::string_view> lowering_names() { return passes::lowering_names(); }
std::string_view version() { return HONE_VERSION; }

}  // namespace hone
