// An operand, and a list of them under construction.
#pragma once

#include "ir/record.hpp"

namespace hone::ir {

// A number or an enumerant, as opposed to an id.
struct Literal {
  explicit Literal(Word number) : word(number) {}
  template <class Enum>
    requires std::is_enum_v<Enum>
  explicit Literal(Enum enumerant) : word(static_cast<Word>(enumerant)) {}

  Word word;
};

// An instruction or a literal. The lowest bit, which no record's address has, tells them apart.
class Operand {
 public:
  Operand(Instruction instruction) : bits_(reinterpret_cast<std::uintptr_t>(instruction.record_)) {}
  Operand(Literal literal) : bits_(std::uint64_t{literal.word} << 32 | 1) {}

  [[nodiscard]] bool is_literal() const { return bits_ & 1; }
  // Null for a literal.
  [[nodiscard]] Instruction instruction() const { return is_literal() ? Instruction() : Instruction(record()); }
  // The literal, or the instruction's id.
  [[nodiscard]] Word word() const { return is_literal() ? static_cast<Word>(bits_ >> 32) : record()->id; }
  bool operator==(const Operand&) const = default;

 private:
  friend class Instruction;

  [[nodiscard]] Instruction::Record* record() const {
    return reinterpret_cast<Instruction::Record*>(static_cast<std::uintptr_t>(bits_));
  }

  std::uint64_t bits_;
};

// As in `Operands{pointer, Literal(spv::MemoryAccessMask::Aligned), Literal(4)}`.
class Operands {
 public:
  Operands() = default;
  Operands(std::initializer_list<Operand> items) : items_(items) {}
  static Operands of(std::span<const Value> values) {
    Operands result;
    result.add_ids(values);
    return result;
  }
  static Operands of_string(std::string_view text) { return Operands().add_string(text); }

  Operands& add(Operand item) {
    items_.push_back(item);
    return *this;
  }
  Operands& add_ids(std::span<const Value> values) {
    for (const Value value : values) add(value);
    return *this;
  }
  Operands& add_literals(std::span<const Word> numbers) {
    for (const Word number : numbers) add(Literal(number));
    return *this;
  }
  Operands& add_string(std::string_view text) { return add_literals(encode_string(text)); }
  Operands& add_all(const Operands& more, std::size_t first = 0) {
    for (std::size_t i = first; i < more.size(); ++i) add(more.items_[i]);
    return *this;
  }
  void set(std::size_t index, Operand item) { items_[index] = item; }
  void pop_back() { items_.pop_back(); }
  void clear() { items_.clear(); }

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] std::span<const Operand> items() const { return items_; }
  [[nodiscard]] bool is_literal(std::size_t index) const { return items_[index].is_literal(); }
  // What stands for that operand now; null for a literal.
  [[nodiscard]] Instruction instruction(std::size_t index) const { return items_[index].instruction().current(); }
  Word operator[](std::size_t index) const { return items_[index].word(); }
  // The words from `first` on.
  [[nodiscard]] Words words(std::size_t first = 0) const {
    Words result;
    for (std::size_t i = first; i < size(); ++i) result.push_back((*this)[i]);
    return result;
  }
  bool operator==(const Operands& other) const { return std::ranges::equal(items_, other.items_); }

 private:
  SmallVector<Operand> items_;
};

}  // namespace hone::ir
