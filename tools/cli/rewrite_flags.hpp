// spirv-opt's flags that change a module's form or behaviour at any level of optimization.
#pragma once

#include "hone/hone.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools {

inline bool parse_rewrite_flag(Arguments& arguments, CompileOptions& options) {
  return arguments.flag("--legalize-hlsl", options.legalize_hlsl) ||
         arguments.flag("--before-hlsl-legalization", options.before_hlsl_legalization) ||
         arguments.flag("--relax-logical-pointer", options.before_hlsl_legalization) ||
         arguments.flag("--graphics-robust-access", options.clamp_indices) ||
         arguments.flag("--convert-relaxed-to-half", options.relaxed_to_half) ||
         arguments.flag("--descriptor-scalar-replacement", options.split_descriptor_arrays) ||
         arguments.flag("--canonicalize-ids", options.canonical_ids);
}

}  // namespace hone::tools
