// A list of operands under construction, which knows its ids from its literals.
#pragma once

#include "ir/instruction.hpp"

namespace hone::ir {

// A number or an enumerant, as opposed to an id.
struct Literal {
  explicit Literal(Word number) : word(number) {}
  template <class Enum>
    requires std::is_enum_v<Enum>
  explicit Literal(Enum enumerant) : word(static_cast<Word>(enumerant)) {}

  Word word;
};

// As in `Operands{pointer, Literal(spv::MemoryAccessMask::Aligned), Literal(4)}`.
class Operands {
 public:
  struct Item {
    Item(Instruction id) : word(id.id()) {}
    Item(Literal literal) : word(literal.word), is_literal(true) {}
    Item(Word bits, bool literal) : word(bits), is_literal(literal) {}

    Word word;
    bool is_literal = false;
  };

  Operands() = default;
  Operands(std::initializer_list<Item> items) {
    for (const Item item : items) add(item);
  }
  static Operands of(std::span<const Value> values) { return Operands().add_ids(values); }
  static Operands of_string(std::string_view text) { return Operands().add_string(text); }

  Operands& add(Item item) {
    if (size() < 32) [[likely]]
      literals_ |= std::uint32_t{item.is_literal} << size();
    else if (item.is_literal != is_literal(31))
      throw UnsupportedModule("ids and literals are mixed past its 32nd operand");
    words_.push_back(item.word);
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
    for (std::size_t i = first; i < more.size(); ++i) add({more[i], more.is_literal(i)});
    return *this;
  }
  // An id for an id, or a literal for a literal.
  void set(std::size_t index, Item item) { words_[index] = item.word; }
  void pop_back() {
    words_.pop_back();
    if (size() < 32) literals_ &= ~(1U << size());
  }
  void clear() {
    words_.clear();
    literals_ = 0;
  }

  [[nodiscard]] std::size_t size() const { return words_.size(); }
  [[nodiscard]] bool is_literal(std::size_t index) const { return literals_ >> std::min<std::size_t>(index, 31) & 1; }
  [[nodiscard]] std::span<const Word> words() const { return words_; }
  Word operator[](std::size_t index) const { return words_[index]; }
  bool operator==(const Operands& other) const { return std::ranges::equal(words_, other.words_); }

 private:
  friend class Instruction;
  friend class Module;

  Words words_;
  std::uint32_t literals_ = 0;  // as in Record
};

}  // namespace hone::ir
