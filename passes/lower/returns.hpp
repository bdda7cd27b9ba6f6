#pragma once

#include "ir/module.hpp"

namespace hone::passes {

// Leaves the function with at most one return, outside every construct. Gives false, and changes nothing, if it cannot.
bool lower_to_single_return(ir::Function function);

}  // namespace hone::passes
