// Part of opt_dead_control_flow.
#pragma once

#include "ir/analysis/structure.hpp"

namespace hone::passes {

// In a switch with one case, turns `if (c) { a; break; } b;` into `if (c) a; else b;`, where that leaves no break.
bool nest_early_exits(ir::Function function);

}  // namespace hone::passes
