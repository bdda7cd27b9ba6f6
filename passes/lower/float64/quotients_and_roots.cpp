// Division and square root. Each finds its result's bits as three digits, which are float estimates that are never too
// large, keeps the remainder exactly, and ends with one correction.
//
// Let u = 2^-23, which bounds the relative error of a conversion or product in any rounding mode. Vulkan allows 2.5u
// for a division and 2u for an inverse square root. Each estimate here is off by less than 5.6u. Scaled by 1 - 6u, it
// is below the truth by less than 11.6u of it.
#include "passes/lower/float64/binary64.hpp"

namespace hone::passes::float64 {
namespace {

constexpr double shortening = 1 - 6 * 0x1p-23;
constexpr Word nan_word = infinity_word | quiet_bit;

// Words go through signed conversions, which no driver rounds twice, and so are below 2^31.
Expr as_single(Expr word) { return word.builder->exact(Op::ConvertSToF, word.builder->module.float_type(32), {word}); }

Expr times(Expr a, Expr b) { return a.builder->exact(Op::FMul, a.value.type(), {a, b}); }

Expr digit(Expr remainder, Expr factor) {
  return factor.builder->exact(Op::ConvertFToS, factor.builder->uint, {times(as_single(remainder), factor)});
}

// `truncated` is one short unless remainder < step. Gives the right value at `shift`, with a sticky last bit.
Pair corrected(Pair truncated, Pair remainder, Pair step, Word shift) {
  const Expr is_short = at_least(remainder, step);
  const Pair rest = remainder ^ select(is_short, step, pair_constant(step.builder(), 0));
  const Pair result = (truncated + zero_extend(select(is_short, 1, 0))) << shift;
  return {result.low | any_bit(rest.low | rest.high), result.high};
}

}  // namespace

// If remainder / divisor is below 2, then after a digit of 18 bits it is below 2 * 2^18 * 11.6u + 1, and so below 2.
Pair divide(Pair a, Pair b, Rounding rounding) {
  constexpr Word digit_bits = 18;
  WordBuilder& builder = a.builder();
  const Type single = builder.module.float_type(32);
  const Pair a_size = magnitude(a);
  const Pair b_size = magnitude(b);
  const Scaled top = normalized(a_size);
  const Scaled bottom = normalized(b_size);

  const Pair divisor = shift_right(bottom.significand, 2);
  const Expr factor =
      builder.exact(Op::FDiv, single, {builder.real(single, shortening * (1 << digit_bits)), as_single(divisor.high)});
  Pair remainder = shift_right(top.significand, 2);
  Pair quotient = pair_constant(builder, 0);
  for (int step = 0; step < 3; ++step) {
    const Pair next = zero_extend(digit(remainder.high, factor));
    const Pair taken = next * divisor;
    remainder = (remainder << digit_bits) - taken;
    quotient = (quotient << digit_bits) + next;
  }
  const Pair significand = corrected(quotient, remainder, divisor, 63 - 3 * digit_bits);

  const Expr a_is_zero = is_zero(a_size);
  const Expr b_is_zero = is_zero(b_size);
  const Expr a_is_finite = is_finite(a_size);
  const Expr b_is_special = !is_finite(b_size);
  const Expr vanishes = either(a_is_zero, b_is_special);
  const Expr exponent = select(vanishes, vanishing_exponent, top.exponent - bottom.exponent + bias);
  const Pair size = rounded({significand, exponent}, rounding);

  const Expr is_unbounded = either(b_is_zero, !a_is_finite);
  const Pair operand = select(less(a_size, b_size), b_size, a_size);
  const Expr has_nan = is_nan(operand);
  const Expr is_invalid = either(both(is_unbounded, vanishes), has_nan);
  const Pair bounded = select(is_unbounded, Pair{builder.word(0), builder.word(infinity_word)}, size);
  const Pair result = select(is_invalid, Pair{operand.low, operand.high | nan_word}, bounded);
  return with_sign(result, (a.high ^ b.high) & sign_bit);
}

// The radicand x is from 1 to 4. A root y that is too small falls short by about (x - y^2) / (2 sqrt(x)), and by no
// less. In units of its last bit, y is short by less than 2.5 with 19 bits of fraction, 2.2 with 36, and 1.4 with 53.
Pair square_root(Pair a, Rounding rounding) {
  constexpr Word digit_bits = 17;
  WordBuilder& builder = a.builder();
  const Type single = builder.module.float_type(32);
  const Pair size = magnitude(a);
  const Scaled number = normalized(size);
  const Pair fraction = shift_right(number.significand, spare_bits);
  const Expr is_odd_power = equal(number.exponent & 1, 0);
  const Pair radicand = select(is_odd_power, fraction << 1, fraction);  // x * 2^52

  const Expr leading = shift_right(radicand, 24).low;
  const Expr inverse = builder.exact(Op::GlslInverseSqrt, single, {as_single(leading)});
  const Expr factor = times(inverse, builder.real(single, shortening * 8));  // 2^-11 / sqrt(x)
  const auto extended = [&](Pair root, Expr remainder) {
    const Pair next = zero_extend(digit(remainder, factor));
    return (root << digit_bits) + next;
  };
  // Remainders are small, so the bits of the squares that overflow do not matter.
  Pair root = zero_extend(digit(leading, times(factor, builder.real(single, 4))));
  root = extended(root, shift_right(radicand - (root * root << 14), 6).low);
  Pair square = root * root;
  root = extended(root, shift_right((radicand << 20) - square, 9).low);
  square = root * root;
  const Pair remainder = (radicand << 54) - square;
  const Pair doubled = root << 1;
  const Pair significand = corrected(root, remainder, {doubled.low | 1, doubled.high}, spare_bits - 2);

  const Expr exponent_less_one = (number.exponent + (bias - 2)) >> 1;
  const Pair result = pack_rounded(exponent_less_one, significand, spare_bits - 1, rounding);
  const Expr is_nonzero = !is_zero(size);
  const Expr is_below_zero = both(is_nonzero, is_negative(a.high));
  const Pair special{a.low, a.high | select(either(is_below_zero, is_nan(size)), nan_word, 0)};
  return select(both(is_nonzero, below(a.high, infinity_word)), result, special);
}

}  // namespace hone::passes::float64
