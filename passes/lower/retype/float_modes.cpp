#include "passes/lower/retype/float_modes.hpp"

namespace hone::passes::retype {
namespace {

using Mode = spv::ExecutionMode;

constexpr auto fast_math_default = static_cast<Mode>(6028);
constexpr std::pair<Mode, ir::Capability> float_controls[] = {
    {Mode::DenormPreserve, ir::Capability::DenormPreserve},
    {Mode::DenormFlushToZero, ir::Capability::DenormFlushToZero},
    {Mode::SignedZeroInfNanPreserve, ir::Capability::SignedZeroInfNanPreserve},
    {Mode::RoundingModeRTE, ir::Capability::RoundingModeRTE},
    {Mode::RoundingModeRTZ, ir::Capability::RoundingModeRTZ},
};

}  // namespace

std::set<ir::Id> entry_points_with(ir::Module& module, Mode wanted, Word width) {
  std::set<ir::Id> functions;
  for (const ir::Id id : module.execution_modes)
    if (const auto mode = module[id].as<ir::ExecutionMode>(); mode && mode.mode() == wanted && mode.number() == width)
      functions.insert(mode.entry_point().id());
  return functions;
}

bool has_float_controls(ir::Module& module, Word width) {
  return std::ranges::any_of(float_controls,
                             [&](auto control) { return !entry_points_with(module, control.first, width).empty(); });
}

bool remove_float_modes(ir::Module& module, Word width) {
  const auto removed = std::erase_if(module.execution_modes, [&](ir::Id id) {
    const auto mode = module[id].as<ir::ExecutionMode>();
    if (!mode) return false;
    if (mode.mode() == fast_math_default)
      return Type(mode.operand(2)).is_float() && Type(mode.operand(2)).width() == width;
    return std::ranges::count(float_controls, mode.mode(), [](auto control) { return control.first; }) &&
           mode.number() == width;
  });
  for (const auto& [mode, capability] : float_controls) {
    const auto is_used = [&, wanted = mode](Word other) { return !entry_points_with(module, wanted, other).empty(); };
    if (removed && !is_used(16) && !is_used(32) && !is_used(64)) std::erase(module.capabilities, capability);
  }
  return removed != 0;
}

}  // namespace hone::passes::retype
