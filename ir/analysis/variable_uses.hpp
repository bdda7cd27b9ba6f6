// Finds variables, and what is done with them.
#pragma once

#include "ir/analysis/structure.hpp"
#include "ir/memory.hpp"

namespace hone::ir {

inline bool is_local(Value variable) { return static_cast<bool>(variable.block()); }

// In the order of their declarations.
std::vector<Variable> locals_of(Function function);
std::vector<Variable> globals_of(Module& module, std::initializer_list<StorageClass> classes);

// Some variables, numbered from 0 so that a pass can keep what it knows of them in an array.
class VariableNumbering {
 public:
  // Forgets any earlier ones.
  void assign(std::vector<Variable> variables) {
    for (const Variable old : variables_) numbers_[old] = 0;
    variables_ = std::move(variables);
    for (std::uint32_t i = 0; i < variables_.size(); ++i) numbers_[variables_[i]] = i + 1;
  }
  [[nodiscard]] std::span<const Variable> variables() const { return variables_; }
  [[nodiscard]] std::size_t size() const { return variables_.size(); }
  [[nodiscard]] bool contains(Value value) const { return numbers_.get(value) != 0; }
  std::uint32_t operator[](Value variable) const {
    if (!contains(variable)) [[unlikely]]
      throw InvalidModule("a variable is used outside its function");
    return numbers_.get(variable) - 1;
  }

 private:
  std::vector<Variable> variables_;
  IdMap<std::uint32_t> numbers_;
};

// One use of a variable, or of an access chain that starts from it.
struct VariableUse : Use {
  enum class Kind : std::uint8_t { load, store, chain, debug, other };

  Variable variable;
  Kind kind = Kind::other;

  [[nodiscard]] Value pointer() const { return value(); }
  [[nodiscard]] bool is_whole() const { return pointer() == variable; }
};

inline bool indexes_dynamically(Instruction user, Value variable) {
  const auto chain = user.as<AccessChain>();
  if (!chain || chain.base() != variable || chain.index_count() == 0) return false;
  const Type type = variable.type().pointee();
  return type.is(Op::TypeArray) && (!chain.index(0).is_constant() || type.length() == 0);
}

// Most variables that outlive the first promotion never go. The module keeps the last uses seen that prove so, which
// spares the next scan for as long as they stand.
inline bool is_indexed_dynamically(Value variable) {
  Module& module = variable.module();
  return indexes_dynamically(module[module.variable_witnesses.get(variable).dynamic_chain], variable);
}
inline bool is_stored_in_part(Value variable) {
  Module& module = variable.module();
  const auto store = module[module.variable_witnesses.get(variable).partial_store].as<Store>();
  return store && store.pointer() != variable && root_of(store.pointer()) == variable;
}

// visit(Use) for the operands that may be pointers. Most are ruled out by the opcode alone.
template <class Visit>
void for_each_pointer_use(Instruction user, Visit visit) {
  if (has_trait(user.op(), trait::never_takes_pointers)) return;
  if (user.is(Op::Load) || is_access_chain(user)) return visit(Use{user, 0});
  user.for_each_use(visit);
}

VariableUse::Kind classify_use(Use use, Variable variable);

// visit(const VariableUse&) for each use, in block order, of a typed variable that passes wanted(Value).
// A load or store that must happen as written counts as `other`. The walk ends once `open`, the number of variables
// that are wanted, has fallen to 0 because visits have ruled them all out.
template <class Wanted, class Visit>
void for_each_variable_use(Function function, Wanted wanted, Visit visit, std::size_t open = SIZE_MAX) {
  for (const Block block : block_order(function).blocks()) {
    if (open == 0) return;
    for (const Instruction user : block.instructions()) {
      for_each_pointer_use(user, [&](Use use) {
        const Value root = root_of(use.value());
        if (!root.is(Op::Variable) || !wanted(root)) return;
        visit(VariableUse{use, Variable(root), classify_use(use, Variable(root))});
        open -= !wanted(root);
      });
    }
  }
}

}  // namespace hone::ir
