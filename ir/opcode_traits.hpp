// What each opcode may do, and the classes of opcodes that the grammar does not have.
#pragma once

#include <array>
#include <cstdint>

#include "spirv/grammar.hpp"

namespace hone::ir {

using spirv::Op;
using spirv::opcode_count;

using Traits = std::uint32_t;
namespace trait {
enum : Traits {
  known = 1 << 0,  // without it: does everything, and lets its pointer operands escape
  pure = 1 << 1,   // the result depends on the operands alone
  speculatable = 1 << 2,
  reads = 1 << 3,
  writes = 1 << 4,
  convergent = 1 << 5,  // depends on which invocations run together
  commutative = 1 << 6,
  componentwise = 1 << 7,  // each result component depends on that component of each vector operand
  terminator = 1 << 8,

  constant = 1 << 9,
  spec_constant = 1 << 10,
  indexes = 1 << 11,  // any kind of access chain, also one that is untyped or starts with an element
  untyped_chain = 1 << 12,
  starts_with_element = 1 << 13,
  never_takes_pointers = 1 << 14,
  rearranges = 1 << 15,  // only picks or regroups what its operands hold, which costs a GPU nothing
  costly = 1 << 16,      // several instructions on a GPU
  compares_integers = 1 << 17,
  compares_floats = 1 << 18,
  ignores_signedness = 1 << 19,  // operands and result may each have either
  takes_either_signedness = 1 << 20,
  integer_dot = 1 << 21,
  saturates = 1 << 22,
  sparse = 1 << 23,  // gives a residency code and a texel
  cooperative_memory = 1 << 24,
  cooperative_vector = 1 << 25,
  tensor = 1 << 26,

};
}  // namespace trait

extern const std::array<Traits, opcode_count> opcode_traits;

inline bool has_trait(Op op, Traits any) { return opcode_traits[static_cast<std::uint16_t>(op)] & any; }
inline bool is_comparison(Op op) { return has_trait(op, trait::compares_integers | trait::compares_floats); }
inline bool is_known(Op op) { return has_trait(op, trait::known); }
inline bool is_pure(Op op) { return has_trait(op, trait::pure); }
inline bool is_terminator(Op op) { return has_trait(op, trait::terminator); }
inline bool may_read(Op op) { return !is_known(op) || has_trait(op, trait::reads); }
inline bool may_write(Op op) { return !is_known(op) || has_trait(op, trait::writes); }
inline bool is_convergent(Op op) { return !is_known(op) || has_trait(op, trait::convergent); }

}  // namespace hone::ir
