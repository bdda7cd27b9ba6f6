#include "runtime/script/harness/attempt.hpp"

#include <algorithm>
#include <filesystem>
#include <spirv/unified1/spirv.hpp>

#include "runtime/script/execute/execute.hpp"
#include "runtime/script/execute/requirements.hpp"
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

bool removes_int64(const Options& options) { return std::ranges::count(options.lower, "int64") != 0; }

void check_support(const Script& script, std::span<const Module> modules, const runtime::Device& device,
                   bool lowers_int64) {
  for (const Module& module : modules) {
    const auto missing =
        device.missing_for(lowers_int64 ? without_capability(module.spirv, spv::CapabilityInt64) : module.spirv);
    if (missing) throw Unsupported(*missing);
  }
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

class Optimizer {
 public:
  Optimizer(const Settings& settings, const Attempt& attempt, TestResult& result)
      : compiler_(settings.compiler), result_(result) {
    static_cast<Options&>(options_) = settings.options;
    options_.passthrough_is_error = true;
    options_.pass_limit = attempt.pass_budget;
    options_.record_passes = attempt.pass_budget.has_value();
  }

  Module run(const Shader& shader, const Module& input, const runtime::Device& device) {
    CompileResult output = compiler_(spirv::as_bytes(input.spirv), shader.name, options_);
    if (options_.pass_limit) spend_budget(output, shader);
    if (output.status != Status::success) {
      const auto worst = std::ranges::max_element(output.diagnostics, {}, &Diagnostic::severity);
      throw CompilerFault(shader, worst == output.diagnostics.end() ? "Hone did not compile it" : worst->message);
    }
    if (const auto missing = device.missing_for(output.spirv))
      throw CompilerFault(shader, "Hone's output needs " + *missing);
    // A device that has 64-bit integers would give the right result anyway.
    if (removes_int64(options_) && declares_capability(output.spirv, spv::CapabilityInt64)) {
      throw CompilerFault(shader, "Hone's output still declares Int64");
    }
    return {std::move(output.spirv), std::move(output.split_specializations), removes_int64(options_)};
  }

 private:
  void spend_budget(Result& output, const Shader& shader) {
    // Lowering runs whatever the limit, and does not count toward it.
    std::erase_if(output.passes, [](const PassRecord& pass) { return pass.name == "lower_int64"; });
    std::uint32_t& budget = *options_.pass_limit;
    if (budget > 0 && output.passes.size() >= budget) {
      result_.guilty_pass = output.passes[budget - 1].name;
      result_.guilty_shader = shader.name;
    }
    budget -= std::min<std::size_t>(budget, output.passes.size());
  }

  const Compiler& compiler_;
  TestResult& result_;
  CompileOptions options_;
};

void write_images(const Mismatch& mismatch, const Settings& settings, TestResult& result) {
  // The folder mirrors the script's path, so that scripts of one name stay apart.
  std::filesystem::path base = settings.image_folder;
  for (const auto& part : std::filesystem::path(result.path).lexically_normal().relative_path()) {
    base /= part == ".." ? "up" : part;
  }
  const auto write = [&](const Picture& picture, const std::string& path) {
    settings.write_file(path, encode_png(picture));
    return path;
  };
  try {
    std::filesystem::create_directories(base.parent_path());
    result.actual_image = write(mismatch.actual, base.string() + ".actual.png");
    result.difference_image = write(mismatch.difference, base.string() + ".difference.png");
  } catch (const std::runtime_error& error) {
    result.message += std::string("\n") + error.what();
  }
}

}  // namespace

runtime::Device& AttemptRunner::device(const runtime::Abilities& also_enable) {
  std::unique_ptr<runtime::Device>& device = devices_[also_enable];
  if (!device) {
    runtime::DeviceOptions options = settings_.device;
    options.also_enable = also_enable;
    device = std::make_unique<runtime::Device>(options);
  }
  return *device;
}

Outcome AttemptRunner::run(const std::string& path, const Attempt& attempt,
                           const std::function<void(const Outcome&)>& before_execution) {
  Outcome result{{path}};
  try {
    Script script = parse_file(path);
    const bool lowers_int64 = !attempt.native && removes_int64(settings_.options);
    if (lowers_int64) std::erase(script.requirements, "shaderInt64");
    runtime::Device& chosen = device(check_declared(script.requirements, device()));

    std::vector<Module> modules(script.shaders.size());
    for (std::size_t i = 0; i < modules.size(); ++i) modules[i].spirv = translate(script.shaders[i], path);
    check_support(script, modules, chosen, lowers_int64);
    Optimizer optimizer(settings_, attempt, result);
    for (std::size_t i = 0; i < modules.size() && !attempt.native; ++i) {
      modules[i] = optimizer.run(script.shaders[i], modules[i], chosen);
    }

    if (before_execution) before_execution(result);
    const std::optional<Failure> failure = execute(script, modules, chosen, attempt.leniency);
    if (!failure) {
      result.verdict = Verdict::passed;
      return result;
    }
    result.line = failure->line;
    result.message = failure->mismatch.message;
    result.would_help.literal_tolerances = failure->mismatch.is_within_literal_tolerance;
    if (attempt.writes_images && failure->mismatch.actual.width > 0) write_images(failure->mismatch, settings_, result);
  } catch (const Unsupported& missing) {
    result.verdict = Verdict::unsupported;
    result.message = missing.what();
    // lavapipe runs more than it lists, and in software the worst that trying can do is to crash a worker.
    result.would_help.unlisted_images =
        dynamic_cast<const UnlistedImage*>(&missing) && device().info().is_software && !settings_.device.validate;
  } catch (const ScriptError& error) {
    result.fault = dynamic_cast<const CompilerFault*>(&error) ? Fault::hone : Fault::script;
    result.line = error.line();
    result.message = error.what();
  } catch (const std::exception& error) {
    result.message = error.what();
  }
  return result;
}

}  // namespace hone::script
