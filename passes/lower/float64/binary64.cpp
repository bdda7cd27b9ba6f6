// Taking a double apart and rounding it, and the operations that only compare, mask or scale.
#include "passes/lower/float64/binary64.hpp"

namespace hone::passes::float64 {
namespace {

constexpr Word largest_finite_field = 2046;
constexpr std::uint64_t fraction_mask = (1ULL << 52) - 1;

Expr signed_larger(Expr a, Operand b) { return apply(Op::GlslSMax, a, b); }
Expr signed_smaller(Expr a, Operand b) { return apply(Op::GlslSMin, a, b); }

// In the order of bits as signs and magnitudes, which has -0 before +0.
Expr precedes(Pair a, Pair b) {
  const Pair reverse = repeated(sign_mask(a.high | b.high));
  const Pair first = a ^ reverse;
  return less(first, b ^ reverse);
}

Expr are_both_zero(Pair a, Pair b) { return is_zero(magnitude(a | b)); }

}  // namespace

Expr leading_zeros(Pair a) {
  const Expr in_low = apply(Op::GlslFindUMsb, a.low);
  return a.builder().word(63) - signed_larger(in_low, apply(Op::GlslFindUMsb, a.high) | 32);
}

Pair shift_right_sticky(Pair a, Expr amount) {
  const Expr whole_word = above(amount, 31);
  const Expr lost_word = select(whole_word, a.low, 0);
  const Pair words = select(whole_word, zero_extend(a.high), a);
  const Expr within = amount & 31;
  const Expr back = within ^ 31;
  const Expr sticky = any_bit(words.low << 1 << back | lost_word);
  const Expr crossing = words.high << 1 << back;
  return {words.low >> within | crossing | sticky, words.high >> within};
}

Pair normal_significand(Pair a) { return with_sign(a << spare_bits, a.builder().word(sign_bit)); }

Scaled normalized(Pair size) {
  // A normal number's exponent field is shifted out.
  const Expr shift = larger(leading_zeros(size), spare_bits);
  const Pair significand = with_sign(size << shift, size.builder().word(sign_bit));
  return {significand, larger(exponent_field(size), 1) + spare_bits - shift};
}

Pair pack_rounded(Expr exponent_less_one, Pair significand, Word extra, Rounding rounding) {
  WordBuilder& builder = significand.builder();
  const Pair kept = shift_right(significand, extra);
  const Word half = 1U << (extra - 1);
  const bool is_nearest = rounding == Rounding::nearest_even;
  Expr increment = builder.word(0);
  if (is_nearest) {
    const Expr dropped = significand.low & (2 * half - 1);
    const Expr is_odd = kept.low & 1;
    increment = (dropped + (half - 1) + is_odd) >> extra;
  }
  const Pair size = kept + Pair{increment, exponent_less_one << exponent_position};
  const std::uint64_t limit = (std::uint64_t{infinity_word} << 32) - !is_nearest;
  return select(is_finite(size), size, pair_constant(builder, limit));
}

Pair rounded(Scaled number, Rounding rounding) {
  // One shift brings the leading bit to bit 62, or a denormal to its place.
  const Expr shortfall = number.significand.builder().word(2) - number.exponent;
  const Expr shift = signed_larger(number.significand.high >> 31, shortfall);
  const Pair significand = shift_right_sticky(number.significand, smaller(shift, 63));
  return pack_rounded(smaller(shift - shortfall, largest_finite_field), significand, spare_bits - 1, rounding);
}

Expr is_equal(Pair a, Pair b) {
  const Expr is_same = equal(a, b);
  const Expr is_same_number = both(is_same, !is_nan(magnitude(a)));
  return either(is_same_number, are_both_zero(a, b));
}

Expr is_less(Pair a, Pair b, bool or_equal) {
  const auto nan_key = [](Pair value) {
    const Expr high = magnitude(value).high;
    return high | any_bit(value.low);
  };
  const Expr first_key = nan_key(a);
  const Expr are_numbers = below(larger(first_key, nan_key(b)), infinity_word + 1);
  const Expr are_zero = are_both_zero(a, b);
  const Expr holds = or_equal ? !precedes(b, a) : precedes(a, b);
  return both(are_numbers, select(are_zero, a.builder().wrap(a.builder().module.bool_constant(or_equal)), holds));
}

Pair extreme(Pair a, Pair b, bool is_maximum) {
  const Expr is_beyond = is_maximum ? precedes(a, b) : precedes(b, a);
  const Expr wins = either(is_beyond, is_nan(magnitude(a)));
  return select(both(wins, !is_nan(magnitude(b))), b, a);
}

// Adds to the bits what makes the fraction carry when it should, and then masks the fraction off.
Pair round_to_whole(Pair a, Direction direction) {
  WordBuilder& builder = a.builder();
  const Pair zero = pair_constant(builder, 0);
  const Pair size = magnitude(a);
  const Expr power = exponent_field(size) - bias;
  const Pair fraction = shift_right(pair_constant(builder, fraction_mask), smaller(power, 63));

  Pair addend = zero;
  Expr becomes_one = builder.wrap(builder.module.bool_constant(false));  // for a size below 1
  if (direction == Direction::nearest_even) {
    const Pair unit = size & (fraction + pair_constant(builder, 1));
    const Expr is_odd = any_bit(unit.low | unit.high);
    addend = (shift_right(fraction, 1) + zero_extend(is_odd)) & fraction;
    becomes_one = above(size.high | any_bit(size.low), (bias - 1) << exponent_position);
  } else if (direction != Direction::toward_zero) {
    const Expr grows = compare(direction == Direction::down ? Op::SLessThan : Op::SGreaterThanEqual, a.high, 0);
    addend = select(grows, fraction, zero);
    becomes_one = both(grows, !is_zero(size));
  }
  const Pair sum = size + addend;
  const Pair whole = sum & ~fraction;
  const Pair small{zero.low, select(becomes_one, bias << exponent_position, 0)};
  const Pair result = select(is_negative(power), small, whole);
  return with_sign(result, sign_of(a));
}

Pair scale(Pair a, Expr power, Rounding rounding) {
  const Pair size = magnitude(a);
  const Scaled number = normalized(size);
  const Expr bounded = signed_smaller(signed_larger(power, vanishing_exponent), -vanishing_exponent);
  const Pair result = rounded({number.significand, number.exponent + bounded}, rounding);
  const Expr is_number = is_finite(size);
  const Pair chosen = select(both(is_number, !is_zero(size)), result, size);
  return with_sign(chosen, sign_of(a));
}

FractionAndPower take_power(Pair a) {
  const Pair size = magnitude(a);
  const Scaled number = normalized(size);
  const Pair kept = shift_right(number.significand, spare_bits);
  const Pair fraction{kept.low, kept.high + ((bias - 2) << exponent_position)};
  const Expr is_number = is_finite(size);
  const Expr has_power = both(is_number, !is_zero(size));
  const Pair chosen = select(has_power, fraction, size);
  return {with_sign(chosen, sign_of(a)), select(has_power, number.exponent - (bias - 1), 0)};
}

}  // namespace hone::passes::float64
