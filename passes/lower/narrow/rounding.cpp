// Rounding floats to halves, with nothing left to the device's choice.
//
// Rounding twice can differ from rounding once only if the first rounding lands on a half or midway between two. So an
// inexact float is "rounded to odd": cut toward zero, with its last bit set. No such float is on one of those points.
#include "passes/lower/narrow/builder.hpp"

namespace hone::passes::narrow {
namespace {

constexpr Word sign_bit = 0x80000000;
constexpr Word infinity = 0x7f800000;
constexpr Word largest_half = 0x477fe000;
constexpr Word exponent_field(int exponent) { return static_cast<Word>(127 + exponent) << 23; }

Expr exactly(Op op, Expr a) { return a.builder->exact(op, a.value.type(), {a}); }
Expr exactly(Op op, Expr a, Expr b) { return a.builder->exact(op, a.value.type(), {a, b}); }
Expr splat(Expr like, Word constant) { return int64::Operand(constant).beside(like); }

Expr to_odd(NarrowBuilder& builder, Expr near, Expr is_inexact, Expr is_too_large) {
  const Expr word = builder.float_bits(near);
  return builder.as_floats(select(is_inexact, select(is_too_large, word - 1, word) | 1, word));
}

// `undone` is what `near` gives back of `operand` by the inverse operation, exactly.
Expr to_odd_by_undoing(NarrowBuilder& builder, Expr near, Expr undone, Expr operand) {
  const Expr is_inexact = compare(Op::FOrdNotEqual, undone, operand);
  const Expr size = exactly(Op::GlslFAbs, undone);
  return to_odd(builder, near, is_inexact, compare(Op::FOrdGreaterThan, size, exactly(Op::GlslFAbs, operand)));
}

// The nearest float of 12 significant bits: a half, or midway between two. The device's error of a few ULP leaves the
// true result within one such step, and a product of two such numbers is exact.
Expr to_twelve_bits(NarrowBuilder& builder, Expr estimate) {
  const Expr rounded = builder.as_floats((builder.float_bits(estimate) + 0x800) & ~Word{0xfff});
  return select(compare(Op::FOrdEqual, estimate, estimate), rounded, estimate);
}

}  // namespace

Expr flush_if_asked(NarrowBuilder& builder, Expr real) {
  if (!builder.modes.flushes_denormals) return real;
  const Expr word = builder.float_bits(real);
  const Expr is_denormal = compare(Op::ULessThan, word & infinity, exponent_field(-14));
  return builder.as_floats(select(is_denormal, word & sign_bit, word));
}

// Scales by a power of two so that a half's last place is 1, rounds to an integer, and scales back.
Expr round_to_half(NarrowBuilder& builder, Expr real, std::optional<bool> toward_zero) {
  const bool truncates = toward_zero.value_or(builder.modes.rounds_toward_zero);
  const Type type = real.value.type();
  const Expr word = builder.float_bits(real);
  const Expr exponent = builder.wrap(builder.compute(
      Op::GlslUClamp, word.value.type(),
      {(word & infinity).value, splat(word, exponent_field(-14)).value, splat(word, exponent_field(16)).value}));
  const Expr scale = builder.as_floats(splat(word, exponent_field(10) + exponent_field(0)) - exponent);
  const Expr steps = exactly(truncates ? Op::GlslTrunc : Op::GlslRoundEven, exactly(Op::FMul, real, scale));
  if (!truncates && !builder.modes.floats_round_toward_zero) {
    // Times 2^112, a float overflows just where a half does.
    const Expr large = exactly(Op::FMul, steps, builder.as_floats(exponent + ((112 - 10) << 23)));
    return flush_if_asked(builder, exactly(Op::FMul, large, builder.real(type, 0x1p-112)));
  }
  const Expr rounded = builder.float_bits(exactly(Op::FMul, steps, builder.as_floats(exponent - (10 << 23))));
  const Expr is_too_large = compare(Op::UGreaterThan, rounded & ~sign_bit, largest_half);
  const Expr overflows = both(is_too_large, compare(Op::ULessThan, word & ~sign_bit, infinity));
  const Expr limit = (word & sign_bit) | (truncates ? largest_half : infinity);
  return flush_if_asked(builder, builder.as_floats(select(overflows, limit, rounded)));
}

// Knuth's two-sum gives the error of the addition exactly.
Expr sum_for_rounding(NarrowBuilder& builder, Expr a, Expr b) {
  const Expr sum = exactly(Op::FAdd, a, b);
  const Expr from_b = exactly(Op::FSub, sum, a);
  const Expr lost_of_a = exactly(Op::FSub, a, exactly(Op::FSub, sum, from_b));
  const Expr error = exactly(Op::FAdd, lost_of_a, exactly(Op::FSub, b, from_b));
  const Expr is_inexact = compare(Op::FOrdNotEqual, error, builder.real(sum.value.type(), 0));
  const Expr error_bits = builder.float_bits(error);
  return to_odd(builder, sum, is_inexact, compare(Op::SLessThan, error_bits ^ builder.float_bits(sum), 0));
}

Expr quotient_for_rounding(NarrowBuilder& builder, Expr a, Expr b) {
  const Expr near = to_twelve_bits(builder, exactly(Op::FDiv, a, b));
  return to_odd_by_undoing(builder, near, exactly(Op::FMul, near, b), a);
}

Expr root_for_rounding(NarrowBuilder& builder, Expr a) {
  const Expr near = to_twelve_bits(builder, exactly(Op::GlslSqrt, a));
  return to_odd_by_undoing(builder, near, exactly(Op::FMul, near, near), a);
}

// Rounded to odd in the double itself, which then converts exactly.
Expr double_for_rounding(NarrowBuilder& builder, Expr wide) {
  constexpr Word dropped = (1U << 29) - 1;
  const Type type = wide.value.type();
  const Value shortened = int64::from_lanes(builder, type, [&](Word lane) {
    int64::Pair words = int64::split(builder, int64::lane_of(builder, wide.value, lane));
    words.low = (words.low | ((words.low & dropped) + dropped)) & ~dropped;
    return join(words, type.scalar());
  });
  return builder.exact(Op::FConvert, builder.floats_like(type), {builder.wrap(shortened)});
}

}  // namespace hone::passes::narrow
