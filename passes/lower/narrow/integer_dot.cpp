// Integer dot products with narrow operands or a narrow result, as products and sums.
#include "ir/fold/fold.hpp"
#include "passes/lower/narrow/steps.hpp"

namespace hone::passes::narrow {
namespace {

// Only this last addition may overflow. Both operands are extended to their type, which may be wider than `width`.
Value add_saturating(NarrowBuilder& builder, Value a, Value b, Word width, bool is_signed) {
  const Type type = a.type();
  const auto constant = [&](std::uint64_t bits) { return builder.module.constant(type, bits); };
  const Value largest = constant(ir::low_bits(width - is_signed));
  const Value sum = builder.binary(Op::IAdd, a, b);
  if (width < type.width())
    return is_signed ? builder.compute(Op::GlslSClamp, type, {sum, builder.unary(Op::Not, largest), largest})
                     : builder.binary(Op::GlslUMin, sum, largest);
  if (!is_signed) return builder.select(builder.compare(Op::ULessThan, sum, a), largest, sum);
  const Value from_a = builder.binary(Op::BitwiseXor, sum, a);
  const Value from_both = builder.binary(Op::BitwiseAnd, from_a, builder.binary(Op::BitwiseXor, sum, b));
  const Value sign = builder.binary(Op::ShiftRightArithmetic, a, builder.word(width - 1).value);
  const Value limit = builder.binary(Op::BitwiseXor, sign, largest);
  return builder.select(builder.compare(Op::SLessThan, from_both, constant(0)), limit, sum);
}

}  // namespace

Value lower_integer_dot(NarrowBuilder& builder, ir::IntegerDot dot) {
  const bool is_signed = !dot.is(Op::UDot) && !dot.is(Op::UDotAccSat);
  const Extension first = is_signed ? extension::sign : extension::zero;
  const Extension second = dot.is(Op::SDot) || dot.is(Op::SDotAccSat) ? extension::sign : extension::zero;
  const Type result = dot.type();
  const Type type = result.width() == 64 ? result : builder.uint;
  const bool is_packed = !dot.left().type().is_vector();
  const auto factor = [&](Expr words, Word lane, Extension kind) {
    const Op shift = kind == extension::sign ? Op::ShiftRightArithmetic : Op::ShiftRightLogical;
    const Expr word =
        is_packed ? apply(shift, words << (24 - 8 * lane), 24) : builder.wrap(builder.extract(words.value, lane));
    return builder.from_bits(word, type, kind);
  };
  const Expr left = builder.bits(dot.left(), first);
  const Expr right = builder.bits(dot.right(), second);
  Value sum;
  for (Word lane = 0; lane < (is_packed ? 4 : dot.left().type().components()); ++lane) {
    const Value a = factor(left, lane, first);
    const Value product = builder.binary(Op::IMul, a, factor(right, lane, second));
    sum = sum ? builder.binary(Op::IAdd, sum, product) : product;
  }
  if (const Value accumulator = dot.accumulator())
    sum = add_saturating(builder, sum, result.width() == 64 ? accumulator : builder.bits(accumulator, first).value,
                         result.width(), is_signed);
  return result.width() == 64 ? sum : builder.from_bits(builder.wrap(sum), result);
}

}  // namespace hone::passes::narrow
