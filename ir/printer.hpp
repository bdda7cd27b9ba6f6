// The IR as text, for people.
#pragma once

#include <string>

#include "ir/module.hpp"

namespace hone::ir {

// One line, without its end: `%12 = IAdd u32 %9 1u`.
std::string to_string(Instruction instruction);
std::string to_string(Module& module);

}  // namespace hone::ir
