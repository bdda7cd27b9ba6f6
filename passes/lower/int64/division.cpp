#include "passes/lower/int64/division.hpp"

#include <bit>

#include "ir/fold/wide.hpp"

namespace hone::passes::int64 {
namespace {

// Long division whose digits are float estimates that are never too large, so the remainder never goes negative.
//
// Let u = 2^-23, which bounds the relative error of a conversion, sum or product in any rounding mode. An estimate
// of remainder / divisor is off by 2u for each of the two operands, 2.5u for the division that Vulkan allows, and u
// for the product: 7.5u. Scaled by 1 - 8u, it is below the true ratio by less than 16u = 2^-19 of it. Truncating a
// digit loses less than its weight. So remainder / divisor, at first below 2^64, is after each digit below
//   2^45 + 2^33   (weight 2^32, from the high word alone),
//   2^26 + 2^17   (weight 2^16),
//   2^7 + 2       (weight 1),
//   1 + 2^-11     (weight 1).
// Each digit therefore fits a word, and one correction is enough.
Division divide_by_estimates(Pair dividend, Pair divisor) {
  WordBuilder& builder = dividend.builder();
  const Type single = builder.module.float_type(32);
  const auto real = [&](double constant) { return builder.real(single, constant); };
  const auto compute = [&](Op op, Expr a, Expr b) { return builder.exact(op, single, {a, b}); };
  const auto from_word = [&](Expr word) { return builder.exact(Op::ConvertUToF, single, {word}); };
  const auto from_pair = [&](Pair pair) {
    const Expr high = compute(Op::FMul, from_word(pair.high), real(0x1p32));
    return compute(Op::FAdd, high, from_word(pair.low));
  };
  const auto digit = [&](Expr estimate, Expr factor) {
    return builder.exact(Op::ConvertFToU, builder.uint, {compute(Op::FMul, estimate, factor)});
  };

  // The minimum and maximum matter only to a zero divisor: its digits are zero, where infinity would be undefined.
  const Expr size = from_pair(divisor);
  const Expr scale = compute(Op::GlslFMin, size, real(1 - 0x1p-20));
  const Expr reciprocal = compute(Op::FDiv, scale, compute(Op::GlslFMax, size, real(1)));

  // This digit is zero unless the divisor fits a word.
  const Expr top = digit(from_word(dividend.high), reciprocal);
  Pair remainder{dividend.low, dividend.high - top * divisor.low};

  const Expr middle_factor = compute(Op::FMul, reciprocal, real(0x1p-16));
  const Pair middle = zero_extend(digit(from_pair(remainder), middle_factor)) << 16;
  remainder = remainder - middle * divisor;

  Expr units = builder.word(0);
  for (int step = 0; step < 2; ++step) {
    const Expr next = digit(from_pair(remainder), reciprocal);
    remainder = remainder - zero_extend(next) * divisor;
    units = units + next;
  }
  const Expr is_short = at_least(remainder, divisor);
  units = units + select(is_short, 1, 0);
  return {middle + Pair{units, top}, select(is_short, remainder - divisor, remainder)};
}

// Multiplies by a rounded-up reciprocal (Granlund and Montgomery). With `is_magnitude`, the dividend is at most 2^63.
Pair quotient_by_constant(Pair dividend, std::uint64_t divisor, bool is_magnitude) {
  WordBuilder& builder = dividend.builder();
  const auto shift = static_cast<Word>(std::bit_width(divisor) - 1);
  if (std::has_single_bit(divisor)) return shift_right(dividend, shift);
  const std::uint64_t power = std::uint64_t{1} << shift;
  const std::uint64_t factor = ir::shifted_quotient(power, divisor) + 1;
  const std::uint64_t excess = factor * divisor;  // over power * 2^64
  if (is_magnitude || excess <= power)
    return shift_right(multiply_high(dividend, pair_constant(builder, factor)), shift);
  // The factor needs 65 bits. Its top bit adds the dividend, halved first so that the sum does not overflow.
  const std::uint64_t low_bits = ir::shifted_quotient(2 * power - divisor, divisor) + 1;
  const Pair product = multiply_high(dividend, pair_constant(builder, low_bits));
  return shift_right(shift_right(dividend - product, 1) + product, shift);
}

Division divide_by_constant(Pair dividend, std::uint64_t divisor, bool is_magnitude) {
  WordBuilder& builder = dividend.builder();
  const Pair quotient = quotient_by_constant(dividend, divisor, is_magnitude);
  if (std::has_single_bit(divisor)) return {quotient, dividend & pair_constant(builder, divisor - 1)};
  if (divisor >> 32 == 0) return {quotient, zero_extend(dividend.low - quotient.low * static_cast<Word>(divisor))};
  return {quotient, dividend - quotient * pair_constant(builder, divisor)};
}

// OpSMod, whose result has the divisor's sign. Where the signs differ, the complement of the dividend has the
// complement of the remainder, which saves the test for zero.
Pair modulo_constant(Pair dividend, std::int64_t divisor) {
  WordBuilder& builder = dividend.builder();
  const auto bits = static_cast<std::uint64_t>(divisor);
  const std::uint64_t size = divisor > 0 ? bits : 0 - bits;
  if (divisor > 0 && std::has_single_bit(size)) return dividend & pair_constant(builder, size - 1);
  const Pair biased = divisor > 0 ? dividend : dividend - pair_constant(builder, 1);
  const Expr flip = sign_mask(divisor > 0 ? dividend.high : dividend.high | biased.high);
  const Pair remainder = divide_by_constant(biased ^ repeated(flip), size, true).remainder ^ repeated(flip);
  if (divisor > 0) return remainder + (pair_constant(builder, size) & repeated(flip));
  return remainder + select(equal(flip, 0), pair_constant(builder, bits + 1), pair_constant(builder, 1));
}

}  // namespace

ir::Function Divider::routine() {
  if (routine_) {
    // With one caller it is inlined. With more, one copy serves them all.
    routine_.set_control(spv::FunctionControlMask::DontInline);
    return routine_;
  }
  ir::Module& module = builder_.module;
  const Type result_type = module.vector_type(builder_.uint, 4);
  const Type word = builder_.uint;
  routine_ = module.add_function(result_type, std::array{word, word, word, word});

  WordBuilder body = builder_;
  body.cursor = ir::Cursor::after_block(module.add_block(routine_));
  body.location = 0;
  const auto parameter = [&](Word index) { return body.wrap(routine_.parameter(index)); };
  const auto [quotient, remainder] = divide_by_estimates({parameter(0), parameter(1)}, {parameter(2), parameter(3)});
  const Value result =
      body.construct(result_type, {quotient.low.value, quotient.high.value, remainder.low.value, remainder.high.value});
  body.emit(Op::ReturnValue, {}, {result});
  return routine_;
}

Division Divider::divide_unsigned(Pair dividend, Pair divisor, Call call) {
  if (dividend.high.is(0) && divisor.high.is(0))
    return {zero_extend(apply(Op::UDiv, dividend.low, divisor.low)),
            zero_extend(apply(Op::UMod, dividend.low, divisor.low))};
  if (const std::uint64_t known = divisor.bits().value_or(0))
    return divide_by_constant(dividend, known, call.is_signed);

  for (const Call& earlier : recent_calls_)
    if (earlier.dividend == call.dividend && earlier.divisor == call.divisor && earlier.lane == call.lane &&
        earlier.is_signed == call.is_signed && earlier.result.block() == builder_.cursor.block())
      call.result = earlier.result;
  if (!call.result) {
    const ir::Function callee = routine();
    call.result =
        builder_.emit(Op::FunctionCall, callee.type(),
                      {callee, dividend.low.value, dividend.high.value, divisor.low.value, divisor.high.value});
    recent_calls_[call_count_++ % recent_calls_.size()] = call;
  }
  const auto word = [&](Word index) { return builder_.wrap(builder_.extract(call.result, index)); };
  return {{word(0), word(1)}, {word(2), word(3)}};
}

Pair Divider::lower(Instruction instruction, Word lane) {
  const Op op = instruction.op();
  const Call call{ir::Binary(instruction).left(), ir::Binary(instruction).right(), lane,
                  op != Op::UDiv && op != Op::UMod};
  const Pair dividend = split(builder_, lane_of(builder_, call.dividend, lane));
  const Pair divisor = split(builder_, lane_of(builder_, call.divisor, lane));
  if (const std::uint64_t known = divisor.bits().value_or(0); known && op == Op::SMod)
    return modulo_constant(dividend, static_cast<std::int64_t>(known));

  const Expr dividend_sign = call.is_signed ? sign_mask(dividend.high) : builder_.word(0);
  const Expr divisor_sign = call.is_signed ? sign_mask(divisor.high) : builder_.word(0);
  const Pair size = negate_if(dividend, dividend_sign);
  const Division result = divide_unsigned(size, negate_if(divisor, divisor_sign), call);
  const Expr signs_differ = dividend_sign ^ divisor_sign;
  if (op == Op::UDiv || op == Op::SDiv) return negate_if(result.quotient, signs_differ);
  const Pair remainder = negate_if(result.remainder, dividend_sign);
  if (op != Op::SMod) return remainder;
  const Expr wraps = select(equal(result.remainder, pair_constant(builder_, 0)), 0, signs_differ);
  return remainder + (divisor & repeated(wraps));
}

}  // namespace hone::passes::int64
