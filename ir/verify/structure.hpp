// Checks the shape of the IR. A fault throws InvalidModule, which quotes the instruction.
#pragma once

#include "ir/module.hpp"

namespace hone::ir {

// What passes rely on to be safe: blocks are well formed, constructs nest, phis match their predecessors and
// definitions dominate their uses. It is cheap, and runs on every input.
void verify_structure(Module& module);

// Describes the first terminator that breaks the rules on leaving and entering constructs.
std::optional<std::string> find_illegal_branch(Function function);

}  // namespace hone::ir
