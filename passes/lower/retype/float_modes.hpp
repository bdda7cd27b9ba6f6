// The execution modes of SPV_KHR_float_controls and SPV_KHR_float_controls2, which each name one width of float.
#pragma once

#include <set>

#include "passes/lower/retype/common.hpp"

namespace hone::passes::retype {

// The functions of the entry points that have this mode for this width.
std::set<ir::Id> entry_points_with(ir::Module& module, spv::ExecutionMode wanted, Word width);
bool has_float_controls(ir::Module& module, Word width);

// With the capabilities that no other width needs. Gives whether there were any.
bool remove_float_modes(ir::Module& module, Word width);

}  // namespace hone::passes::retype
