// Cursors, which name a place between instructions, and the builder, which inserts code at one.
#pragma once

#include <initializer_list>

#include "ir/module.hpp"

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

// Takes an instruction from where it is, if anywhere, to `cursor`.
void move_to(Instruction instruction, Cursor cursor);

// Successive instructions appear in the order made. Constant operands are folded as it goes, so a result may be a
// constant or an existing value.
class Builder {
 public:
  explicit Builder(Module& target, Cursor at = {}) : module(target), cursor(at) {}
  // Inserts before `instruction`, with its source location.
  explicit Builder(Instruction instruction) : module(instruction.module()) { stand_before(instruction); }

  void stand_before(Instruction instruction) {
    cursor = Cursor::before(instruction);
    location = instruction.record().location;
  }
  Instruction insert(Instruction detached);
  // Inserts exactly this instruction, without folding.
  Instruction emit(Op op, Type type, std::span<const Word> operands, LiteralMask literals = 0);
  // These two keep the cursor valid.
  void erase(Instruction instruction);
  void replace(Instruction instruction, Value value);

  // `value`, or a copy of it that is NonUniform if `original` is: the mark must not get lost with the original.
  Value keep_non_uniform(Value original, Value value);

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
  Value local_variable(Type type, Value initializer = {});
  Value access_chain(Value base, std::span<const Value> indices);
  // `alignment` is needed for physical pointers only.
  Value load(Value pointer, Word alignment = 0);
  Instruction store(Value pointer, Value value, Word alignment = 0);

  // Placed at the start of `block`. `entries` alternates values and predecessors.
  Value phi(Block block, Type type, std::span<const Value> entries);
  Instruction branch(Block target);
  Instruction branch_if(Value condition, Block if_true, Block if_false);
  Instruction selection_merge(Block merge);
  Instruction loop_merge(Block merge, Block continue_target);
  // A switch with only a default: a construct that can be left early from anywhere inside.
  void breakable_region(Block body, Block merge);

  Module& module;
  Cursor cursor;
  std::uint32_t location = 0;
  Flags flags = 0;  // given to each new value
};

}  // namespace hone::ir
