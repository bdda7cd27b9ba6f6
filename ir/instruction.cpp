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

Operands Instruction::operands(std::uint32_t first) const {
  Operands result;
  for (std::uint32_t i = first; i < operand_count(); ++i)
    result.add({is_literal(i) ? literal(i) : module().resolve(literal(i)), is_literal(i)});
  return result;
}

void Instruction::set_operands(const Operands& operands) const {
  std::vector<Word>& pool = module().pool_;
  Record& stored = record();
  if (operands.size() > stored.count) {
    stored.operands = module().make_room(operands.size());
    stored.marks &= ~Record::has_spare_operands;
    for (const Word word : operands.words()) pool.push_back(word);
  } else {
    std::ranges::copy(operands.words(), pool.begin() + stored.operands);
  }
  stored.count = static_cast<std::uint32_t>(operands.size());
  stored.literals = operands.literals_;
}

void Instruction::truncate_operands(std::uint32_t count) const { record().count = std::min(count, operand_count()); }

void Instruction::remove_id(std::uint32_t index) const {
  for (std::uint32_t i = index + 1; i < operand_count(); ++i) set_literal(i - 1, literal(i));
  truncate_operands(operand_count() - 1);
}

void Instruction::append_id(Instruction value) const {
  const std::uint32_t count = operand_count();
  if (!(record().marks & Record::has_spare_operands) || count == 0 || std::has_single_bit(count)) {
    std::vector<Word>& pool = module().pool_;
    const std::uint32_t room = std::bit_ceil(count + 1);
    const std::uint32_t moved = module().make_room(room);
    pool.resize(moved + room);
    std::copy_n(pool.begin() + record().operands, count, pool.begin() + moved);
    record().operands = moved;
    record().marks |= Record::has_spare_operands;
  }
  ++record().count;
  set_operand(count, value);
}

void Instruction::rewrite(Op op, const Operands& operands) const {
  set_operands(operands);
  change_opcode(op);
}

void Instruction::erase() const {
  if (record().parent) module().unlink(id_);
  record().op = Op::Nop;
  record().count = 0;
}

void Instruction::replace_with(Instruction value) const {
  Id target = module().resolve(value.id());
  if (target == id_ || target == 0) throw InvalidModule("a value is defined in terms of itself");
  if (has_flag(flag::non_uniform) && block()) [[unlikely]] {
    Builder builder(*this);
    if (is(Op::Phi) || is_variable()) builder.cursor = Cursor::after_phis(block());
    target = builder.stand_in_for(*this, handle(target)).id();
  }
  module().forwarding_[id_] = target;
  erase();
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
