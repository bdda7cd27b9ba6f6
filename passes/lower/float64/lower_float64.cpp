// Replaces doubles by pairs of 32-bit words, and their arithmetic by calls to integer code.
//
//   double sum = a + b;    =>    uvec2 sum = add(a, b);
//
// Once nothing computes with them, they are stored and moved just as 64-bit integers are.
#include "passes/lower/float64/steps.hpp"
#include "passes/lower/lowerings.hpp"
#include "passes/lower/retype/float_modes.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

float64::FloatMode mode_of(ir::Module& module, ir::Word width) {
  float64::FloatMode mode;
  const auto is_asked = [&](spv::ExecutionMode wanted) {
    const std::set<ir::Id> asking = retype::entry_points_with(module, wanted, width);
    for (const ir::EntryPoint& entry : module.entry_points)
      mode.is_disputed |= !asking.empty() && !asking.contains(entry.function);
    return !asking.empty();
  };
  mode.rounds_toward_zero = is_asked(spv::ExecutionMode::RoundingModeRTZ);
  mode.flushes_denormals = is_asked(spv::ExecutionMode::DenormFlushToZero);
  return mode;
}

void remove_capabilities(ir::Module& module) {
  using enum ir::Capability;
  for (const ir::Capability capability : {Float64, AtomicFloat64AddEXT, AtomicFloat64MinMaxEXT})
    std::erase(module.capabilities, capability);
  if (!module.has_capability(AtomicFloat32AddEXT) && !module.has_capability(AtomicFloat16AddEXT))
    std::erase(module.extensions, "SPV_EXT_shader_atomic_float_add");
  if (!module.has_capability(AtomicFloat32MinMaxEXT) && !module.has_capability(AtomicFloat16MinMaxEXT))
    std::erase(module.extensions, "SPV_EXT_shader_atomic_float_min_max");
}

}  // namespace

bool lower_float64(ir::Module& module, const Options& options, Result& result) {
  using namespace float64;
  if (!asks_for(options, Lowering::float64)) return false;
  const ir::Id first_new = module.bound();
  const FloatModes modes{mode_of(module, 32), mode_of(module, 64)};
  // The lowered code keeps them by itself. A module may have them, and no doubles.
  const bool had_modes = retype::remove_float_modes(module, 64);
  if (!module.has_capability(ir::Capability::Float64)) return had_modes;

  retype::drop_relaxed_precision(module, [](Type type) { return doubles(type) || is_double_matrix(type); });
  WordBuilder builder(module);
  prepare_to_remove(builder, doubles, result);
  lower_computations(builder, modes);
  lower_matrices(builder);
  remove_wide_type(builder, doubles, result);
  remove_capabilities(module);
  retype::erase_unused_since(module, first_new);
  return true;
}

}  // namespace hone::passes
