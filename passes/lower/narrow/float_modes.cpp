#include "passes/lower/narrow/float_modes.hpp"

#include <set>

namespace hone::passes::narrow {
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

// The functions of the entry points that have this mode for this width.
std::set<ir::Id> entry_points_with(ir::Module& module, Mode wanted, Word width) {
  std::set<ir::Id> functions;
  for (const ir::Id id : module.execution_modes)
    if (const auto mode = module[id].as<ir::ExecutionMode>(); mode && mode.mode() == wanted && mode.number() == width)
      functions.insert(mode.entry_point().id());
  return functions;
}

bool holds_everywhere(ir::Module& module, Mode mode) {
  const std::set<ir::Id> functions = entry_points_with(module, mode, 16);
  for (const ir::EntryPoint& entry : module.entry_points)
    if (!functions.empty() && !functions.contains(entry.function))
      retype::refuse("Float16", module[entry.function],
                     "the entry points round or flush halves differently; choose one with --entry-point");
  return !functions.empty();
}

void remove_modes_of_halves(ir::Module& module) {
  const std::set<ir::Id> preserving = entry_points_with(module, Mode::SignedZeroInfNanPreserve, 32);
  std::erase_if(module.execution_modes, [&](ir::Id id) {
    const auto mode = module[id].as<ir::ExecutionMode>();
    if (!mode) return false;
    if (mode.mode() == fast_math_default) return is_half(Type(mode.operand(2)));
    if (!std::ranges::count(float_controls, mode.mode(), [](auto control) { return control.first; })) return false;
    if (mode.number() != 16) return false;
    // This one passes to the floats that stand for the halves.
    if (mode.mode() != Mode::SignedZeroInfNanPreserve || preserving.contains(mode.entry_point().id())) return true;
    mode.set_literal(2, 32);
    return false;
  });
  for (const auto& [mode, capability] : float_controls)
    if (entry_points_with(module, mode, 32).empty() && entry_points_with(module, mode, 64).empty())
      std::erase(module.capabilities, capability);
}

}  // namespace

FloatModes take_float_modes(ir::Module& module, const Targets& targets) {
  const auto has = [&](Mode mode, Word width) { return !entry_points_with(module, mode, width).empty(); };
  FloatModes modes{.avoids_packing = has(Mode::DenormPreserve, 16) || has(Mode::DenormFlushToZero, 32),
                   .floats_round_toward_zero = has(Mode::RoundingModeRTZ, 32)};
  if (!targets.lowers_halves()) return modes;
  modes.rounds_toward_zero = holds_everywhere(module, Mode::RoundingModeRTZ);
  modes.flushes_denormals = holds_everywhere(module, Mode::DenormFlushToZero);
  remove_modes_of_halves(module);
  return modes;
}

}  // namespace hone::passes::narrow
