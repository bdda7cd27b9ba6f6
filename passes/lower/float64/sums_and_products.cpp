// Addition, multiplication, and the two fused.
#include "passes/lower/float64/binary64.hpp"

namespace hone::passes::float64 {
namespace {

// Two magnitudes in order. If either is a NaN, the larger is.
struct Ordered {
  Ordered(Pair a, Pair b) {
    const Pair first = magnitude(a);
    const Pair second = magnitude(b);
    is_swapped = less(first, second);
    large = select(is_swapped, second, first);
    small = select(is_swapped, first, second);
  }

  Expr is_swapped;
  Pair large;
  Pair small;
};

// An infinity or a NaN as a result.
Pair passed_on(Pair size, Expr is_invalid) {
  return {size.low, size.high | select(either(is_invalid, is_nan(size)), quiet_bit, 0)};
}

// A 128-bit integer.
struct Quad {
  Pair low;
  Pair high;

  [[nodiscard]] std::array<Expr, 4> words() const { return {low.low, low.high, high.low, high.high}; }
  static Quad of(const std::array<Expr, 4>& words) { return {{words[0], words[1]}, {words[2], words[3]}}; }
  // The high half, whose last bit is set if the low half is not zero.
  [[nodiscard]] Pair sticky_high() const { return {high.low | any_bit(low.low | low.high), high.high}; }
};

Quad select(Expr condition, Quad a, Quad b) {
  return {int64::select(condition, a.low, b.low), int64::select(condition, a.high, b.high)};
}
using int64::select;

Quad full_product(Pair a, Pair b) {
  // A product of two words plus one or two more words never overflows 64 bits.
  const auto product = [](Expr x, Expr y) { return zero_extend(x) * zero_extend(y); };
  const Pair lowest = product(a.low, b.low);
  const Pair first = product(a.low, b.high) + zero_extend(lowest.high);
  const Pair second = product(a.high, b.low) + zero_extend(first.low);
  const Pair highest = product(a.high, b.high) + zero_extend(first.high);
  return {{lowest.low, second.low}, highest + zero_extend(second.high)};
}

// a + b, or a - b where `mask` is all ones and not zero.
Quad add_or_subtract(Quad a, Quad b, Expr mask) {
  std::array<Expr, 4> words = a.words();
  Expr carry = mask & 1;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Pair sum = zero_extend(words[i]) + zero_extend(b.words()[i] ^ mask) + zero_extend(carry);
    words[i] = sum.low;
    carry = sum.high;
  }
  return Quad::of(words);
}

// The amount is at most 127.
Quad shift_right_sticky(Quad a, Expr amount) {
  std::array<Expr, 4> words = a.words();
  Expr lost = amount.builder->word(0);
  for (const Word count : {2, 1}) {
    const Expr moves = unequal(amount & 32 * count, 0);
    lost = lost | select(moves, count == 2 ? words[0] | words[1] : words[0], 0);
    for (Word i = 0; i < 4; ++i) words[i] = select(moves, i + count < 4 ? Operand(words[i + count]) : 0, words[i]);
  }
  const Expr within = amount & 31;
  const Expr back = within ^ 31;
  lost = lost | words[0] << 1 << back;
  for (Word i = 0; i < 4; ++i) {
    words[i] = words[i] >> within;
    if (i < 3) words[i] = words[i] | words[i + 1] << 1 << back;
  }
  words[0] = words[0] | any_bit(lost);
  return Quad::of(words);
}

// The leading 64 bits, the last of them sticky, of a * 2^(exponent - bias - 127). Zero stays zero.
Scaled leading_bits(Quad a, Expr exponent) {
  std::array<Expr, 4> words = a.words();
  for (const Word count : {2, 1}) {
    const Expr moves = equal(count == 2 ? words[3] | words[2] : words[3], 0);
    exponent = exponent - select(moves, 32 * count, 0);
    for (Word i = 4; i-- > 0;) words[i] = select(moves, i >= count ? Operand(words[i - count]) : 0, words[i]);
  }
  const Expr back = apply(Op::GlslFindUMsb, words[3] | 1);
  const Expr within = back ^ 31;
  for (Word i = 3; i > 0; --i) {
    words[i] = words[i] << within;
    if (i > 1) words[i] = words[i] | words[i - 1] >> 1 >> back;
  }
  return {Quad::of(words).sticky_high(), exponent - within};
}

}  // namespace

