// A specialization constant operation can do little: it cannot carry, and cannot compute with floats. So a lowering
// names the constants that cannot stay, and they and all that is derived from them are computed where they are used.
#pragma once

#include "passes/lower/retype/common.hpp"

namespace hone::passes::retype {

struct SpecConstantMove {
  std::string_view feature;  // as for refuse()
  std::string_view manner;   // how such a constant is computed, for a refusal: "in 64 bits"
  std::function<bool(Value constant)> cannot_stay;
  // Both or neither, for a moved constant that is no operation or composite: the first declares the constants that
  // hold its parts, and the second builds its value from them.
  std::function<Values(Value constant)> split = {};
  std::function<Value(Value constant, const Values& parts)> join = {};
};

// Refuses a moved constant that sizes a type or a workgroup, or is an operand that SPIR-V wants constant.
void move_spec_constants_to_code(ir::Builder& builder, const SpecConstantMove& move);

}  // namespace hone::passes::retype
