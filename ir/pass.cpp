#include "ir/pass.hpp"

namespace hone::ir {

// Replacing forwards an id for every reader, so an original that is still needed moves to a new id first.
void replace_older_uses(Instruction original, Value replacement, Id first_new) {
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
  original.replace_with(replacement);
}

std::vector<Value> index_variables(Module& module, std::initializer_list<StorageClass> classes, Function function) {
  std::vector<Value> variables;
  const auto consider = [&](Value variable) {
    if (std::ranges::count(classes, variable.type().storage_class()) == 0) return;
    variable.record().index = static_cast<std::uint32_t>(variables.size());
    variables.push_back(variable);
  };
  if (classes.size() != 1 || *classes.begin() != StorageClass::Function)
    for (const Id id : module.globals)
      if (const Value global(&module, id); global.is_variable()) consider(global);
  if (function)
    for (Value local = function.entry().first(); local.is_variable(); local = local.next()) consider(local);
  return variables;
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
