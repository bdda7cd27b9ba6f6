// How an instruction is stored. Only the handles and the module see it: what a pass wants to remember about
// instructions goes in an IdMap of its own.
#pragma once

#include "ir/instruction.hpp"

namespace hone::ir {

struct Instruction::Record {
  enum Mark : std::uint8_t {
    decorated = 1 << 0,
    pinned = 1 << 1,
    forward_pointer = 1 << 2,
    has_spare_operands = 1 << 3,  // the pool has room for them up to the next power of two
  };
  static constexpr std::uint32_t max_operands = 1 << 23;

  Op op = Op::Nop;
  Flags flags = 0;
  Id type = 0;
  std::uint32_t operands = 0;  // offset into the pool
  std::uint32_t count : 24 = 0;
  std::uint32_t marks : 8 = 0;
  // Bit i says that operand i is a literal and not an id. Bit 31 stands for all later operands too.
  std::uint32_t literals = 0;
  Id parent = 0;
  Id previous = 0;
  Id next = 0;
  Id first_child = 0;  // of a function or block
  Id last_child = 0;
  std::uint32_t annotations = 0;  // which of the module's lists
  LocationId location = 0;
};

}  // namespace hone::ir
