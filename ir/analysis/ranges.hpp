// What is known of integers: their least and greatest values, and the bits that are zero.
#pragma once

#include "ir/analysis/structure.hpp"
#include "ir/fold/fold.hpp"

namespace hone::ir {

// Holds for each component of a value, read as unsigned.
struct Range {
  std::uint64_t min = 0;
  std::uint64_t max = 0;
  std::uint64_t possible_bits = 0;

  static Range any(std::uint32_t width) { return {0, low_bits(width), low_bits(width)}; }
  static Range exactly(std::uint64_t value) { return {value, value, value}; }
  [[nodiscard]] bool is_single() const { return min == max; }
  [[nodiscard]] bool is_non_negative(std::uint32_t width) const { return max <= low_bits(width - 1); }
};

// The ranges at one point of a walk through a function, which takes the dominator tree in preorder. They come from
// constants, built-ins, arithmetic, loop counters, and the conditions of the branches that led to that point.
class Ranges {
 public:
  explicit Ranges(Function function);

  void enter(Block block);
  // Works out the range of an integer result, from those of its operands.
  void define(Instruction instruction);
  [[nodiscard]] Range of(Value value) const;
  // What an integer comparison gives, if the ranges decide it.
  [[nodiscard]] std::optional<bool> outcome(Instruction comparison) const;

 private:
  using Entry = std::uint32_t;  // in known_; 0 if there is none

  void set(Value value, Range range);
  void assume(Value condition, bool holds, int depth);
  void restrict(Value value, std::uint64_t min, std::uint64_t max);
  [[nodiscard]] Range compute(Instruction instruction) const;
  [[nodiscard]] Range of_component(Value vector, std::optional<Word> lane) const;
  [[nodiscard]] Range of_built_in(Value variable, std::optional<Word> lane) const;
  [[nodiscard]] Range of_counter(Phi phi) const;

  const BlockOrder& order_;
  const Dominance& tree_;
  std::optional<std::array<Word, 3>> workgroup_size_;
  IdMap<Entry> entries_;
  std::vector<Range> known_{1};
  // What branch conditions have narrowed, to be put back on leaving their blocks.
  std::vector<std::pair<Value, Entry>> undo_;
  std::vector<std::pair<Block, std::size_t>> open_;
};

}  // namespace hone::ir
