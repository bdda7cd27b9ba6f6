// The rules on types and constants that passes rely on. The types of other instructions are not checked.
#pragma once

#include "ir/module.hpp"

namespace hone::frontend {

// Throws InvalidModule, or UnsupportedModule for what an extension might allow.
void check_declaration(ir::Instruction declared);

}  // namespace hone::frontend
