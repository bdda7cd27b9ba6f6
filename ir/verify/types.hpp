#pragma once

#include "ir/module.hpp"

namespace hone::ir {

// Whether the types of an instruction in a block fit together. It judges every opcode that a pass may create.
bool has_fitting_types(Instruction instruction);

}  // namespace hone::ir
