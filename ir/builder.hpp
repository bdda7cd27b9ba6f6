// Cursors, which name a place between instructions, and the builder, which inserts code at one.
#pragma once

#include <initializer_list>

#include "ir/views.hpp"

namespace hone::ir {

class Cursor {
 public:
  Cursor() = default;
  static Cursor before(Instruction instruction) { return {instruction.block(), instruction}; }
  static Cursor after(Instruction instruction) { return {instruction.block(), instruction.next()}; }
  static Cursor before_block(Block block) { return {block, block.first()}; }
  // At the very end, for a block that has no terminator yet.
  static Cursor after_block(Block block) { return {block, {}}; }
  // After the phis, or after the entry block's variables.
  static Cursor after_phis(Block block);
  // After those and the debug instructions that follow them.
  static Cursor after_declarations(Block block);
  // Before the merge instruction and terminator.
  static Cursor before_exit(Block block);

  // Follows the instruction after the cursor, should that move to another block.
  [[nodiscard]] Block block() const { return next_ ? next_.block() : block_; }
  // Null at the end of a block.
  [[nodiscard]] Instruction next() const { return next_; }
  bool operator==(const Cursor& other) const { return block() == other.block() && next_ == other.next_; }

 private:
  Cursor(Block block, Instruction next) : block_(block), next_(next) {}

  Block block_;
  Instruction next_;
};

// Takes an instruction from where it is, if anywhere, to `cursor`. Throws InvalidModule for a convergent one that would
// leave its block.
void move_to(Instruction instruction, Cursor cursor);

// Successive instructions appear in the order made. Constant operands are folded as it goes, so a result may be a
// constant or an existing value.
class Builder {
 public:
  explicit Builder(Module& target, Cursor at = {}) : module(target), cursor(at) {}
  // As after stand_before().
  explicit Builder(Instruction instruction) : module(instruction.module()) { stand_before(instruction); }
  // As after stand_for().
  static Builder replacing(Instruction original) {
    Builder builder(original.module());
    builder.stand_for(original);
    return builder;
  }

  // Inserts before `instruction`, with its source location.
  void stand_before(Instruction instruction) {
    cursor = Cursor::before(instruction);
    location = instruction.location();
  }
  // The same, for code that takes its place: each new value gets its precision and its rules for floats, as far as
  // they apply.
  void stand_for(Instruction original) {
    stand_before(original);
    flags = original.flags() ? inherited_flags(original) : Flags{};
  }
  Instruction insert(Instruction detached);
  // Inserts exactly this instruction, without folding.
  Instruction emit(Op op, Type type = {}, const Operands& operands = {});
  // These two keep the cursor valid. `value` must be available at the cursor.
  void erase(Instruction instruction);
  void replace(Instruction instruction, Value value);

  // What the users of `original` may take in its place: `value`, or a copy that is NonUniform if only `original` is.
  // Replacing calls this by itself.
  Value stand_in_for(Value original, Value value);

  // Any operation whose operands are all ids.
  Value compute(Op op, Type type, std::span<const Value> operands);
  Value compute(Op op, Type type, std::initializer_list<Value> operands) {
    return compute(op, type, std::span(operands.begin(), operands.size()));
  }
  // The result has the first operand's type.
  Value unary(Op op, Value a) { return compute(op, a.type(), {a}); }
  Value binary(Op op, Value a, Value b) { return compute(op, a.type(), {a, b}); }
  // The result has one bool for each component.
  Value compare(Op op, Value a, Value b);
  // Widens a scalar condition where the module's version needs that.
  Value select(Value condition, Value if_true, Value if_false);
  Value bitcast(Type type, Value value);

  Value extract(Value composite, std::span<const Word> path);
  Value extract(Value composite, Word index) { return extract(composite, std::span(&index, 1)); }
  Value insert_element(Value composite, Value element, std::span<const Word> path);
  Value construct(Type type, std::span<const Value> parts);
  Value construct(Type type, std::initializer_list<Value> parts) {
    return construct(type, std::span(parts.begin(), parts.size()));
  }
  Value shuffle(Value a, Value b, std::span<const Word> components);

  // A Function variable, placed in the entry block.
  Variable local_variable(Type type, Value initializer = {});
  Value access_chain(Value base, std::span<const Value> indices);
  // A physical pointer needs an alignment among the operands.
  Value load(Value pointer, const MemoryOperands& memory = {});
  Instruction store(Value pointer, Value value, const MemoryOperands& memory = {});

  // Placed at the start of `block`.
  Phi phi(Block block, Type type, std::initializer_list<Phi::Entry> entries = {});
  Instruction branch(Block target);
  Instruction branch_if(Value condition, Block if_true, Block if_false);
  Instruction selection_merge(Block merge);
  Instruction loop_merge(Block merge, Block continue_target);
  // A switch with only a default: a construct that can be left early from anywhere inside.
  void breakable_region(Block body, Block merge);

  Module& module;
  Cursor cursor;
  LocationId location = 0;
  Flags flags = 0;  // given to each new value that they apply to

 private:
  static Flags inherited_flags(Instruction original);
  [[nodiscard]] Flags flags_for(Instruction made) const;
};

}  // namespace hone::ir
