// Value numbering: finds an earlier instruction that computes the same.
#pragma once

#include <bit>
#include <vector>

#include "ir/module.hpp"

namespace hone::passes {

class ValueTable {
 public:
  void reset(std::size_t expected) {
    slots_.assign(std::bit_ceil(2 * expected + 16), {});
    used_ = 0;
  }

  // The id of the last equal instruction that was entered, or 0. The caller may overwrite it.
  ir::Id& entry_for(ir::Instruction instruction) {
    if (2 * used_ >= slots_.size()) grow();
    const ir::Word hash = hash_of(instruction);
    for (std::size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (!slot.id) {
        slot.hash = hash;
        ++used_;
        return slot.id;
      }
      if (slot.hash == hash && are_equal(ir::Instruction(&instruction.module(), slot.id), instruction)) return slot.id;
    }
  }

  // The same, without making an entry.
  [[nodiscard]] ir::Id find(ir::Instruction instruction) const {
    if (used_ == 0) return 0;
    const ir::Word hash = hash_of(instruction);
    for (std::size_t at = hash;; ++at) {
      const Slot slot = slots_[at & (slots_.size() - 1)];
      if (!slot.id || (slot.hash == hash && are_equal(ir::Instruction(&instruction.module(), slot.id), instruction)))
        return slot.id;
    }
  }

 private:
  struct Slot {
    ir::Word hash = 0;
    ir::Id id = 0;
  };

  // Operands are never reordered: ids shift when debug information is added, and the code must not.
  static ir::Word hash_of(ir::Instruction instruction) {
    constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
    std::uint64_t hash = (static_cast<std::uint64_t>(instruction.op()) << 32 | instruction.type().id()) * multiplier;
    if (ir::has_trait(instruction.op(), ir::trait::commutative)) {
      const std::uint64_t a = instruction.operand_or_literal(0).word();
      const std::uint64_t b = instruction.operand_or_literal(1).word();
      return static_cast<ir::Word>((hash + (std::min(a, b) << 32 | std::max(a, b))) * multiplier >> 32);
    }
    instruction.for_each_operand_or_literal(
        [&](ir::Operand item) { hash = (hash ^ hash >> 29 ^ item.word()) * multiplier; });
    return static_cast<ir::Word>(hash >> 32);
  }

  static bool are_equal(ir::Instruction a, ir::Instruction b) {
    if (a.op() != b.op() || a.type() != b.type() || a.flags() != b.flags() || a.operand_count() != b.operand_count())
      return false;
    const auto match = [&](std::uint32_t i, std::uint32_t j) {
      return a.operand_or_literal(i) == b.operand_or_literal(j);
    };
    if (ir::has_trait(a.op(), ir::trait::commutative) && match(0, 1) && match(1, 0)) return true;
    for (std::uint32_t i = 0; i < a.operand_count(); ++i)
      if (!match(i, i)) return false;
    return true;
  }

  void grow() {
    std::vector<Slot> grown(slots_.size() * 2);
    for (const Slot slot : slots_) {
      if (!slot.id) continue;
      std::size_t at = slot.hash;
      while (grown[at & (grown.size() - 1)].id) ++at;
      grown[at & (grown.size() - 1)] = slot;
    }
    slots_ = std::move(grown);
  }

  std::vector<Slot> slots_;
  std::size_t used_ = 0;
};

}  // namespace hone::passes
