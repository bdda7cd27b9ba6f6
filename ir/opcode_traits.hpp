// What each opcode may do, which the grammar does not say.
#pragma once

#include <array>
#include <cstdint>

#include "spirv/grammar.hpp"

namespace hone::ir {

using spirv::Op;
using spirv::opcode_count;

namespace trait {
enum : std::uint16_t {
  known = 1 << 0,  // without it: does everything, and lets its pointer operands escape
  pure = 1 << 1,   // the result depends on the operands alone
  speculatable = 1 << 2,
  reads = 1 << 3,
  writes = 1 << 4,
  convergent = 1 << 5,  // depends on which invocations run together
  commutative = 1 << 6,
  componentwise = 1 << 7,  // each result component depends on that component of each vector operand
  terminator = 1 << 8,
};
}  // namespace trait

extern const std::array<std::uint16_t, opcode_count> opcode_traits;

inline bool has_trait(Op op, std::uint16_t traits) { return opcode_traits[static_cast<std::uint16_t>(op)] & traits; }
inline bool is_known(Op op) { return has_trait(op, trait::known); }
inline bool is_pure(Op op) { return has_trait(op, trait::pure); }
inline bool is_terminator(Op op) { return has_trait(op, trait::terminator); }
inline bool may_read(Op op) { return !is_known(op) || has_trait(op, trait::reads); }
inline bool may_write(Op op) { return !is_known(op) || has_trait(op, trait::writes); }
inline bool is_convergent(Op op) { return !is_known(op) || has_trait(op, trait::convergent); }

}  // namespace hone::ir
