#include "passes/lower/narrow/float_modes.hpp"

#include "passes/lower/retype/float_modes.hpp"

namespace hone::passes::narrow {
namespace {

using Mode = spv::ExecutionMode;

using retype::entry_points_with;

bool holds_everywhere(ir::Module& module, Mode mode) {
  const std::set<ir::Id> functions = entry_points_with(module, mode, 16);
  for (const ir::EntryPoint& entry : module.entry_points)
    if (!functions.empty() && !functions.contains(entry.function))
      retype::refuse("Float16", module[entry.function],
                     "the entry points round or flush halves differently; put each in a module of its own");
  return !functions.empty();
}

void remove_modes_of_halves(ir::Module& module) {
  const std::set<ir::Id> preserving = entry_points_with(module, Mode::SignedZeroInfNanPreserve, 32);
  // This one passes to the floats that stand for the halves.
  for (const ir::Id id : module.execution_modes)
    if (const auto mode = module[id].as<ir::ExecutionMode>(); mode && mode.mode() == Mode::SignedZeroInfNanPreserve &&
                                                              mode.number() == 16 &&
                                                              !preserving.contains(mode.entry_point().id()))
      mode.set_literal(2, 32);
  retype::remove_float_modes(module, 16);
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
