#include "ir/pass.hpp"

namespace hone::ir {

// Replacing forwards an id for every reader, so an original that is still needed moves to a new id first.
void replace_older_uses(Builder& builder, Instruction original, Value replacement, Id first_new) {
  if (replacement == original) return;
  Module& module = original.module();
  Instruction kept;
  const Id end = module.bound();
  for (Id id = first_new; id < end; ++id) {
    Instruction(&module, id).map_operands([&](Instruction operand) {
      if (operand != original) return operand;
      if (!kept) kept = Builder(original).insert(module.clone(original));
      return kept;
    });
  }
  original.replace_with(builder.stand_in_for(original, replacement));
}

std::size_t count_uses(Function function, IdMap<std::uint32_t>& counts) {
  std::size_t size = 0;
  function.for_each_instruction([&](Instruction user) {
    if (is_debug(user.op())) return;
    user.for_each_operand([&](Value operand) { ++counts[operand]; });
    ++size;
  });
  return size;
}

}  // namespace hone::ir
