// Division and remainders of pairs, without loops or branches.
#pragma once

#include <vector>

#include "passes/lower/int64/pair.hpp"

namespace hone::passes::int64 {

struct Division {
  Pair quotient;
  Pair remainder;
};

class Divider {
 public:
  explicit Divider(WordBuilder& builder) : builder_(builder) {}

  // One component of an OpUDiv, OpUMod, OpSDiv, OpSRem or OpSMod.
  Pair lower(Instruction instruction, Word lane);

 private:
  // Lets a quotient and a remainder of the same operands share one call.
  struct Call {
    Value dividend;
    Value divisor;
    Word lane = 0;
    bool is_signed = false;
    Value result;
  };

  Division divide_unsigned(Pair dividend, Pair divisor, Call call);
  ir::Function routine();

  WordBuilder& builder_;
  ir::Function routine_;
  std::array<Call, 16> recent_calls_;
  std::size_t call_count_ = 0;
};

}  // namespace hone::passes::int64
