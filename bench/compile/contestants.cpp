#include "bench/compile/contestants.hpp"

#include <spirv-tools/optimizer.hpp>

#include "bench/compile/process.hpp"
#include "validate/validator.hpp"

namespace hone::bench {
namespace {

template <typename AddPasses>
Attempt run_peer(const Words& input, AddPasses add_passes) {
  spv_target_env environment = SPV_ENV_VULKAN_1_3;
  spvParseTargetEnv(target_environment(input).c_str(), &environment);
  spvtools::Optimizer optimizer(environment);
  optimizer.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
  add_passes(optimizer);
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Attempt attempt;
  attempt.cpu_seconds = cpu_seconds_of([&] {
    Words output;
    if (optimizer.Run(input.data(), input.size(), &output, options)) attempt.output = std::move(output);
  });
  return attempt;
}

}  // namespace

Attempt optimize_with(Tool tool, const Words& input, OptimizationLevel level) {
  const bool for_size = level == OptimizationLevel::size;
  if (tool == peer_tool) {
    return run_peer(input, [&](spvtools::Optimizer& optimizer) {
      for_size ? optimizer.RegisterSizePasses() : optimizer.RegisterPerformancePasses();
    });
  }
  Options options;
  options.level = level;
  options.strip_debug = options.strip_unused_interface = for_size;
  Attempt attempt;
  attempt.cpu_seconds = cpu_seconds_of([&] {
    Result result = optimize(input, options);
    if (result.status == Status::success) attempt.output = std::move(result.spirv);
  });
  return attempt;
}

Attempt specialize_with_peer(const Words& input, std::uint32_t id, std::uint32_t value) {
  return run_peer(input, [&](spvtools::Optimizer& optimizer) {
    const std::unordered_map<std::uint32_t, std::string> values{{id, std::to_string(value)}};
    optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(values));
    optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
    optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
    optimizer.RegisterPerformancePasses();
  });
}

std::optional<Words> without_debug_information(const Words& input) {
  const auto add_passes = [](spvtools::Optimizer& optimizer) {
    optimizer.RegisterPass(spvtools::CreateStripNonSemanticInfoPass());
    optimizer.RegisterPass(spvtools::CreateStripDebugInfoPass());
  };
  return run_peer(input, add_passes).output;
}

std::string target_environment(const Words& input) {
  const std::uint32_t minor = spirv::spirv_minor_of(input);
  return "vulkan1." + std::to_string(spirv::required_vulkan_minor(minor)) + (minor == 4 ? "spv1.4" : "");
}

std::string peer_version() { return spvSoftwareVersionString(); }

}  // namespace hone::bench
