// Removes a store that a later one in its block overwrites before anything can read it, and the stores to Private
// and Workgroup variables that nothing reads at all.
#include "ir/pass.hpp"
#include "passes/passes.hpp"
#include "ir/analysis/variable_uses.hpp"

namespace hone::passes {
namespace {

using namespace ir;

constexpr std::size_t max_tracked = 16;

bool remove_overwritten(Block block) {
  bool progress = false;
  SmallVector<Value, max_tracked> overwritten;
  for (const Instruction instruction : block.reversed()) {
    const Op op = instruction.op();
    if (!may_read(op) && !may_write(op)) continue;
    if ((op != Op::Load && op != Op::Store) || is_ordered_access(instruction) ||
        !instruction.operand(0).type().is(Op::TypePointer)) {
      overwritten.clear();
      continue;
    }
    const Value pointer = instruction.operand(0);
    if (op == Op::Load) {
      for (std::size_t i = overwritten.size(); i-- > 0;) {
        if (!may_alias(overwritten[i], pointer)) continue;
        overwritten[i] = overwritten.back();
        overwritten.pop_back();
      }
    } else if (std::ranges::any_of(overwritten,
                                   [&](Value later) { return later == pointer || later == root_of(pointer); })) {
      instruction.erase();
      progress = true;
    } else if (overwritten.size() < max_tracked) {
      overwritten.push_back(pointer);
    }
  }
  return progress;
}

bool remove_unread(Module& module) {
  const std::vector<Value> variables = index_variables(module, {StorageClass::Private, StorageClass::Workgroup});
  if (variables.empty()) return false;
  std::vector<std::uint8_t> is_read(variables.size());
  // Workgroup blocks all share their memory, and a variable named by another one can be reached through it.
  for (const Value variable : variables) {
    is_read[variable_index(variable)] |= !variable.is(Op::Variable) || is_block(variable);
    if (variable.is(Op::Variable) && initializer_of(variable).is_variable()) return false;
  }
  const auto is_candidate = [&](Value variable) {
    const std::uint32_t index = variable_index(variable);
    return index < variables.size() && variables[index] == variable && !is_read[index];
  };
  std::vector<VariableUse> stores;
  for (const Function function : module.functions()) {
    for_each_variable_use(function, is_candidate, [&](const VariableUse& use) {
      if (use.kind == VariableUse::Kind::store) stores.push_back(use);
      if (use.kind == VariableUse::Kind::load || use.kind == VariableUse::Kind::other)
        is_read[variable_index(use.variable)] = true;
    });
  }
  std::erase_if(stores, [&](const VariableUse& use) { return !is_candidate(use.variable); });
  for (const VariableUse& use : stores) use.user.erase();
  return !stores.empty();
}

}  // namespace

bool opt_dead_stores(Module& module) {
  const bool removed = for_each_function(module, Preserves::control_flow, [](Function function) {
    bool progress = false;
    for (const Block block : function.blocks()) progress |= remove_overwritten(block);
    return progress;
  });
  return remove_unread(module) || removed;
}

}  // namespace hone::passes
