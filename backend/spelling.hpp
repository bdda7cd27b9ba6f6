// Spells out in the IR what SPIR-V wants said differently. After this, writing changes nothing in the module.
#pragma once

#include <vector>

#include "ir/module.hpp"

namespace hone::backend {

struct TypedFunction {
  ir::Function function;
  ir::Type signature;  // the IR has no function types otherwise
};

std::vector<TypedFunction> spell_for_spirv(ir::Module& module);

}  // namespace hone::backend
