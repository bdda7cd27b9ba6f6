// The handles' hot members. Part of ir/module.hpp.
#pragma once

#include "ir/module.hpp"

namespace hone::ir {

[[noreturn, gnu::cold]] void throw_bad_operand(Instruction instruction, std::uint32_t index);
[[noreturn, gnu::cold]] void throw_missing_instruction();

inline Id id_bound(const Module& module) { return module.bound(); }

inline Instruction::Instruction(Module* module, Id id) : record_(module->records_[id]) {}

inline Module& Instruction::module() const {
  Module* const module = *record_->family->module;
  if (!module) [[unlikely]]
    throw_missing_instruction();
  return *module;
}

inline Instruction::Record& Instruction::edit() const {
  if (!*this) [[unlikely]]
    throw_missing_instruction();
  return *record_;
}

inline Instruction Instruction::follow(Record*& link) {
  if (link->marks & Record::replaced) [[unlikely]]
    link = follow_replacements(link);
  return Instruction(link);
}

inline Instruction Instruction::follow(Operand& id) {
  Record* record = id.record();
  if (record->marks & Record::replaced) [[unlikely]] {
    record = follow_replacements(record);
    id = Instruction(record);
  }
  return Instruction(record);
}

inline Instruction Instruction::current() const {
  Record* record = record_;
  return follow(record);
}

inline Id Instruction::id() const { return record_->id; }
inline Op Instruction::op() const { return record_->op; }
inline Type Instruction::type() const { return Type(follow(record_->type)); }
inline Flags Instruction::flags() const { return record_->flags; }
inline void Instruction::set_flags(Flags flags) const { edit().flags = flags; }
inline void Instruction::set_type(Type type) const { edit().type = type.record_; }
inline LocationId Instruction::location() const { return record_->location; }
inline void Instruction::set_location(LocationId location) const { edit().location = location; }
inline void Instruction::change_opcode(Op op) const { edit().op = op; }
inline bool Instruction::is_pinned() const { return record_->marks & (Record::pinned | Record::decorated); }
inline void Instruction::pin() const { edit().marks |= Record::pinned; }
inline bool Instruction::is_decorated() const { return record_->marks & Record::decorated; }
inline bool Instruction::is_annotated() const { return record_->annotations != 0; }
inline std::uint32_t Instruction::operand_count() const { return record_->count; }

inline bool Instruction::is_literal(std::uint32_t index) const {
  return index < record_->count && record_->operands[index].is_literal();
}

inline std::uint32_t Instruction::first_literal() const {
  std::uint32_t index = 0;
  while (index < record_->count && !record_->operands[index].is_literal()) ++index;
  return index;
}

inline Operand& Instruction::slot(std::uint32_t index) const {
  if (index >= record_->count) [[unlikely]]
    throw_bad_operand(*this, index);
  return record_->operands[index];
}

inline Word Instruction::literal(std::uint32_t index) const { return slot(index).word(); }

inline Instruction Instruction::operand(std::uint32_t index) const {
  Operand& id = slot(index);
  if (id.is_literal()) [[unlikely]]
    throw_bad_operand(*this, index);
  return follow(id);
}

inline Operand Instruction::operand_or_literal(std::uint32_t index) const {
  Operand& item = slot(index);
  return item.is_literal() ? item : Operand(follow(item));
}

inline void Instruction::set_literal(std::uint32_t index, Word value) const { slot(index) = Literal(value); }
inline void Instruction::set_operand(std::uint32_t index, Instruction value) const { slot(index) = value; }

template <class Visit>
void Instruction::for_each_operand(Visit visit) const {
  if (record_->count == 0) return;
  for (Operand& item : std::span(record_->operands, record_->count))
    if (!item.is_literal()) visit(follow(item));
}

template <class Visit>
void Instruction::for_each_operand_or_literal(Visit visit) const {
  if (record_->count == 0) return;
  for (Operand& item : std::span(record_->operands, record_->count))
    visit(item.is_literal() ? item : Operand(follow(item)));
}

template <class Visit>
void Instruction::for_each_use(Visit visit) const {
  for (std::uint32_t i = 0; i < operand_count(); ++i)
    if (!is_literal(i)) visit(Use{*this, i});
}

template <class Map>
void Instruction::map_operands(Map map) const {
  if (record_->count == 0) return;
  for (Operand& item : std::span(record_->operands, record_->count))
    if (!item.is_literal()) item = Instruction(map(follow(item)));
}

inline Block Instruction::block() const { return Block(Instruction(record_->parent)); }
inline bool Instruction::is_in_function() const { return record_->parent != &null_record; }
inline Instruction Instruction::next() const { return Instruction(record_->next); }
inline Instruction Instruction::previous() const { return Instruction(record_->previous); }

inline Siblings<Annotation> Instruction::annotations() const {
  if (!is_annotated()) return Siblings<Annotation>(Annotation());
  return Siblings<Annotation>(Annotation(module()[module().tables_.annotation_lists[record_->annotations].newest]));
}

template <class Keep>
void Instruction::filter_annotations(Keep keep) const {
  Values kept;
  bool dropped = false;
  for (const Annotation annotation : annotations()) {
    if (keep(annotation))
      kept.push_back(annotation);
    else
      dropped = true;
  }
  if (dropped) set_annotations(kept);
}

inline bool Type::is_forward_pointer() const { return record_->marks & Record::forward_pointer; }
inline void Type::make_forward_pointer() const { edit().marks |= Record::forward_pointer; }

inline Type::Summary Type::summary() const {
  if (!*this) return {.scalars = 1};
  const Summary known = module().tables_.type_summaries.get(*this);
  return known.scalars ? known : summarize();
}

inline std::uint32_t Type::scalar_count() const { return summary().scalars; }
inline bool Type::is_plain_data() const { return summary().is_plain; }
inline bool Type::suits_a_local() const { return is_plain_data() && !summary().has_layout; }

inline std::uint32_t Type::width() const {
  const Type component = scalar();
  if (component.is_int() || component.is(Op::TypeFloat)) [[likely]]
    return component.literal(0);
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

inline Function Block::function() const { return Function(Instruction(record_->parent)); }
inline Instruction Block::first() const { return Instruction(record_->family->first_child); }
inline Instruction Block::terminator() const { return Instruction(record_->family->last_child); }
inline std::uint32_t Block::index() const { return record_->position; }

inline Instruction Block::merge_instruction() const {
  const Instruction candidate = terminator().previous();
  return candidate.is(Op::SelectionMerge) || candidate.is(Op::LoopMerge) ? candidate : Value();
}

inline Block Block::merge() const {
  const Instruction declaration = merge_instruction();
  return Block(declaration ? declaration.operand(0) : declaration);
}

inline Block Block::continue_target() const {
  return Block(is_loop_header() ? merge_instruction().operand(1) : Value());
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

inline Block Function::newest_block() const { return Block(Instruction(record_->family->last_child)); }
inline Block Function::entry() const { return Block(Instruction(record_->family->first_child)); }

template <class Visit>
void Function::for_each_instruction(Visit visit) const {
  for (const Block block : blocks())
    for (const Instruction instruction : block.instructions()) visit(instruction);
}

}  // namespace hone::ir
