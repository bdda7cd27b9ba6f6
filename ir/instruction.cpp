#include <bit>
#include <utility>

#include "ir/builder.hpp"

namespace hone::ir {

void throw_bad_operand(Instruction instruction, std::uint32_t index) {
  throw InvalidModule(std::string("Op") + name_of(instruction.op()) + " is used as if it had another operand " +
                      std::to_string(index));
}

void throw_missing_instruction() { throw InvalidModule("an operand or a definition is missing"); }

std::string Instruction::string(std::uint32_t first) const {
  std::string text;
  for (std::uint32_t i = first; i < operand_count(); ++i) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
      const auto character = static_cast<char>(literal(i) >> shift);
      if (character == 0) return text;
      text += character;
    }
  }
  return text;
}

Words encode_string(std::string_view text) {
  Words words;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i % 4 == 0) words.push_back(0);
    if (i < text.size()) words.back() |= Word{static_cast<unsigned char>(text[i])} << i % 4 * 8;
  }
  return words;
}

Instruction::Record* Instruction::follow_replacements(Record* replaced) {
  Record* target = replaced->replacement;
  while (target->marks & Record::replaced) target = target->replacement;
  while (replaced->replacement != target) replaced = std::exchange(replaced->replacement, target);
  return target;
}

Operands Instruction::operands(std::uint32_t first) const {
  Operands result;
  std::uint32_t index = 0;
  for_each_operand_or_literal([&](Operand item) {
    if (index++ >= first) result.add(item);
  });
  return result;
}

void Instruction::set_operands(const Operands& operands) const {
  Record& record = edit();
  if (record.marks & Record::replaced) throw_missing_instruction();
  if (operands.size() > record.count) {
    record.operands = module().make_room(operands.size());
    record.marks &= ~Record::has_spare_operands;
  }
  Operand* place = record.operands;
  for (const Operand item : operands.items()) std::construct_at(place++, item);
  record.count = static_cast<std::uint32_t>(operands.size());
}

void Instruction::truncate_operands(std::uint32_t count) const { edit().count = std::min(count, operand_count()); }

void Instruction::remove_id(std::uint32_t index) const {
  for (std::uint32_t i = index + 1; i < operand_count(); ++i) slot(i - 1) = slot(i);
  truncate_operands(operand_count() - 1);
}

void Instruction::append_id(Instruction value) const {
  Record& record = edit();
  if (record.marks & Record::replaced) throw_missing_instruction();
  const std::uint32_t count = record.count;
  if (!(record.marks & Record::has_spare_operands) || count == 0 || std::has_single_bit(count)) {
    Operand* const moved = module().make_room(std::bit_ceil(count + 1));
    std::uninitialized_copy_n(std::exchange(record.operands, moved), count, moved);
    record.marks |= Record::has_spare_operands;
  }
  std::construct_at(record.operands + count, value);
  ++record.count;
}

void Instruction::rewrite(Op op, const Operands& operands) const {
  set_operands(operands);
  change_opcode(op);
}

void Instruction::erase() const {
  if (!*this) return;
  if (is_in_function()) Module::unlink(*this);
  record_->op = Op::Nop;
  record_->count = 0;
}

void Instruction::replace_with(Instruction value) const {
  Instruction target = value.current();
  if (target == *this || !target) throw InvalidModule("a value is defined in terms of itself");
  if (has_flag(flag::non_uniform) && block()) [[unlikely]] {
    Builder builder(*this);
    if (is(Op::Phi) || is_variable()) builder.cursor = Cursor::after_phis(block());
    target = builder.stand_in_for(*this, target);
  }
  erase();
  edit().marks |= Record::replaced;
  record_->replacement = target.record_;
}

std::optional<std::uint64_t> Instruction::splat_bits() const {
  if (!is(Op::ConstantComposite) && !is(Op::ConstantCompositeReplicateEXT)) return bits();
  if (!type().is_vector()) return {};
  for (std::uint32_t i = 1; i < operand_count(); ++i)
    if (operand(i) != operand(0)) return {};
  return operand(0).bits();
}

std::uint32_t Function::size() const {
  std::uint32_t count = 0;
  for_each_instruction([&](Instruction instruction) { count += !is_debug(instruction.op()); });
  return count;
}

}  // namespace hone::ir
