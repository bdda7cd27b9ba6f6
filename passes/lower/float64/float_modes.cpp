// The execution modes of SPV_KHR_float_controls and SPV_KHR_float_controls2.
#include "passes/lower/float64/steps.hpp"

namespace hone::passes::float64 {
namespace {

using spv::ExecutionMode;

constexpr auto fast_math_default = static_cast<ExecutionMode>(6028);

constexpr std::pair<ExecutionMode, ir::Capability> float_controls[] = {
    {ExecutionMode::DenormPreserve, ir::Capability::DenormPreserve},
    {ExecutionMode::DenormFlushToZero, ir::Capability::DenormFlushToZero},
    {ExecutionMode::SignedZeroInfNanPreserve, ir::Capability::SignedZeroInfNanPreserve},
    {ExecutionMode::RoundingModeRTE, ir::Capability::RoundingModeRTE},
    {ExecutionMode::RoundingModeRTZ, ir::Capability::RoundingModeRTZ},
};

FloatMode mode_of(ir::Module& module, Word width) {
  FloatMode result;
  const auto is_asked = [&](ExecutionMode wanted) {
    const auto count = std::ranges::count_if(module.entry_points, [&](const ir::EntryPoint& entry) {
      return std::ranges::any_of(module.execution_modes, [&](ir::Id id) {
        const auto mode = module[id].as<ir::ExecutionMode>();
        return mode && mode.mode() == wanted && mode.number() == width && mode.entry_point() == module[entry.function];
      });
    });
    result.is_disputed |= count != 0 && count != std::ssize(module.entry_points);
    return count != 0;
  };
  result.rounds_toward_zero = is_asked(ExecutionMode::RoundingModeRTZ);
  result.flushes_denormals = is_asked(ExecutionMode::DenormFlushToZero);
  return result;
}

}  // namespace

FloatModes take_float_modes(ir::Module& module) {
  const FloatModes modes{mode_of(module, 32), mode_of(module, 64)};
  const auto has = [&](ExecutionMode wanted) {
    return std::ranges::any_of(module.execution_modes, [&](ir::Id id) {
      const auto mode = module[id].as<ir::ExecutionMode>();
      return mode && mode.mode() == wanted;
    });
  };
  const auto erased = std::erase_if(module.execution_modes, [&](ir::Id id) {
    const auto mode = module[id].as<ir::ExecutionMode>();
    if (!mode) return false;
    const bool is_control = std::ranges::count(float_controls, mode.mode(), [](auto control) { return control.first; });
    const bool is_for_doubles =
        is_control ? mode.number() == 64 : mode.mode() == fast_math_default && doubles(Type(mode.operand(2)));
    if (is_for_doubles) mode.erase();
    return is_for_doubles;
  });
  for (const auto& [mode, capability] : float_controls)
    if (erased && !has(mode)) std::erase(module.capabilities, capability);
  return modes;
}

}  // namespace hone::passes::float64
