#include "passes/lower/int64/pair.hpp"

#include <utility>

namespace hone::passes::int64 {
namespace {

Pair unpack(WordBuilder& builder, Value composite) {
  return {builder.wrap(builder.extract(composite, 0)), builder.wrap(builder.extract(composite, 1))};
}

Value pack(Pair pair) {
  WordBuilder& builder = pair.builder();
  const auto source = [&](Value word, Word index) {
    const auto part = word.as<ir::Extract>();
    return part && part.composite().type() == builder.uvec2 && part.index() == index ? part.composite() : Value();
  };
  const Value whole = source(pair.low.value, 0);
  if (whole && whole == source(pair.high.value, 1)) return whole;
  return builder.construct(builder.uvec2, {pair.low.value, pair.high.value});
}

// An operation that gives a word and its carry, borrow or high half.
Pair extended(Op op, Expr a, Expr b) {
  WordBuilder& builder = *a.builder;
  if (op != Op::ISubBorrow && a.value.is_constant()) std::swap(a, b);
  const bool is_product = op == Op::UMulExtended || op == Op::SMulExtended;
  if (b.is(0)) return zero_extend(is_product ? b : a);
  if (b.is(1) && op == Op::UMulExtended) return zero_extend(a);
  return unpack(builder, builder.compute(op, builder.two_words, {a.value, b.value}));
}

// The bits that a shift by `amount`, from 0 to 31, moves into the other word: `word` shifted back by 32 - amount.
Expr crossing_bits(Op back, Expr word, Expr amount) {
  if (amount.is(0)) return amount;
  if (const auto known = amount.value.bits()) return apply(back, word, static_cast<Word>(32 - *known));
  // In two steps, because a shift by 32 is undefined.
  const Expr first_step = apply(back, word, 1);
  return apply(back, first_step, amount ^ 31);
}

Expr order(Pair a, Pair b, Op unsigned_op, Op high_op) {
  const Expr by_low = compare(unsigned_op, a.low, b.low);
  if (a.high.value == b.high.value) return by_low;
  const Expr by_high = compare(high_op, a.high, b.high);
  return select(equal(a.high, b.high), by_low, by_high);
}

}  // namespace

std::optional<std::uint64_t> Pair::bits() const {
  if (!low.value.bits() || !high.value.bits()) return {};
  return *high.value.bits() << 32 | *low.value.bits();
}

Pair pair_constant(WordBuilder& builder, std::uint64_t bits) {
  return {builder.word(static_cast<Word>(bits)), builder.word(static_cast<Word>(bits >> 32))};
}

Pair zero_extend(Expr word) { return {word, word.builder->word(0)}; }
Pair sign_extend(Expr word) { return {word, sign_mask(word)}; }

bool fits_signed_word(Pair a) {
  if (const auto bits = a.bits()) return *bits + 0x80000000 <= 0xffffffff;
  const ir::Binary high(a.high.value);
  return high.is(Op::ShiftRightArithmetic) && high.left() == a.low.value && high.right().bits() == 31;
}

Pair split(WordBuilder& builder, Value scalar, bool is_signed) {
  const Type type = scalar.type();
  if (type.is_int() && type.width() < 64) {
    const Op widen = is_signed ? Op::SConvert : Op::UConvert;
    const Expr word = builder.wrap(type.width() == 32 ? builder.bitcast(builder.uint, scalar)
                                                      : builder.compute(widen, builder.uint, {scalar}));
    return is_signed ? sign_extend(word) : zero_extend(word);
  }
  if (scalar.is_undefined()) return repeated(builder.wrap(builder.module.intern(scalar.op(), builder.uint)));
  // The words of a NonUniform index must be NonUniform too.
  builder.flags = scalar.flags() & ir::flag::non_uniform;
  const bool is_joined = !builder.flags && scalar.is(Op::Bitcast) && ir::Unary(scalar).source().type() == builder.uvec2;
  const Pair words = unpack(builder, is_joined ? ir::Unary(scalar).source() : builder.bitcast(builder.uvec2, scalar));
  builder.flags = 0;
  return words;
}

Value join(Pair pair, Type type) {
  WordBuilder& builder = pair.builder();
  if (!type.is_int() || type.width() == 64) return builder.bitcast(type, pack(pair));
  if (type.width() == 32) return builder.bitcast(type, pair.low.value);
  return builder.compute(type.is_signed() ? Op::SConvert : Op::UConvert, type, {pair.low.value});
}

Value lane_of(ir::Builder& builder, Value value, Word lane) {
  return value.type().is_vector() ? builder.extract(value, lane) : value;
}

Pair operator+(Pair a, Pair b) {
  const auto [low, carry] = extended(Op::IAddCarry, a.low, b.low);
  return {low, a.high + b.high + carry};
}

Pair operator-(Pair a, Pair b) {
  const auto [low, borrow] = extended(Op::ISubBorrow, a.low, b.low);
  return {low, a.high - b.high - borrow};
}

Pair operator-(Pair a) { return pair_constant(a.builder(), 0) - a; }
Pair negate_if(Pair a, Expr mask) { return (a ^ repeated(mask)) - repeated(mask); }

Pair operator*(Pair a, Pair b) {
  if (fits_signed_word(a) && fits_signed_word(b)) return extended(Op::SMulExtended, a.low, b.low);
  const Pair product = extended(Op::UMulExtended, a.low, b.low);
  const Expr high = product.high + a.low * b.high;
  return {product.low, high + a.high * b.low};
}

Pair multiply_high(Pair a, Pair b, bool is_signed) {
  // A product of two words plus one or two more words never overflows 64 bits.
  const auto product_plus = [](Expr x, Expr y, Expr addend) {
    return extended(Op::UMulExtended, x, y) + zero_extend(addend);
  };
  const Pair first = product_plus(a.low, b.high, extended(Op::UMulExtended, a.low, b.low).high);
  const Pair second = product_plus(a.high, b.low, first.low);
  Pair high = product_plus(a.high, b.high, first.high) + zero_extend(second.high);
  if (!is_signed) return high;
  // Read as unsigned, a negative factor is 2^64 too large.
  high = high - (b & repeated(sign_mask(a.high)));
  return high - (a & repeated(sign_mask(b.high)));
}

Pair operator<<(Pair a, Operand amount) {
  const Expr within = amount.beside(a.low) & 31;
  const Expr whole_word = unequal(amount.beside(a.low) & 32, 0);
  const Expr low = a.low << within;
  const Expr crossing = crossing_bits(Op::ShiftRightLogical, a.low, within);
  return select(whole_word, Pair{a.builder().word(0), low}, Pair{low, a.high << within | crossing});
}

Pair shift_right(Pair a, Operand amount, bool is_signed) {
  const Expr within = amount.beside(a.low) & 31;
  const Expr whole_word = unequal(amount.beside(a.low) & 32, 0);
  const Expr high = apply(is_signed ? Op::ShiftRightArithmetic : Op::ShiftRightLogical, a.high, within);
  const Expr fill = is_signed ? sign_mask(a.high) : a.builder().word(0);
  const Expr crossing = crossing_bits(Op::ShiftLeftLogical, a.high, within);
  return select(whole_word, Pair{high, fill}, Pair{a.low >> within | crossing, high});
}

Expr equal(Pair a, Pair b) {
  if (b.bits() == 0) return equal(a.low | a.high, 0);
  const Expr low = equal(a.low, b.low);
  return both(low, equal(a.high, b.high));
}

Expr unequal(Pair a, Pair b) {
  if (b.bits() == 0) return unequal(a.low | a.high, 0);
  const Expr low = unequal(a.low, b.low);
  return either(low, unequal(a.high, b.high));
}

Expr less(Pair a, Pair b, bool is_signed) {
  const Op high_op = is_signed ? Op::SLessThan : Op::ULessThan;
  return b.low.is(0) ? compare(high_op, a.high, b.high) : order(a, b, Op::ULessThan, high_op);
}

Expr at_least(Pair a, Pair b, bool is_signed) {
  const Op high_op = is_signed ? Op::SGreaterThanEqual : Op::UGreaterThanEqual;
  return b.low.is(0) ? compare(high_op, a.high, b.high) : order(a, b, Op::UGreaterThanEqual, high_op);
}

}  // namespace hone::passes::int64
