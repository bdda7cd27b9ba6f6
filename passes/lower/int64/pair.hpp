// 64-bit arithmetic on two 32-bit words.
#pragma once

#include "passes/lower/int64/word.hpp"

namespace hone::passes::int64 {

// A 64-bit integer, or a vector of them.
inline bool is_wide(Type type) { return type && type.scalar().is_int() && type.width() == 64; }

struct Pair {
  Expr low;
  Expr high;

  [[nodiscard]] WordBuilder& builder() const { return *low.builder; }
  [[nodiscard]] std::optional<std::uint64_t> bits() const;
};

Pair pair_constant(WordBuilder& builder, std::uint64_t bits);
Pair zero_extend(Expr word);
Pair sign_extend(Expr word);
// Whether it is known to be the sign extension of its low word.
bool fits_signed_word(Pair a);

// The words of any 64-bit scalar or physical pointer, or of a narrower integer once extended.
Pair split(WordBuilder& builder, Value scalar, bool is_signed = false);
// The inverse, which truncates for a narrower integer type.
Value join(Pair pair, Type type);
// One component of a vector. A scalar stands for each.
Value lane_of(ir::Builder& builder, Value value, Word lane);

// A scalar or vector from make(lane) -> Value for each component.
template <class Make>
Value from_lanes(ir::Builder& builder, Type type, Make make) {
  Values lanes;
  for (Word lane = 0; lane < type.components(); ++lane) lanes.push_back(make(lane));
  return type.is_vector() ? builder.construct(type, lanes) : lanes[0];
}

Pair operator+(Pair a, Pair b);
Pair operator-(Pair a, Pair b);
Pair operator-(Pair a);
Pair operator*(Pair a, Pair b);
// Bits 64 to 127 of the product.
Pair multiply_high(Pair a, Pair b, bool is_signed = false);
// `mask` is all ones or zero.
Pair negate_if(Pair a, Expr mask);

inline Pair operator&(Pair a, Pair b) { return {a.low & b.low, a.high & b.high}; }
inline Pair operator|(Pair a, Pair b) { return {a.low | b.low, a.high | b.high}; }
inline Pair operator^(Pair a, Pair b) { return {a.low ^ b.low, a.high ^ b.high}; }
inline Pair operator~(Pair a) { return {~a.low, ~a.high}; }
inline Pair repeated(Expr word) { return {word, word}; }

// The amount is taken modulo 64, as hardware does.
Pair operator<<(Pair a, Operand amount);
Pair shift_right(Pair a, Operand amount, bool is_signed = false);

Expr equal(Pair a, Pair b);
Expr unequal(Pair a, Pair b);
Expr less(Pair a, Pair b, bool is_signed = false);
Expr at_least(Pair a, Pair b, bool is_signed = false);
inline Pair select(Expr condition, Pair a, Pair b) {
  return {select(condition, a.low, b.low), select(condition, a.high, b.high)};
}

// As a word. An exponent that does not fit one is far outside every float's range, and so is the one that replaces it.
Expr saturated_exponent(Pair a);

// Rounded once, in the device's rounding mode.
Value to_float(Pair a, bool is_signed, Type type);
Pair from_float(Expr real, bool is_signed);

}  // namespace hone::passes::int64
