#include "runtime/script/harness/attempt.hpp"

#include <algorithm>
#include <filesystem>
#include <spirv/unified1/spirv.hpp>

#include "base/text.hpp"
#include "runtime/script/execute/execute.hpp"
#include "runtime/script/execute/limits.hpp"
#include "runtime/script/execute/requirements.hpp"
#include "runtime/script/execute/shader_facts.hpp"
#include "runtime/script/harness/emulation.hpp"
#include "runtime/script/parse/parse.hpp"
#include "runtime/script/shaders.hpp"
#include "spirv/binary.hpp"

namespace hone::script {
namespace {

// Hone did not turn a valid shader into one that can run.
class CompilerFault : public ScriptError {
 public:
  CompilerFault(const Shader& shader, const std::string& cause)
      : ScriptError(shader.line, "shader " + shader.name + ": " + cause) {}
};

void check_support(const Script& script, std::span<const Module> modules, const runtime::Device& device,
                   Emulation& emulation) {
  for (const Module& module : modules) emulation.check_module(module.spirv, device);
  for (const Pipeline& pipeline : script.pipelines) {
    for (const PipelineStage& stage : pipeline.stages) {
      const std::span<const std::uint32_t> spirv = modules[stage.shader].spirv;
      if (!has_entry_point(spirv, stage.stage, stage.entry_point)) {
        const Shader& shader = script.shaders[stage.shader];
        throw ScriptError(shader.line,
                          "shader " + shader.name + " has no entry point '" + stage.entry_point + "' for its stage");
      }
      if (script.shaders[stage.shader].stage && declares_capability(spirv, spv::CapabilityGroupNonUniform)) {
        check_subgroup_stage(device, stage.stage);
      }
    }
  }
}

// From GLSL 450 on, gl_PerVertex also has gl_CullDistance, and neighbouring stages must agree on its members.
void match_passthrough(const Script& script, const std::string& path, std::span<Module> modules) {
  for (const Pipeline& pipeline : script.pipelines) {
    const auto find = [&](VkShaderStageFlagBits bit) {
      return std::ranges::find(pipeline.stages, bit, &PipelineStage::stage);
    };
    const auto vertex = find(VK_SHADER_STAGE_VERTEX_BIT);
    auto next = find(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT);
    if (next == pipeline.stages.end()) next = find(VK_SHADER_STAGE_GEOMETRY_BIT);
    if (vertex == pipeline.stages.end() || next == pipeline.stages.end()) continue;
    Shader shader = script.shaders[vertex->shader];
    if (!shader.is_passthrough || read_facts(modules[next->shader].spirv, *next).cull_distances == 0) continue;
    shader.source.replace(0, shader.source.find('\n'), "#version 450");
    modules[vertex->shader].spirv = translate(shader, path);
  }
}

class Optimizer {
 public:
  Optimizer(const Settings& settings, const Attempt& attempt, const Emulation& emulation, TestResult& result)
      : compiler_(settings.compiler), lower_(settings.options.lower), emulation_(emulation), result_(result) {
    static_cast<Options&>(options_) = settings.options;
    options_.passthrough_is_error = true;
    options_.pass_limit = attempt.pass_budget;
    options_.record_passes = attempt.pass_budget.has_value();
  }

  Module run(const Shader& shader, const Module& input, const runtime::Device& device) {
    options_.lower = spirv::with_lowerings_for(emulation_.to_lower(input.spirv), lower_);
    CompileResult output = compiler_(spirv::as_bytes(input.spirv), shader.name, options_);
    if (options_.pass_limit) spend_budget(*options_.pass_limit, output, shader.name, result_);
    if (output.status != Status::success) {
      const auto worst = std::ranges::max_element(output.diagnostics, {}, &Diagnostic::severity);
      const std::string cause = worst == output.diagnostics.end() ? "Hone did not compile it" : worst->message;
      emulation_.skip_if_refused(input.spirv, cause);
      throw CompilerFault(shader, cause);
    }
    // A device that has the types would give the right result anyway.
    if (const auto left = spirv::features_used_by(output.spirv) & spirv::features_lowered_by(options_.lower))
      throw CompilerFault(shader, "Hone's output still needs " + spirv::abilities_of(left).front());
    if (const auto missing = device.missing_for(output.spirv)) {
      Emulation::skip_if_unmet_before(input.spirv, *missing, device);
      throw CompilerFault(shader, "Hone's output needs " + *missing);
    }
    return {std::move(output.spirv), std::move(output.split_specializations), emulation_.features()};
  }

