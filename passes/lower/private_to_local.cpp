// Makes locals of each Private variable that only the entry points' own functions use. Any other function may run
// twice and expect the variable to keep its value.
//
//   float sum;
//   void main() { sum = f(); ... }    =>    void main() { float sum = f(); ... }
#include "ir/analysis/variable_uses.hpp"
#include "ir/debug_info.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

using namespace ir;

bool lower_private_to_local(Module& module) {
  VariableNumbering numbers;
  numbers.assign(globals_of(module, {StorageClass::Private}));
  if (numbers.size() == 0) return false;
  struct Usage {
    bool must_stay = false;
    Variable local;
  };
  std::vector<Usage> usages(numbers.size());
  std::vector<VariableUse> uses;
  const auto is_private = [&](Value variable) { return numbers.contains(variable); };
  for (const Function function : module.functions()) {
    const bool is_entry = module.is_entry_point(function);
    for_each_variable_use(function, is_private, [&](const VariableUse& use) {
      Usage& usage = usages[numbers[use.variable]];
      usage.must_stay |= !is_entry || use.variable.has_decoration(Decoration::LinkageAttributes) ||
                         (use.kind == VariableUse::Kind::other && !use.user.is(Op::CopyMemory));
      uses.push_back(use);
    });
  }
  for (const Id id : module.globals) {
    const Instruction global(&module, id);
    global.for_each_operand([&](Value operand) {
      if (operand.is(Op::Variable) && is_private(operand) && !is_debug_info(global))
        usages[numbers[operand]].must_stay = true;
    });
  }

  bool progress = false;
  const auto localize = [&](Value pointer) {
    pointer.set_type(module.pointer_type(StorageClass::Function, pointer.type().pointee()));
  };
  for (const VariableUse& use : uses) {
    Usage& usage = usages[numbers[use.variable]];
    if (usage.must_stay) continue;
    const Block entry = use.user.block().function().entry();
    if (!usage.local || usage.local.block() != entry) {
      // A new id, so that interface lists and debug information see the global go.
      usage.local = Variable(module.clone(use.variable));
      usage.local.set_storage_class(StorageClass::Function);
      localize(usage.local);
      move_to(usage.local, Cursor::before_block(entry));
      progress = true;
    }
    if (use.is_whole()) use.set(usage.local);
    if (use.kind == VariableUse::Kind::chain) localize(use.user);
  }
  for (const Variable global : numbers.variables())
    if (usages[numbers[global]].local) global.erase();
  return progress;
}

}  // namespace hone::passes
