#include "ir/analysis/variable_uses.hpp"

namespace hone::ir {

std::vector<Variable> locals_of(Function function) {
  SmallVector<Variable, 64> locals;
  for (Value local = function.entry().first(); local.is_variable(); local = local.next())
    locals.push_back(Variable(local));
  return {locals.begin(), locals.end()};
}

std::vector<Variable> globals_of(Module& module, std::initializer_list<StorageClass> classes) {
  SmallVector<Variable, 64> globals;
  for (const Id id : module.globals)
    if (const Value global(&module, id);
        global.is_variable() && std::ranges::count(classes, global.type().storage_class()))
      globals.push_back(Variable(global));
  return {globals.begin(), globals.end()};
}

VariableUse::Kind classify_use(Use use, Variable variable) {
  using Kind = VariableUse::Kind;
  const Instruction user = use.user;
  IdMap<VariableWitnesses>& witnesses = user.module().variable_witnesses;
  if (is_debug(user.op())) return Kind::debug;
  if (use.position != 0) return Kind::other;  // each of the others has its address first
  if (is_access_chain(user)) {
    if (indexes_dynamically(user, variable)) witnesses[variable].dynamic_chain = user.id();
    return Kind::chain;
  }
  if (!Access::matches(user.op()) || is_ordered_access(user)) return Kind::other;
  if (user.is(Op::Load)) return Kind::load;
  if (use.value() != variable) witnesses[variable].partial_store = user.id();
  return Kind::store;
}

}  // namespace hone::ir
