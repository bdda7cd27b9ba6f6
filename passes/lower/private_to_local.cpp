// Makes a local of each Private variable that only one entry point's own function uses. Any other function may run
// twice and expect the variable to keep its value.
#include "ir/pass.hpp"
#include "passes/passes.hpp"
#include "ir/analysis/variable_uses.hpp"

namespace hone::passes {

using namespace ir;

bool lower_private_to_local(Module& module) {
  const std::vector<Value> variables = index_variables(module, {StorageClass::Private});
  if (variables.empty()) return false;
  struct Usage {
    Function owner;
    bool must_stay = false;
    Value local;
  };
  std::vector<Usage> usages(variables.size());
  std::vector<VariableUse> uses;
  const auto is_private = [](Value variable) { return variable.type().storage_class() == StorageClass::Private; };
  for (const Function function : module.functions()) {
    const bool is_entry = module.is_entry_point(function);
    for_each_variable_use(function, is_private, [&](const VariableUse& use) {
      Usage& usage = usages[variable_index(use.variable)];
      usage.must_stay |= !is_entry || (usage.owner && usage.owner != function) ||
                         (use.kind == VariableUse::Kind::other && !use.user.is(Op::CopyMemory));
      usage.owner = function;
      uses.push_back(use);
    });
  }
  for (const Id id : module.globals) {
    const Instruction global(&module, id);
    global.for_each_operand([&](Value operand) {
      if (operand.is(Op::Variable) && is_private(operand) && !is_debug_info(global))
        usages[variable_index(operand)].must_stay = true;
    });
  }

  bool progress = false;
  const auto localize = [&](Value pointer) {
    pointer.set_type(module.pointer_type(StorageClass::Function, pointer.type().pointee()));
  };
  for (const VariableUse& use : uses) {
    Usage& usage = usages[variable_index(use.variable)];
    if (usage.must_stay) continue;
    if (!usage.local) {
      // A new id, so that interface lists and debug information see the global go.
      usage.local = module.clone(use.variable);
      usage.local.set_literal(0, static_cast<Word>(StorageClass::Function));
      localize(usage.local);
      move_to(usage.local, Cursor::before_block(usage.owner.entry()));
      use.variable.erase();
      progress = true;
    }
    if (use.is_whole()) use.user.set_operand(use.operand, usage.local);
    if (use.kind == VariableUse::Kind::chain) localize(use.user);
  }
  return progress;
}

}  // namespace hone::passes
