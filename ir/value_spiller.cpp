#include "ir/value_spiller.hpp"

#include "ir/analysis/structure.hpp"
#include "ir/memory.hpp"

namespace hone::ir {
namespace {

constexpr unsigned max_repeated_depth = 8;

bool fits_a_variable(Value value) {
  return value.type().suits_a_local() && !is_derived_pointer(value) && !is_only_for_its_store(value);
}

// An index that is uniform in a loop is not once invocations have left it apart, and descriptors and push constants
// mind. An image or sampler is indexed where it is used in any case.
bool can_load_again(Value pointer) {
  if (!is_read_only(pointer)) return false;
  const Deref path(pointer);
  return pointer.type().storage_class() == StorageClass::UniformConstant ||
         (path.root().is_variable() && std::ranges::none_of(path.steps(), &DerefStep::is_computed));
}

}  // namespace

bool ValueSpiller::can_spill(Value definition, unsigned depth) {
  if (!definition.block() || definition.is_variable() || fits_a_variable(definition)) return true;
  if (is_convergent(definition.op()) || depth >= max_repeated_depth) return false;
  bool result = definition.is(Op::Load) ? can_load_again(Load(definition).pointer()) : is_pure(definition.op());
  if (result) definition.for_each_operand([&](Value operand) { result &= can_spill(operand, depth + 1); });
  return result;
}

Value ValueSpiller::reload(Builder& builder, Value definition) {
  if (!definition.block() || definition.is_variable()) return definition;
  Module& module = builder.module;
  if (!fits_a_variable(definition)) {
    const Value copy = module.clone(definition);
    copy.map_operands([&](Value operand) { return reload(builder, operand); });
    return builder.insert(copy);
  }
  if (!variables_[definition.id()]) {
    Builder saver(module, definition.is(Op::Phi) ? Cursor::after_phis(definition.block()) : Cursor::after(definition));
    const Value variable = saver.local_variable(definition.type());
    variable.add_flags(definition.flags() & flag::relaxed_precision);
    saver.store(variable, definition);
    variables_[definition.id()] = variable.id();
  }
  const Value loaded = builder.load(module[variables_[definition.id()]]);
  loaded.add_flags(definition.flags() & (flag::non_uniform | flag::relaxed_precision));
  return loaded;
}

void ValueSpiller::spill(Use use) {
  const Instruction user = use.user;
  if (is_debug(user.op())) return user.erase();
  if (!can_spill(use.value())) throw UnsupportedModule("a pointer or image must cross control flow that Hone changed");
  Builder builder(user);
  if (user.is(Op::Phi) || is_terminator(user.op())) builder.cursor = Cursor::before_exit(use.place());
  use.set(reload(builder, use.value()));
}

void repair_dominance(Function function) {
  ValueSpiller spiller;
  const BlockOrder& order = block_order(function);
  const Dominance& tree = dominance(function);
  for (const Block block : tree.preorder()) {
    for (const Instruction user : block.instructions()) {
      user.for_each_use([&](Use use) {
        const Value definition = use.value();
        if (!definition.block() || definition.is(Op::Label)) return;
        if (order.is_reachable(use.place()) && !tree.dominates(definition.block(), use.place())) spiller.spill(use);
      });
    }
  }
}

}  // namespace hone::ir