Pair add(Pair a, Pair b, Rounding rounding) {
  const Ordered sizes(a, b);
  // With the leading bit at bit 62, or a denormal's first bit below it.
  const auto unpack = [](Pair size) {
    const Expr exponent = larger(exponent_field(size), 1);
    const Expr high = size.high - ((exponent - 1) << exponent_position);
    return Scaled{Pair{size.low, high} << (spare_bits - 1), exponent};
  };
  const Scaled large = unpack(sizes.large);
  const Scaled small = unpack(sizes.small);
  const Pair aligned = shift_right_sticky(small.significand, smaller(large.exponent - small.exponent, 63));
  // Adding a negated pair costs the same, but LLVM 23 under lavapipe loses a carry in that.
  const Expr has_two_signs = is_negative(a.high ^ b.high);
  const Pair difference = large.significand - aligned;
  const Pair sum = select(has_two_signs, difference, large.significand + aligned);

  // A sum that is denormal is exact, and stops short of the top.
  const Expr shift = smaller(leading_zeros(sum), large.exponent);
  const Expr cancels = is_zero(sum);
  const Expr exponent = select(cancels, 0, large.exponent - shift);
  const Pair size = pack_rounded(exponent, sum << shift, spare_bits, rounding);

  const Pair special = passed_on(sizes.large, both(has_two_signs, !is_finite(sizes.small)));
  const Expr larger_sign = select(sizes.is_swapped, b.high, a.high);
  const Expr is_plus_zero = both(cancels, has_two_signs);
  const Expr sign = select(is_plus_zero, 0, larger_sign & sign_bit);
  return with_sign(select(is_finite(sizes.large), size, special), sign);
}

Pair multiply(Pair a, Pair b, Rounding rounding) {
  // If the larger is not normal, the product is far too small for it to matter that it is taken to be.
  const Ordered sizes(a, b);
  const Scaled small = normalized(sizes.small);
  const Pair product = full_product(normal_significand(sizes.large), small.significand).sticky_high();
  const Expr has_zero = is_zero(sizes.small);
  const Expr exponent = select(has_zero, vanishing_exponent, exponent_field(sizes.large) + small.exponent - (bias - 1));
  const Pair size = rounded({product, exponent}, rounding);
  const Pair special = passed_on(sizes.large, has_zero);
  const Expr sign = (a.high ^ b.high) & sign_bit;
  return with_sign(select(is_finite(sizes.large), size, special), sign);
}

// Both terms are held in 128 bits, with two clear at the top for a carry and a sign. At least 20 are clear at the
// bottom, so a term loses bits only when it is too small to cancel the other's leading ones.
Pair multiply_add(Pair a, Pair b, Pair c, Rounding rounding) {
  WordBuilder& builder = a.builder();
  const Pair zero = pair_constant(builder, 0);
  const Ordered factors(a, b);
  const Pair c_size = magnitude(c);
  const Expr has_zero = is_zero(factors.small);
  const Expr adds_zero = is_zero(c_size);

  const Scaled small = normalized(factors.small);
  const Pair large = select(has_zero, zero, shift_right(normal_significand(factors.large), 2));
  const Quad product = full_product(large, small.significand);
  const Expr product_exponent =
      select(has_zero, vanishing_exponent, exponent_field(factors.large) + small.exponent - (bias - 1));
  const Scaled term = normalized(c_size);
  const Quad addend{zero, select(adds_zero, zero, shift_right(term.significand, 2))};
  const Expr addend_exponent = select(adds_zero, vanishing_exponent, term.exponent);

  const Expr gap = product_exponent - addend_exponent;
  const Expr addend_leads = is_negative(gap);
  const Quad leader = select(addend_leads, addend, product);
  const Quad follower = select(addend_leads, product, addend);
  const Expr product_sign = a.high ^ b.high;
  const Expr subtracts = sign_mask(product_sign ^ c.high);
  const Quad aligned = shift_right_sticky(follower, smaller(apply(Op::GlslSAbs, gap), 127));
  const Quad sum = add_or_subtract(leader, aligned, subtracts);
  const Expr is_reversed = sign_mask(sum.high.high);
  const Quad distance = add_or_subtract({zero, zero}, sum, is_reversed);

  Scaled number = leading_bits(distance, select(addend_leads, addend_exponent, product_exponent) + 2);
  const Expr cancels = equal(number.significand.high, 0);
  number.exponent = select(cancels, vanishing_exponent, number.exponent);
  const Expr leader_sign = select(addend_leads, c.high, product_sign);
  const Expr sign_of_zero = product_sign & c.high;
  const Expr sign = select(cancels, sign_of_zero, leader_sign ^ is_reversed);
  const Pair size = rounded(number, rounding);

  const Expr product_is_finite = is_finite(factors.large);
  const Expr addend_is_finite = is_finite(c_size);
  const Expr addend_decides = less(factors.large, c_size);
  const Expr has_two_signs = unequal(subtracts, 0);
  const Expr clashes = both(has_two_signs, !addend_is_finite);
  const Expr spoils_infinity = either(has_zero, clashes);
  const Expr is_invalid = both(spoils_infinity, !product_is_finite);
  const Pair special = passed_on(select(addend_decides, c_size, factors.large), is_invalid);
  const Expr is_number = both(product_is_finite, addend_is_finite);
  const Expr special_sign = select(addend_decides, c.high, product_sign);
  const Expr chosen_sign = select(is_number, sign, special_sign) & sign_bit;
  return with_sign(select(is_number, size, special), chosen_sign);
}

}  // namespace hone::passes::float64