 private:
  const Compiler& compiler_;
  const std::vector<std::string>& lower_;
  const Emulation& emulation_;
  TestResult& result_;
  CompileOptions options_;
};

}  // namespace

void spend_budget(std::uint32_t& budget, Result& output, const std::string& shader, TestResult& result) {
  // Required steps run whatever the limit, and do not count toward it.
  std::erase_if(output.passes, [](const PassRecord& pass) { return pass.is_required; });
  if (budget > 0 && output.passes.size() >= budget) {
    result.guilty_pass = output.passes[budget - 1].name;
    result.guilty_shader = shader;
  }
  budget -= std::min<std::size_t>(budget, output.passes.size());
}

void write_evidence(const Mismatch& mismatch, const Settings& settings, TestResult& result,
                    std::string_view reproducer) {
  // The folder mirrors the script's path, so that scripts of one name stay apart.
  std::filesystem::path base = settings.image_folder;
  for (const auto& part : std::filesystem::path(result.path).lexically_normal().relative_path()) {
    base /= part == ".." ? "up" : part;
  }
  const auto write = [&](std::string_view bytes, const std::string& suffix) {
    std::filesystem::create_directories(base.parent_path());
    settings.write_file(base.string() + suffix, bytes);
    return base.string() + suffix;
  };
  try {
    if (!reproducer.empty()) result.reproducer = write(reproducer, ".amber");
    if (mismatch.actual.width == 0) return;
    result.actual_image = write(encode_png(mismatch.actual), ".actual.png");
    result.difference_image = write(encode_png(mismatch.difference), ".difference.png");
  } catch (const std::runtime_error& error) {
    result.message += std::string("\n") + error.what();
  }
}

runtime::Device& AttemptRunner::plain_device() {
  if (!plain_device_) {
    runtime::DeviceOptions options = settings_.device;
    options.with_shader_extensions = false;
    plain_device_.emplace(options);
  }
  return *plain_device_;
}

runtime::Device& AttemptRunner::device_with(const runtime::Abilities& also_enable, bool validate) {
  if (also_enable.empty() && validate == settings_.device.validate) return plain_device();
  if (special_device_ && special_options_.also_enable == also_enable && special_options_.validate == validate) {
    return *special_device_;
  }
  special_options_ = {settings_.device.selector, validate, also_enable, false};
  try {
    return special_device_.emplace(special_options_);
  } catch (const runtime::InvalidOpening&) {
    throw;
  } catch (const runtime::DeviceError& error) {
    throw Unsupported("a driver that can enable " +
                      base::join(std::vector<std::string>(also_enable.begin(), also_enable.end()), ", ") + " (" +
                      error.what() + ")");
  }
}

void AttemptRunner::run_steps(const Attempt& attempt, const Note& note, Outcome& result) {
  const auto begin_step = [&](Fault fault, const std::string& where, std::uint32_t line = 0) {
    Outcome crash = result;
    crash.fault = fault;
    crash.message = where;
    crash.line = line;
    note(crash);
  };
  begin_step(Fault::hone, " while reading the script");
  Script script = parse_file(result.path);
  begin_step(Fault::driver, " while opening the device");
  Emulation emulation(settings_, attempt.native, plain_device().info().offered);
  emulation.waive(script.requirements);
  runtime::Abilities also_enable = check_requirements(script, plain_device());

  std::vector<Module> modules;
  for (const Shader& shader : script.shaders) {
    const std::string tool = shader.language == Language::glsl ? "glslang" : "SPIRV-Tools";
    begin_step(Fault::script, " in " + tool + ", on shader " + shader.name, shader.line);
    modules.push_back({translate(shader, result.path)});
    also_enable.merge(plain_device().disabled_for(modules.back().spirv));
  }

  begin_step(Fault::driver, " while opening the device");
  const bool validates = attempt.validates || settings_.device.validate;
  runtime::Device& device = device_with(also_enable, validates);
  begin_step(Fault::hone, " before anything ran on the device");
  check_support(script, modules, device, emulation);
  match_passthrough(script, result.path, modules);
  // Conformance suites have invalid scripts that drivers pass, so one is tried unless validation was asked for.
  const std::optional<ScriptError> invalidity = check_limits(script, modules, device.context());
  emulation.require_permission();
  if (invalidity && validates) throw ScriptError(*invalidity);
  Optimizer optimizer(settings_, attempt, emulation, result);
  for (std::size_t i = 0; i < modules.size() && !attempt.native; ++i) {
    modules[i] = optimizer.run(script.shaders[i], modules[i], device);
  }

  const Fault fault = invalidity ? Fault::script : Fault::unknown;
  const std::string cause = invalidity ? std::string("\n") + invalidity->what() : "";
  result.ran_shaders = !modules.empty();
  begin_step(fault, cause);
  const std::optional<Failure> failure = execute(script, modules, device, attempt.leniency);
  if (!failure) {
    result.verdict = Verdict::passed;
    return;
  }
  result.is_validation_error = failure->is_validation_error;
  // Without Hone, the calls that the validation layer objects to are the script's own.
  result.fault = attempt.native && failure->is_validation_error ? Fault::script : fault;
  result.line = failure->line;
  result.message = failure->mismatch.message + cause;
  result.would_help.literal_tolerances = failure->mismatch.is_within_literal_tolerance;
  if (attempt.writes_images) write_evidence(failure->mismatch, settings_, result);
}

Outcome AttemptRunner::run(const std::string& path, const Attempt& attempt, const Note& note) {
  Outcome result{{path}};
  try {
    run_steps(attempt, note, result);
  } catch (const Unsupported& missing) {
    result.verdict = Verdict::unsupported;
    result.message = missing.what();
    // lavapipe runs more than it lists, and in software the worst that trying can do is to crash a worker.
    result.would_help.unlisted_images =
        dynamic_cast<const UnlistedImage*>(&missing) && plain_device().info().is_software && !settings_.device.validate;
  } catch (const ScriptError& error) {
    result.fault = dynamic_cast<const CompilerFault*>(&error) ? Fault::hone : Fault::script;
    result.line = error.line();
    result.message = error.what();
  } catch (const runtime::InvalidOpening& error) {
    result.fault = Fault::hone;
    result.message = error.what();
  } catch (const std::exception& error) {
    result.message = error.what();
  }
  return result;
}

}  // namespace hone::script
