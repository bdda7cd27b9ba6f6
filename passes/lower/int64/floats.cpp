// Conversions between a pair of words and floats.
#include "passes/lower/int64/pair.hpp"

namespace hone::passes::int64 {
namespace {

constexpr Word exponent_bias = 127;

// The one narrow float whose range reaches past 32-bit integers.
bool is_bfloat16(Type type) { return type.width() == 16 && !type.is_float(); }

// Some drivers convert an unsigned word with its top bit set in two parts, and so round twice. Hence only 31 bits go
// to a conversion to float here, as a signed word, with any others folded into a sticky bit.
Expr word_to_single(Expr word) {
  WordBuilder& builder = *word.builder;
  const Type single = builder.module.float_type(32);
  const Expr top = word >> 31;
  const Expr halved = word >> top;
  const Expr leading = halved | (word & top);
  const Expr scale = builder.wrap(builder.bitcast(single, ((top + exponent_bias) << 23).value));
  return builder.exact(Op::FMul, single, {builder.exact(Op::ConvertSToF, single, {leading}), scale});
}

// The same for the leading bits of a pair, so that the conversion makes the only rounding. Scaling by a power of two
// is exact. With `to_odd`, only 24 bits are kept, and the result can be rounded again to fewer.
Expr to_single(Pair a, bool is_signed, bool to_odd) {
  WordBuilder& builder = a.builder();
  const Type single = builder.module.float_type(32);
  const Expr sign = is_signed ? sign_mask(a.high) : builder.word(0);
  a = negate_if(a, sign);

  const Expr is_short = equal(a.high, 0);
  a = select(is_short, Pair{builder.word(0), a.low}, a);
  const Expr top_bit = apply(Op::GlslFindUMsb, a.high | 1);
  const Expr shift = top_bit ^ 31;
  const Expr from_low = a.low >> 1 >> top_bit;
  const Expr aligned = a.high << shift | from_low;
  const Word dropped = to_odd ? 0xff : 1;
  const Expr left_in_low = a.low << shift;
  const Expr rest = left_in_low | (aligned & dropped);
  const Expr kept = (to_odd ? aligned & ~dropped : aligned) >> 1;
  const Expr leading = kept | select(unequal(rest, 0), (dropped + 1) / 2, 0);

  const Expr exponent = (select(is_short, exponent_bias + 1, exponent_bias + 33) - shift) << 23;
  const Expr scale = builder.wrap(builder.bitcast(single, (exponent | (sign & 0x80000000)).value));
  return builder.exact(Op::FMul, single, {builder.exact(Op::ConvertSToF, single, {leading}), scale});
}

}  // namespace

Expr saturated_exponent(Pair a) {
  if (fits_signed_word(a)) return a.low;
  const Expr limit = sign_mask(a.high) ^ 0x7fff;
  return select(equal(a.high, sign_mask(a.low)), a.low, limit);
}

Value to_float(Pair a, bool is_signed, Type type) {
  WordBuilder& builder = a.builder();
  const Op convert = is_signed ? Op::ConvertSToF : Op::ConvertUToF;
  if (a.high.is(0) && type.width() == 32) return word_to_single(a.low).value;
  if (a.high.is(0) && !is_bfloat16(type)) return builder.exact(Op::ConvertUToF, type, {a.low}).value;
  if (is_signed && fits_signed_word(a)) return builder.exact(convert, type, {a.low}).value;
  if (type.width() == 64) {
    // Only the addition rounds.
    const Expr high =
        builder.exact(Op::FMul, type, {builder.exact(convert, type, {a.high}), builder.real(type, 0x1p32)});
    return builder.exact(Op::FAdd, type, {high, builder.exact(Op::ConvertUToF, type, {a.low})}).value;
  }
  if (type.width() == 32) return to_single(a, is_signed, false).value;
  if (is_bfloat16(type)) return builder.exact(Op::FConvert, type, {to_single(a, is_signed, true)}).value;
  // What does not fit a word overflows this type just as the largest word does.
  const Expr fits = is_signed ? equal(a.high, sign_mask(a.low)) : equal(a.high, 0);
  const Expr limit = is_signed ? sign_mask(a.high) ^ 0x7fffffff : builder.word(~0U);
  return builder.exact(convert, type, {select(fits, a.low, limit)}).value;
}

Pair from_float(Expr real, bool is_signed) {
  WordBuilder& builder = *real.builder;
  if (is_bfloat16(real.value.type())) real = builder.exact(Op::FConvert, builder.module.float_type(32), {real});
  const Type type = real.value.type();
  if (type.width() < 32) {
    const Expr word = builder.exact(is_signed ? Op::ConvertFToS : Op::ConvertFToU, builder.uint, {real});
    return is_signed ? sign_extend(word) : zero_extend(word);
  }
  // Each step is exact: it scales by a power of two or keeps some of the significand's bits.
  const Expr size = is_signed ? builder.exact(Op::GlslFAbs, type, {real}) : real;
  const Expr scaled = builder.exact(Op::FMul, type, {size, builder.real(type, 0x1p-32)});
  const Expr high = builder.exact(Op::ConvertFToU, builder.uint, {scaled});
  const Expr truncated = builder.exact(Op::ConvertUToF, type, {high});
  const Expr upper_part = builder.exact(Op::FMul, type, {truncated, builder.real(type, 0x1p32)});
  const Expr lower_part = builder.exact(Op::FSub, type, {size, upper_part});
  const Pair words{builder.exact(Op::ConvertFToU, builder.uint, {lower_part}), high};
  if (!is_signed) return words;
  return negate_if(words, select(compare(Op::FOrdLessThan, real, builder.real(type, 0)), ~0U, 0));
}

}  // namespace hone::passes::int64
