// algebraic.rules as constants, and the conditions that it may name.
#pragma once

#include <bit>

#include "ir/fold/fold.hpp"
#include "passes/opt/simplify/rules.hpp"

namespace hone::passes::rules {

using ir::Op;

inline bool power_of_two(Arguments x) { return std::has_single_bit(x.first); }
inline bool unsigned_order(Arguments x) { return x.first <= x.second; }
inline bool signed_order(Arguments x) {
  return ir::sign_extend(x.first, x.width) <= ir::sign_extend(x.second, x.width);
}
inline bool float_order(Arguments x) {
  return ir::decode_float(x.first, x.width) <= ir::decode_float(x.second, x.width);
}
inline bool shift_in_range(Arguments x) { return x.first < x.width; }
inline bool shifts_add_up(Arguments x) { return x.first < x.narrowest && x.second < x.narrowest - x.first; }
inline bool is_bit_at(Arguments x) { return x.second < x.width && x.first == 1ULL << x.second; }
inline bool keeps_shifted_bits(Arguments x) {
  return x.second < x.width && (ir::low_bits(x.width) >> x.second & ~x.first) == 0;
}

#include "passes/algebraic_rules.inc"

}  // namespace hone::passes::rules
