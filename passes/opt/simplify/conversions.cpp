// Removes conversions that undo each other, and bitcasts that only change signedness.
#include "passes/opt/simplify/rewriter.hpp"

namespace hone::passes {
namespace {

using namespace ir;

bool changes_only_sign(Value value) {
  if (!value.is(Op::Bitcast) || is_opaque(value) || value.has_flag(flag::relaxed_precision)) return false;
  const Type from = Unary(value).source().type();
  const Type to = value.type();
  return from.scalar().is_int() && to.scalar().is_int() && from.width() == to.width() && from.is_plain_data();
}

Value simplify_bitcast(Rewriter& rewriter, Instruction cast) {
  const Value source = Unary(cast).source();
  const Type type = cast.type();
  if (source.type() == type) return source;
  if (!is_transparent(source, cast) || !type.width() || !type.is_plain_data()) return {};
  if (source.is(Op::Bitcast) && Unary(source).source().type().width())
    return rewriter.builder.bitcast(type, Unary(source).source());
  if (changes_only_sign(cast) && (has_trait(source.op(), trait::ignores_signedness) || source.is(Op::SConvert)) &&
      rewriter.has_one_use(source) && source.block() == cast.block())
    return rewriter.builder.emit(source.op(), type, source.operands());
  return {};
}

Value simplify_resize(Rewriter& rewriter, Instruction outer) {
  const Value inner = Unary(outer).source();
  const bool is_float = outer.is(Op::FConvert);
  if (is_float ? !inner.is(Op::FConvert) : !inner.is(Op::UConvert) && !inner.is(Op::SConvert)) return {};
  const Value source = Unary(inner).source();
  const Type type = outer.type();
  const std::uint32_t from = source.type().width();
  const std::uint32_t middle = inner.type().width();
  const std::uint32_t to = type.width();
  if (!is_transparent(inner, outer) || !from || !source.type().is_plain_data() || !type.is_plain_data()) return {};
  if (is_float) {
    // Widening loses nothing, unless it flushes a denormal.
    const bool is_ieee =
        source.type().scalar().is_float() && inner.type().scalar().is_float() && type.scalar().is_float();
    if (!is_ieee || middle < from || is_exact(inner) || is_exact(outer)) return {};
    return from == to ? source : rewriter.builder.compute(Op::FConvert, type, {source});
  }
  if (middle < from && middle < to) return {};
  if (from == to) return rewriter.builder.bitcast(type, source);
  // What was zero-extended has no sign to extend; what was sign-extended and then zero-extended is neither.
  if (to > middle && inner.is(Op::SConvert) && outer.is(Op::UConvert)) return {};
  if (to > from && inner.is(Op::UConvert))
    return type.is_signed() ? Value() : rewriter.builder.compute(Op::UConvert, type, {source});
  return rewriter.builder.compute(to > from ? Op::SConvert : outer.op(), type, {source});
}

// A bitcast that is not marked RelaxedPrecision is left where its user is: there signedness decides the range.
Value skip_sign_casts(Rewriter& rewriter, Instruction user) {
  bool has_cast = false;
  user.for_each_operand([&](Value operand) { has_cast |= changes_only_sign(operand); });
  if (!has_cast || user.has_flag(flag::relaxed_precision)) return {};
  Values operands;
  user.for_each_operand(
      [&](Value operand) { operands.push_back(changes_only_sign(operand) ? Unary(operand).source() : operand); });
  return rewriter.builder.compute(user.op(), user.type(), operands);
}

}  // namespace

Value simplify_conversion(Rewriter& rewriter, Instruction instruction) {
  const Op op = instruction.op();
  if (op == Op::Bitcast) return simplify_bitcast(rewriter, instruction);
  if (op == Op::UConvert || op == Op::SConvert || op == Op::FConvert)
    if (const Value resized = simplify_resize(rewriter, instruction)) return resized;
  return has_trait(op, trait::takes_either_signedness) ? skip_sign_casts(rewriter, instruction) : Value();
}

}  // namespace hone::passes
