// IEEE 754 binary64 arithmetic on pairs of words. None of it branches or loops. A NaN result is quiet, and an operand's
// where one is a NaN.
#pragma once

#include "passes/lower/int64/pair.hpp"

namespace hone::passes::float64 {

using namespace int64;

// To odd sets the last bit of an inexact result, which can then be rounded again to fewer bits without harm.
enum class Rounding : std::uint8_t { nearest_even, toward_zero, to_odd };

// The format, as the high word shows it.
inline constexpr Word sign_bit = 0x80000000;
inline constexpr Word infinity_word = 0x7ff00000;
inline constexpr Word quiet_bit = 0x00080000;
inline constexpr Word exponent_position = 20;
inline constexpr Word bias = 1023;
// The bits of a pair that a significand leaves over.
inline constexpr Word spare_bits = 11;

inline Expr operator!(Expr condition) { return apply(Op::LogicalNot, condition); }
inline Expr below(Expr a, Operand b) { return compare(Op::ULessThan, a, b); }
inline Expr above(Expr a, Operand b) { return compare(Op::UGreaterThan, a, b); }
inline Expr is_negative(Expr word) { return compare(Op::SLessThan, word, 0); }
inline Expr smaller(Expr a, Operand b) { return apply(Op::GlslUMin, a, b); }
inline Expr larger(Expr a, Operand b) { return apply(Op::GlslUMax, a, b); }
inline Expr any_bit(Expr word) { return smaller(word, 1); }

inline Expr sign_of(Pair a) { return a.high & sign_bit; }
inline Pair magnitude(Pair a) { return {a.low, a.high & ~sign_bit}; }
inline Pair negated(Pair a) { return {a.low, a.high ^ sign_bit}; }
inline Pair with_sign(Pair size, Expr sign) { return {size.low, size.high | sign}; }

// These take magnitudes.
inline Expr exponent_field(Pair size) { return size.high >> exponent_position; }
inline Expr is_zero(Pair size) { return equal(size.low | size.high, 0); }
inline Expr is_finite(Pair size) { return below(size.high, infinity_word); }
inline Expr is_infinite(Pair size) {
  return equal(size, pair_constant(size.builder(), std::uint64_t{infinity_word} << 32));
}
inline Expr is_nan(Pair size) { return above(size.high | any_bit(size.low), infinity_word); }

// The number significand * 2^(exponent - bias - 63). The exponent is signed.
struct Scaled {
  Pair significand;
  Expr exponent;
};

// 64 for zero.
Expr leading_zeros(Pair a);
// The last bit of the result is set if any bit was lost. The amount is at most 63.
Pair shift_right_sticky(Pair a, Expr amount);
// The significand's top bit is set, even for zero, which has an exponent of -52.
Scaled normalized(Pair size);
// The same for a number that is known to be normal.
Pair normal_significand(Pair a);
// Drops the significand's `extra` last bits. Its leading bit is then added to the exponent field, as is any carry.
Pair pack_rounded(Expr exponent_less_one, Pair significand, Word extra, Rounding rounding);
// The magnitude nearest to a number whose significand has one of its two top bits set.
Pair rounded(Scaled number, Rounding rounding);
// An exponent at which any significand rounds to zero.
inline constexpr Word vanishing_exponent = -4096U;

Pair add(Pair a, Pair b, Rounding rounding);
Pair multiply(Pair a, Pair b, Rounding rounding);
Pair multiply_add(Pair a, Pair b, Pair c, Rounding rounding);
Pair divide(Pair a, Pair b, Rounding rounding);
Pair square_root(Pair a, Rounding rounding);

// False if either is a NaN.
Expr is_equal(Pair a, Pair b);
Expr is_less(Pair a, Pair b, bool or_equal);
// A NaN loses to any number, and -0 is less than +0.
Pair extreme(Pair a, Pair b, bool is_maximum);

enum class Direction : std::uint8_t { nearest_even, toward_zero, down, up };
Pair round_to_whole(Pair a, Direction direction);
Pair scale(Pair a, Expr power, Rounding rounding);
struct FractionAndPower {
  Pair fraction;
  Expr power;
};
FractionAndPower take_power(Pair a);

// A single is given by its bits.
Pair from_single(Expr bits);
Expr to_single(Pair a, Rounding rounding);
Pair from_word(Expr word, bool is_signed);
Pair from_integer(Pair integer, bool is_signed, Rounding rounding);
// For either signedness. What is out of range gives some value.
Expr to_word(Pair a);
Pair to_integer(Pair a);

}  // namespace hone::passes::float64
