#include "ir/analysis/calls.hpp"

namespace hone::ir {

PureFunctions::PureFunctions(Module& module) {
  if (module.functions().size() == module.entry_points.size()) return;
  const auto only_computes = [&](Instruction instruction) {
    const Op op = instruction.op();
    if (instruction.is_pinned()) return false;
    return Return::matches(op) || is_pure_call(instruction) || (!may_read(op) && !may_write(op) && !is_convergent(op));
  };
  for (const Function function : callees_first(module)) {
    bool is_pure = function.entry() && function.type().is_plain_data() && !function.is_pinned();
    for (Block block = function.entry(); block && is_pure; block = Block(block.next()))
      for (Instruction next = block.first(); next && is_pure; next = next.next()) is_pure = only_computes(next);
    if (is_pure) is_pure_[function] = true;
  }
}

}  // namespace hone::ir
