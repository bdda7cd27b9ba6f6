// Finds what is done with variables.
#pragma once

#include "ir/analysis/structure.hpp"
#include "ir/memory.hpp"

namespace hone::passes {

// One use of a variable, or of an access chain that starts from it.
struct VariableUse {
  enum class Kind : std::uint8_t { load, store, chain, debug, other };

  ir::Value variable;
  ir::Instruction user;
  std::uint32_t operand = 0;
  Kind kind = Kind::other;

  [[nodiscard]] ir::Value pointer() const { return user.operand(operand); }
  [[nodiscard]] bool is_whole() const { return pointer() == variable; }
};

inline bool indexes_dynamically(ir::Instruction chain, ir::Value variable) {
  if (!is_access_chain(chain) || chain.operand(0) != variable || chain.operand_count() < 2) return false;
  const ir::Type type = variable.type().pointee();
  return type.is(ir::Op::TypeArray) && (!chain.operand(1).is_constant() || type.length() == 0);
}

// Most variables that outlive the first promotion never go. A variable's record keeps the last uses seen that prove
// so, which spares the next scan for as long as they stand.
inline bool is_indexed_dynamically(ir::Value variable) {
  return indexes_dynamically(variable.module()[variable.record().dynamic_chain], variable);
}
inline bool is_stored_in_part(ir::Value variable) {
  const ir::Instruction store = variable.module()[variable.record().partial_store];
  return store.is(ir::Op::Store) && store.operand(0) != variable && root_of(store.operand(0)) == variable;
}

// Rules out most instructions without a look at their operands.
inline bool may_use_pointers(ir::Op op) {
  using namespace ir;
  if (has_trait(op, trait::componentwise)) return op == Op::Select;
  return (op < Op::VectorExtractDynamic || op > Op::CompositeInsert) && (op < Op::LoopMerge || op > Op::Switch);
}

// visit(const VariableUse&) for each use, in block order, of a variable that passes wanted(Value).
// A load or store that must happen as written counts as `other`.
template <class Wanted, class Visit>
void for_each_variable_use(ir::Function function, Wanted wanted, Visit visit) {
  using namespace ir;
  using Kind = VariableUse::Kind;
  for (const Block block : block_order(function).blocks()) {
    for (const Instruction user : block.instructions()) {
      const Op op = user.op();
      if (!may_use_pointers(op)) continue;
      for (std::uint32_t i = 0; i < user.operand_count(); ++i) {
        if (user.is_literal(i)) continue;
        const Value root = root_of(user.operand(i));
        if (!root.is(Op::Variable) || !wanted(root)) continue;
        Kind kind = is_debug(op) ? Kind::debug : Kind::other;
        if (i == 0 && is_access_chain(user)) {
          kind = Kind::chain;
          if (indexes_dynamically(user, root)) root.record().dynamic_chain = user.id();
        }
        if (i == 0 && (op == Op::Load || op == Op::Store) && !is_ordered_access(user))
          kind = op == Op::Load ? Kind::load : Kind::store;
        if (kind == Kind::store && user.operand(0) != root) root.record().partial_store = user.id();
        visit(VariableUse{root, user, i, kind});
      }
    }
  }
}

inline bool is_local(ir::Value variable) { return static_cast<bool>(variable.block()); }
inline ir::Value initializer_of(ir::Value variable) {
  const std::uint32_t position = initializer_position(variable);
  return variable.operand_count() > position ? variable.operand(position) : variable.module()[0];
}

}  // namespace hone::passes
