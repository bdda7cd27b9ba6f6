// Removes a store that a later one in its block overwrites before anything can read it, and the stores to Private
// and Workgroup variables that nothing reads at all.
//
//   result[i] = 0;
//   result[i] = sum;    =>    result[i] = sum;
#include "ir/analysis/variable_uses.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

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
    const auto access = instruction.as<Access>();
    if (!access || is_ordered_access(access) || !access.pointer().type().is(Op::TypePointer)) {
      overwritten.clear();
      continue;
    }
    const Value pointer = access.pointer();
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
  VariableNumbering numbers;
  numbers.assign(globals_of(module, {StorageClass::Private, StorageClass::Workgroup}));
  if (numbers.size() == 0) return false;
  std::vector<std::uint8_t> is_read(numbers.size());
  // Workgroup blocks all share their memory, and a variable named by another one can be reached through it.
  for (const Variable variable : numbers.variables()) {
    is_read[numbers[variable]] |=
        !variable.is(Op::Variable) || is_block(variable) || variable.has_decoration(Decoration::LinkageAttributes);
    if (variable.is(Op::Variable) && variable.initializer().is_variable()) return false;
  }
  const auto is_candidate = [&](Value variable) { return numbers.contains(variable) && !is_read[numbers[variable]]; };
  std::vector<VariableUse> stores;
  for (const Function function : module.functions()) {
    const auto note = [&](const VariableUse& use) {
      if (use.kind == VariableUse::Kind::store) stores.push_back(use);
      if (use.kind == VariableUse::Kind::load || use.kind == VariableUse::Kind::other)
        is_read[numbers[use.variable]] = true;
    };
    for_each_variable_use(function, is_candidate, note, std::ranges::count(is_read, false));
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
