#include "ir/module.hpp"

namespace hone::ir {
namespace {

bool is_decoration(Op op) { return op == Op::Decorate || op == Op::DecorateId || op == Op::DecorateString; }

// The decorations that passes ask about at each access have a bit, so a struct's thousands of offsets are not searched.
std::uint32_t bit_for(Word decoration) { return decoration < 32 ? 1U << decoration : 0; }
std::uint32_t bit_for(Decoration decoration) { return bit_for(static_cast<Word>(decoration)); }

}  // namespace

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

Words Instruction::words(std::uint32_t first) const {
  Words result;
  for (std::uint32_t i = first; i < operand_count(); ++i)
    result.push_back(is_literal(i) ? literal(i) : module().resolve(literal(i)));
  return result;
}

void Instruction::set_operands(std::span<const Word> operands) const {
  std::vector<Word>& pool = module().pool_;
  if (operands.size() > record().count) {
    record().operands = module().make_room(operands.size());
    pool.insert(pool.end(), operands.begin(), operands.end());
  } else {
    std::ranges::copy(operands, pool.begin() + record().operands);
  }
  record().count = static_cast<std::uint32_t>(operands.size());
}

void Instruction::add_phi_entry(Instruction value, Block predecessor) const {
  std::vector<Word>& pool = module().pool_;
  const std::uint32_t count = operand_count();
  if (record().operands + count + 2 > record().room_end) {
    const std::uint32_t room = 2 * count + 2;
    const std::uint32_t moved = module().make_room(room);
    pool.resize(record().room_end = moved + room);
    std::copy_n(pool.begin() + record().operands, count, pool.begin() + moved);
    record().operands = moved;
  }
  record().count += 2;
  set_operand(count, value);
  set_operand(count + 1, predecessor);
}

void Instruction::rewrite(Op op, std::span<const Word> operands, LiteralMask literals) const {
  set_operands(operands);
  record().op = op;
  record().literals = literals;
}

void Instruction::erase() const {
  if (record().parent) module().unlink(id_);
  record().op = Op::Nop;
  record().count = 0;
}

void Instruction::replace_with(Instruction value) const {
  const Id target = module().resolve(value.id());
  if (target == id_ || target == 0) throw InvalidModule("a value is defined in terms of itself");
  module().forwarding_[id_] = target;
  erase();
}

bool Instruction::has_decoration(Decoration decoration) const {
  if (!bit_for(decoration)) return this->decoration(decoration).has_value();
  return has_flag(flag::decorated) && (handle(record().annotations).record().decorations & bit_for(decoration));
}

std::optional<Word> Instruction::decoration(Decoration decoration) const {
  if (!has_flag(flag::decorated)) return {};
  for (const Instruction entry : annotations())
    if (is_decoration(entry.op()) && entry.literal(0) == static_cast<Word>(decoration))
      return entry.operand_count() > 1 ? entry.literal(1) : 0;
  return {};
}

bool Instruction::has_member_decoration(Decoration decoration) const {
  if (bit_for(decoration))
    return record().annotations && (handle(record().annotations).record().member_decorations & bit_for(decoration));
  for (const Instruction entry : annotations())
    if (entry.is(Op::MemberDecorate) && entry.literal(1) == static_cast<Word>(decoration)) return true;
  return false;
}

std::optional<Word> Instruction::member_decoration(Word member, Decoration decoration) const {
  for (const Instruction entry : annotations())
    if (entry.is(Op::MemberDecorate) && entry.literal(0) == member && entry.literal(1) == static_cast<Word>(decoration))
      return entry.operand_count() > 2 ? entry.literal(2) : 0;
  return {};
}

std::string Instruction::name() const {
  for (const Instruction entry : annotations())
    if (entry.is(Op::Name)) return entry.string(0);
  return {};
}

void Instruction::annotate(Op op, std::span<const Word> operands, LiteralMask literals) const {
  const Instruction entry = module().create(op, 0, operands, literals);
  if (const Instruction older = handle(record().annotations)) {
    entry.record().next = older.id();
    entry.record().decorations = older.record().decorations;
    entry.record().member_decorations = older.record().member_decorations;
  }
  if (is_decoration(op)) entry.record().decorations |= bit_for(entry.literal(0));
  if (op == Op::MemberDecorate) entry.record().member_decorations |= bit_for(entry.literal(1));
  record().annotations = entry.id();
  if (op != Op::Name && op != Op::MemberName) record().flags |= flag::decorated;
}

void Instruction::decorate(Decoration decoration, std::optional<Word> value) const {
  Words operands{static_cast<Word>(decoration)};
  if (value) operands.push_back(*value);
  annotate(Op::Decorate, operands);
}

void Instruction::set_annotations(std::span<const Id> newest_first) const {
  record().annotations = 0;
  record().flags &= ~flag::decorated;
  for (std::size_t i = newest_first.size(); i-- > 0;) {
    const Instruction entry = handle(newest_first[i]);
    annotate(entry.op(), entry.words(), entry.record().literals);
  }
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
