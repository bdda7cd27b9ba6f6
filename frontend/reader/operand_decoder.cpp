#include "frontend/reader/operand_decoder.hpp"

#include <bit>
#include <utility>

namespace hone::frontend {

using namespace ir;

namespace {

[[noreturn, gnu::cold, gnu::noinline]] void throw_missing_operand() { throw InvalidModule("an operand is missing"); }

}  // namespace

IdTable::IdTable(Module& module, Word bound, std::size_t word_count)
    : module_(module), bound_(bound), dense_(std::min<std::size_t>(bound, word_count * 2)) {}

Instruction IdTable::add_placeholder(Word id) { return placeholders_.emplace_back(add(id, module_.create(Op::Nop))); }

Instruction& IdTable::sparse_entry(Word id) {
  if (id == 0 || id >= bound_)
    throw InvalidModule("id " + std::to_string(id) + " is outside the header's bound of " + std::to_string(bound_));
  return sparse_[id];
}

Word IdTable::input_id(Id id) const {
  for (const auto& [input, instruction] : sparse_)
    if (instruction.id() == id) return input;
  return static_cast<Word>(std::ranges::find(dense_, id, &Instruction::id) - dense_.begin());
}

void OperandDecoder::start(std::span<const Word> words) {
  operands.clear();
  rest_ = words;
}

inline Word OperandDecoder::take(bool is_literal) {
  if (rest_.empty()) [[unlikely]]
    throw_missing_operand();
  const Word word = rest_.front();
  rest_ = rest_.subspan(1);
  operands.add(is_literal ? Operand(Literal(word)) : Operand(ids_[word]));
  return word;
}

void OperandDecoder::decode(Op op, std::span<const Word> words) {
  start(words);
  decode_all(opcode_info(op).operands);
  if (!rest_.empty()) throw InvalidModule("it has too many operands");
}

void OperandDecoder::decode_with_mask(std::span<const Word> words, std::uint32_t literals) {
  start(words);
  while (!rest_.empty()) take(literals >> std::min<std::size_t>(operands.size(), 31) & 1);
}

void OperandDecoder::decode_all(TableRange specs) {
  for (const OperandSpec spec : operand_specs(specs)) {
    if (spec.kind == OperandKind::id && spec.quantifier == Quantifier::one && !rest_.empty()) [[likely]] {
      operands.add(ids_[rest_.front()]);
      rest_ = rest_.subspan(1);
      continue;
    }
    if (spec.kind == OperandKind::id && spec.quantifier == Quantifier::any) {
      for (const Word id : std::exchange(rest_, {})) operands.add(ids_[id]);
      continue;
    }
    if (spec.quantifier == Quantifier::one || !rest_.empty()) decode_one(spec);
    while (spec.quantifier == Quantifier::any && !rest_.empty()) decode_one(spec);
  }
}

void OperandDecoder::decode_enumerant(std::uint8_t enum_index, Word value) {
  const Enumerant* enumerant = spirv::find_enumerant(enum_index, value);
  if (!enumerant)
    throw UnsupportedModule(std::string(spirv::enum_name(enum_index)) + " " + std::to_string(value) +
                            " is not in the SPIR-V grammar that Hone was built with");
  decode_all(enumerant->parameters);
}

void OperandDecoder::decode_one(OperandSpec spec) {
  switch (spec.kind) {
    case OperandKind::id: take(false); break;
    case OperandKind::literal: take(true); break;
    case OperandKind::string:
      while (!ends_string(take(true))) continue;
      break;
    case OperandKind::number:
      do take(true);
      while (!rest_.empty());
      break;
    case OperandKind::spec_opcode: {
      const Word opcode = take(true);
      if (opcode >= first_glsl_opcode || !is_pure(static_cast<Op>(opcode)))
        throw UnsupportedModule("opcode " + std::to_string(opcode) + " is not known as a specialization operation");
      decode_all(opcode_info(static_cast<Op>(opcode)).operands);
      break;
    }
    case OperandKind::value_enum: decode_enumerant(spec.enum_index, take(true)); break;
    case OperandKind::bit_enum:
      for (Word bits = take(true); bits != 0; bits &= bits - 1)
        decode_enumerant(spec.enum_index, 1U << std::countr_zero(bits));
      break;
    case OperandKind::id_id:
    case OperandKind::id_literal:
    case OperandKind::literal_id:
      take(spec.kind == OperandKind::literal_id);
      take(spec.kind == OperandKind::id_literal);
      break;
  }
}

}  // namespace hone::frontend
