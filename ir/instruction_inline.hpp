// The handles' hot members. Part of ir/module.hpp.
#pragma once

#include <bit>

#include "ir/module.hpp"

namespace hone::ir {

[[noreturn]] void throw_bad_operand(Instruction instruction, std::uint32_t index);
[[noreturn]] void throw_missing_instruction();

inline Id id_bound(const Module& module) { return module.bound(); }

inline Module& Instruction::module() const {
  if (!module_) [[unlikely]]
    throw_missing_instruction();
  return *module_;
}

inline Instruction::Record& Instruction::record() const { return module().records_[id_]; }
inline Op Instruction::op() const { return module_ ? record().op : Op::Nop; }
inline Type Instruction::type() const { return Type(handle(module().resolve(record().type))); }
inline Flags Instruction::flags() const { return record().flags; }
inline void Instruction::set_flags(Flags flags) const { record().flags = flags; }
inline void Instruction::set_type(Type type) const { record().type = type.id(); }
inline LocationId Instruction::location() const { return record().location; }
inline void Instruction::set_location(LocationId location) const { record().location = location; }
inline void Instruction::change_opcode(Op op) const { record().op = op; }
inline bool Instruction::is_pinned() const { return record().marks & (Record::pinned | Record::decorated); }
inline void Instruction::pin() const { record().marks |= Record::pinned; }
inline bool Instruction::is_decorated() const { return record().marks & Record::decorated; }
inline bool Instruction::is_annotated() const { return record().annotations != 0; }
inline Instruction Instruction::current() const { return handle(module().resolve(id_)); }
inline std::uint32_t Instruction::operand_count() const { return record().count; }
inline bool Instruction::is_literal(std::uint32_t index) const { return record().literals >> std::min(index, 31U) & 1; }

inline std::uint32_t Instruction::first_literal() const {
  return record().literals ? std::min<std::uint32_t>(std::countr_zero(record().literals), operand_count())
                           : operand_count();
}

inline Word Instruction::literal(std::uint32_t index) const {
  if (index >= record().count) [[unlikely]]
    throw_bad_operand(*this, index);
  return module().pool_[record().operands + index];
}

inline Instruction Instruction::operand(std::uint32_t index) const {
  if (is_literal(index)) [[unlikely]]
    throw_bad_operand(*this, index);
  return handle(module().resolve(literal(index)));
}

inline void Instruction::set_literal(std::uint32_t index, Word value) const {
  if (index >= record().count) [[unlikely]]
    throw_bad_operand(*this, index);
  module().pool_[record().operands + index] = value;
}

inline void Instruction::set_operand(std::uint32_t index, Instruction value) const { set_literal(index, value.id()); }

template <class Visit>
void Instruction::for_each_operand(Visit visit) const {
  const std::uint32_t first = record().operands;
  const std::uint32_t end = first + record().count;
  auto literals = static_cast<std::int32_t>(record().literals);
  for (std::uint32_t at = first; at != end; ++at, literals >>= 1)
    if (!(literals & 1)) visit(handle(module().resolve(module().pool_[at])));
}

template <class Visit>
void Instruction::for_each_use(Visit visit) const {
  for (std::uint32_t i = 0; i < operand_count(); ++i)
    if (!is_literal(i)) visit(Use{*this, i});
}

template <class Map>
void Instruction::map_operands(Map map) const {
  const std::uint32_t first = record().operands;
  const std::uint32_t end = first + record().count;
  auto literals = static_cast<std::int32_t>(record().literals);
  for (std::uint32_t at = first; at != end; ++at, literals >>= 1) {
    if (literals & 1) continue;
    const Id mapped = map(handle(module().resolve(module().pool_[at]))).id();
    module().pool_[at] = mapped;
  }
}

inline Block Instruction::block() const { return Block(handle(record().parent)); }
inline bool Instruction::is_in_function() const { return record().parent != 0; }
inline Instruction Instruction::next() const { return handle(record().next); }
inline Instruction Instruction::previous() const { return handle(record().previous); }
inline Siblings<Annotation> Instruction::annotations() const {
  return Siblings<Annotation>(Annotation(handle(module().annotation_lists_[record().annotations].newest)));
}

template <class Keep>
void Instruction::filter_annotations(Keep keep) const {
  Words kept;
  bool dropped = false;
  for (const Annotation annotation : annotations()) {
    if (keep(annotation))
      kept.push_back(annotation.id());
    else
      dropped = true;
  }
  if (dropped) set_annotations(kept);
}

inline bool Type::is_forward_pointer() const { return record().marks & Record::forward_pointer; }
inline void Type::make_forward_pointer() const { record().marks |= Record::forward_pointer; }

inline Type::Summary Type::summary() const {
  const Summary known = module().type_summaries_.get(*this);
  return known.scalars ? known : summarize();
}

inline std::uint32_t Type::scalar_count() const { return summary().scalars; }
inline bool Type::is_plain_data() const { return summary().is_plain; }
inline bool Type::suits_a_local() const { return is_plain_data() && !summary().has_layout; }

inline std::uint32_t Type::width() const {
  const Type component = scalar();
  if (component.is_int() || component.is(Op::TypeFloat)) return component.literal(0);
  return component.is_bool() ? 1 : 0;
}

inline std::optional<std::uint64_t> Instruction::bits() const {
  switch (op()) {
    case Op::ConstantTrue: return 1;
    case Op::ConstantFalse: return 0;
    case Op::Constant: {
      if (operand_count() == 2) return literal(0) | std::uint64_t{literal(1)} << 32;
      const std::uint32_t width = type().width();
      return width < 32 ? literal(0) & ((1U << width) - 1) : literal(0);
    }
    default: return {};
  }
}

inline Function Block::function() const { return Function(handle(record().parent)); }
inline Instruction Block::first() const { return handle(record().first_child); }
inline Instruction Block::terminator() const { return handle(record().last_child); }
inline std::uint32_t Block::index() const { return module().block_positions_.get(*this); }

inline Instruction Block::merge_instruction() const {
  const Instruction candidate = terminator().previous();
  return candidate.is(Op::SelectionMerge) || candidate.is(Op::LoopMerge) ? candidate : handle(0);
}

inline Block Block::merge() const {
  const Instruction declaration = merge_instruction();
  return Block(declaration ? declaration.operand(0) : declaration);
}

inline Block Block::continue_target() const {
  return Block(is_loop_header() ? merge_instruction().operand(1) : handle(0));
}

template <class Visit>
void Block::for_each_successor(Visit visit) const {
  const Instruction exit = terminator();
  if (exit.is(Op::Branch)) {
    visit(Block(exit.operand(0)));
  } else if (exit.is(Op::BranchConditional)) {
    visit(Block(exit.operand(1)));
    visit(Block(exit.operand(2)));
  } else if (exit.is(Op::Switch)) {
    for (std::uint32_t i = 1; i < exit.operand_count(); i += 2) visit(Block(exit.operand(i)));
  }
}

inline Block Function::newest_block() const { return Block(handle(record().last_child)); }
inline Block Function::entry() const { return Block(handle(record().first_child)); }

template <class Visit>
void Function::for_each_instruction(Visit visit) const {
  for (const Block block : blocks())
    for (const Instruction instruction : block.instructions()) visit(instruction);
}

}  // namespace hone::ir
