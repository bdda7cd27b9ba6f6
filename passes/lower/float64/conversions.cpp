// Between doubles and singles or integers.
#include "passes/lower/float64/binary64.hpp"

namespace hone::passes::float64 {
namespace {

constexpr Word single_bias = 127;
constexpr Word single_infinity = 0x7f800000;
constexpr Word single_quiet_bit = 0x00400000;
constexpr Word single_exponent_position = 23;

// The double with these leading bits, whose top one is set.
Pair from_leading_bits(Expr bits, Expr exponent) {
  const Expr field = (exponent - 1) << exponent_position;
  return {bits << (32 - spare_bits), (bits >> spare_bits) + field};
}

Expr leading_word(Pair a) { return normal_significand(a).high; }

}  // namespace

Pair from_single(Expr bits) {
  constexpr Word field_bits = 31 - single_exponent_position;
  const Expr size = bits & ~sign_bit;
  // A normal number's exponent field is shifted out.
  const Expr shift = larger(apply(Op::GlslFindUMsb, size | 1) ^ 31, field_bits);
  const Expr exponent = larger(size >> single_exponent_position, 1) + (bias - single_bias + field_bits) - shift;
  const Pair number = from_leading_bits(size << shift | sign_bit, exponent);
  const Expr special = select(above(size, single_infinity), infinity_word | quiet_bit, infinity_word);
  const Expr is_number = below(size, single_infinity);
  const Expr high = select(is_number, number.high, number.high | special);
  const Expr sign = bits & sign_bit;
  return {number.low, select(equal(size, 0), 0, high) | sign};
}

Expr to_single(Pair a, Rounding rounding) {
  constexpr Word extra = 7;
  constexpr Word half = 1U << (extra - 1);
  const Pair size = magnitude(a);
  const Expr field = exponent_field(size);
  // The leading bit is bit 30. A denormal double is far too small for it to matter that it has none.
  const Expr fraction = size.high & 0xfffff;
  const Pair aligned = Pair{size.low, fraction | any_bit(field) << exponent_position} << (spare_bits - 1);
  const Expr shortfall = a.builder().word(bias - single_bias + 1) - field;
  const Expr shift = apply(Op::GlslSMax, shortfall, 0);
  const Expr within = smaller(shift, 31);
  const Expr shifted = aligned.high >> within;
  const Expr significand = shifted | any_bit((shifted << within ^ aligned.high) | aligned.low);

  Expr kept = significand >> extra;
  if (rounding == Rounding::nearest_even) {
    const Expr is_odd = kept & 1;
    kept = (significand + (half - 1) + is_odd) >> extra;
  }
  if (rounding == Rounding::to_odd) kept = kept | any_bit(significand & (2 * half - 1));
  const Expr exponent_less_one = smaller(shift - shortfall, 254);
  const Expr number = smaller(kept + (exponent_less_one << single_exponent_position),
                              single_infinity - (rounding != Rounding::nearest_even));
  const Expr payload = aligned.high >> extra | (single_infinity | single_quiet_bit);
  const Expr special = select(is_nan(size), payload, single_infinity);
  const Expr result = select(is_finite(size), number, special);
  return result | sign_of(a);
}

Pair from_word(Expr word, bool is_signed) {
  const Expr size = is_signed ? apply(Op::GlslSAbs, word) : word;
  const Expr top = apply(Op::GlslFindUMsb, size | 1);
  const Expr bits = size << (top ^ 31);
  const Pair number = from_leading_bits(bits, top + bias);
  const Expr high = select(equal(word, 0), 0, number.high);
  return {number.low, is_signed ? high | (word & sign_bit) : high};
}

Pair from_integer(Pair integer, bool is_signed, Rounding rounding) {
  WordBuilder& builder = integer.builder();
  const Expr sign = is_signed ? sign_mask(integer.high) : builder.word(0);
  const Pair size = negate_if(integer, sign);
  const Expr shift = leading_zeros(size);
  const Expr vanishes = is_zero(size);
  const Expr exponent_less_one = select(vanishes, 0, builder.word(bias + 62) - shift);
  const Pair result = pack_rounded(exponent_less_one, size << shift, spare_bits, rounding);
  return with_sign(result, sign & sign_bit);
}

Expr to_word(Pair a) {
  const Expr shift = a.builder().word(bias + 31) - exponent_field(magnitude(a));
  const Expr whole = leading_word(a) >> (shift & 31);
  const Expr size = select(below(shift, 32), whole, 0);
  const Expr sign = sign_mask(a.high);
  return (size ^ sign) - sign;
}

Pair to_integer(Pair a) {
  const Expr shift = a.builder().word(bias + 63) - exponent_field(magnitude(a));
  const Pair whole = shift_right(normal_significand(a), shift);
  const Pair size = select(below(shift, 64), whole, pair_constant(a.builder(), 0));
  return negate_if(size, sign_mask(a.high));
}

}  // namespace hone::passes::float64
