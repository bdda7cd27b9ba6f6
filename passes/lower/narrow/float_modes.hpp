// What a module's execution modes ask of half floats, which lowered code must then do by itself.
#pragma once

#include "passes/lower/narrow/targets.hpp"

namespace hone::passes::narrow {

struct FloatModes {
  bool rounds_toward_zero = false;
  bool flushes_denormals = false;
  // PackHalf2x16 and UnpackHalf2x16 may flush denormals, which matters if the module says that halves keep them, and
  // is likely if it says that floats do not.
  bool avoids_packing = false;
  bool floats_round_toward_zero = false;  // so that a product never overflows to infinity
};

// With lowered halves, also takes their modes out of the module.
FloatModes take_float_modes(ir::Module& module, const Targets& targets);

}  // namespace hone::passes::narrow
