// Finds the Function and Private variables that only ever hold one constant. Loads at constant indices are folded,
// equal tables of one function are merged, and a table that nothing loads any more is dropped.
//
//   int primes[3]; primes = int[](2, 3, 5);          const int primes[3] = int[](2, 3, 5);
//   use(primes[1], primes[i]);                 =>    use(3, primes[i]);
#include <unordered_map>

#include "ir/analysis/variable_uses.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;
using Kind = VariableUse::Kind;

struct Table {
  Id content = 0;
  bool varies = false;
  bool is_needed = false;
};

Value element_at(Value content, Value pointer) {
  const Deref path(pointer);
  for (const DerefStep& step : path.steps()) {
    const auto index = step.index.bits();
    if (!content || !index || *index > ~0U) return {};
    content = content.module().constant_element(content, static_cast<Word>(*index));
  }
  return content;
}

}  // namespace

bool opt_constant_data(Module& module) {
  const SmallVector<Function> functions = module.functions();
  IdMap<Table> tables;
  const auto count_candidates = [&](const std::vector<Variable>& variables) {
    for (const Variable variable : variables)
      if (is_stored_in_part(variable)) tables[variable].varies = true;
    return std::ranges::count_if(variables, [&](Variable variable) { return !tables.get(variable).varies; });
  };
  const auto globals = count_candidates(globals_of(module, {StorageClass::Private}));
  std::vector<VariableUse> uses;
  for (const Function function : functions) {
    for_each_variable_use(
        function, [&](Value variable) { return is_invocation_private(variable) && !tables.get(variable).varies; },
        [&](const VariableUse& use) {
          Table& table = tables[use.variable];
          if (!table.content) table.content = use.variable.initializer().id();
          // A read before the store is undefined, so it may as well see the constant.
          if (use.kind == Kind::store && !table.content) table.content = Store(use.user).value().id();
          table.varies =
              use.kind == Kind::other || use.variable.has_decoration(Decoration::LinkageAttributes) ||
              (table.content && !module[table.content].is_constant()) ||
              (use.kind == Kind::store && (!use.is_whole() || Store(use.user).value().id() != table.content));
          uses.push_back(use);
        },
        globals + count_candidates(locals_of(function)));
  }
  std::erase_if(uses, [&](const VariableUse& use) {
    return tables.get(use.variable).varies || !tables.get(use.variable).content;
  });

  bool progress = false;
  for (const VariableUse& use : uses) {
    Table& table = tables[use.variable];
    if (use.kind == Kind::store) {
      use.variable.set_initializer(module[table.content]);
      use.user.erase();
    } else if (use.kind == Kind::load) {
      const Value element = element_at(module[table.content], use.pointer());
      if (element) use.user.replace_with(element);
      table.is_needed |= !element;
    }
    progress |= use.user.is_erased();
  }

  std::unordered_map<std::uint64_t, Value> first_with_content;
  for (const VariableUse& use : uses) {
    const Table table = tables.get(use.variable);
    if (!table.is_needed) {
      use.user.erase();
      // Other globals may name a Private variable, so it is left to opt_dead_globals.
      if (is_local(use.variable)) use.variable.erase();
      progress = true;
    } else if (is_local(use.variable) && !use.variable.has_flag(flag::relaxed_precision)) {
      const std::uint64_t key = std::uint64_t{use.variable.block().id()} << 32 | table.content;
      const Value first = first_with_content.try_emplace(key, use.variable).first->second;
      if (first == use.variable || first.type() != use.variable.type()) continue;
      use.variable.replace_with(first);
      progress = true;
    }
  }
  return progress;
}

}  // namespace hone::passes
