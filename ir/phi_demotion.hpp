#pragma once

#include "ir/builder.hpp"

namespace hone::ir {

// Whether a variable can stand for each of the block's phis.
bool can_demote_phis(Block block);
// Turns the phis of a block that heads no loop into variables, so that its edges can be changed freely.
// lower_vars_to_ssa makes phis of them again. Gives the variables.
Values demote_phis(Block block);

}  // namespace hone::ir
