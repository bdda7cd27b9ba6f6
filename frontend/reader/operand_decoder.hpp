// Tells an encoded instruction's ids from its literals, by the grammar.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "ir/module.hpp"

namespace hone::frontend {

// Any zero byte does. The padding after it should be zero too, but validators and drivers do not look.
constexpr bool ends_string(ir::Word word) {
  return (word & 0xff) == 0 || (word & 0xff00) == 0 || (word & 0xff0000) == 0 || word >> 24 == 0;
}

// Gives each id of the input an instruction, which is empty until its definition is read.
class IdTable {
 public:
  IdTable(ir::Module& module, ir::Word bound, std::size_t word_count);

  ir::Instruction operator[](ir::Word id) {
    const ir::Instruction known = entry(id);
    return known ? known.current() : add_placeholder(id);
  }
  bool contains(ir::Word id) { return static_cast<bool>(entry(id)); }
  ir::Instruction add(ir::Word id, ir::Instruction definition) { return entry(id) = definition; }
  [[nodiscard]] std::span<const ir::Instruction> used_before_definition() const { return placeholders_; }
  // The input's number for one of the module's ids; slow, for messages.
  [[nodiscard]] ir::Word input_id(ir::Id id) const;

 private:
  ir::Instruction& entry(ir::Word id) { return id != 0 && id < dense_.size() ? dense_[id] : sparse_entry(id); }
  ir::Instruction& sparse_entry(ir::Word id);
  ir::Instruction add_placeholder(ir::Word id);

  ir::Module& module_;
  ir::Word bound_;
  // The header's bound alone must not decide how much is allocated.
  std::vector<ir::Instruction> dense_;
  std::unordered_map<ir::Word, ir::Instruction> sparse_;
  std::vector<ir::Instruction> placeholders_;
};

class OperandDecoder {
 public:
  explicit OperandDecoder(IdTable& ids) : ids_(ids) {}

  // `words` follow the result id, or the opcode's word where there is no result.
  void decode(ir::Op op, std::span<const ir::Word> words);
  // For extended instructions, whose operands the core grammar does not describe.
  // Bit i of `literals` says that operand i is no id, and bit 31 stands for all later ones too.
  void decode_with_mask(std::span<const ir::Word> words, std::uint32_t literals);

  ir::Operands operands;

 private:
  void start(std::span<const ir::Word> words);
  void decode_all(ir::TableRange specs);
  void decode_one(ir::OperandSpec spec);
  void decode_enumerant(std::uint8_t enum_index, ir::Word value);
  ir::Word take(bool is_literal);

  IdTable& ids_;
  std::span<const ir::Word> rest_;
};

}  // namespace hone::frontend
