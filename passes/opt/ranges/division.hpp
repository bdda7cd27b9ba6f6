#pragma once

#include "ir/analysis/ranges.hpp"
#include "ir/builder.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

// A cheaper form of an integer division or remainder, built at the cursor; null for any other instruction.
ir::Value simplify_division(ir::Builder& builder, ir::Instruction instruction, const ir::Ranges& ranges, Goal goal);

}  // namespace hone::passes
