// When a module that Hone cannot optimize may be written unchanged.
#pragma once

#include "hone/core.hpp"

namespace hone {

// The input can stand in for an optimized module, but not for one that was to behave differently.
inline bool may_pass_through(const Options& options) {
  return !options.passthrough_is_error && options.lower.empty() && options.specializations.empty() &&
         !options.specialize_all && !options.entry_point && !options.legalize_hlsl && !options.clamp_indices &&
         !options.relaxed_to_half && !options.split_descriptor_arrays && !options.device_features;
}

}  // namespace hone
