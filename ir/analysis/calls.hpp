#pragma once

#include "ir/analysis/structure.hpp"

namespace hone::ir {

// The functions whose results depend on their arguments alone, and that do nothing else.
class PureFunctions {
 public:
  explicit PureFunctions(Module& module);

  [[nodiscard]] bool is_pure_call(Instruction instruction) const {
    return instruction.is(Op::FunctionCall) && is_pure_.get(Call(instruction).callee());
  }

 private:
  IdMap<bool> is_pure_;
};

}  // namespace hone::ir
