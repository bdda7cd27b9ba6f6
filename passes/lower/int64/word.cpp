#include "passes/lower/int64/word.hpp"

#include "ir/fold/fold.hpp"

namespace hone::passes::int64 {
namespace {

// The operand that `a op b` equals whatever the other one is.
std::optional<Expr> identity(Op op, Expr a, Expr b) {
  const auto pick = [&](bool gives_a, bool gives_b) {
    return gives_a ? std::optional(a) : gives_b ? std::optional(b) : std::nullopt;
  };
  switch (op) {
    case Op::IAdd:
    case Op::ISub:
    case Op::BitwiseOr:
    case Op::BitwiseXor: return pick(b.is(0), false);
    case Op::IMul: return pick(b.is(1), b.is(0));
    case Op::BitwiseAnd: return pick(b.is(~0U), b.is(0));
    case Op::LogicalAnd: return pick(b.is(1), b.is(0));
    case Op::LogicalOr: return pick(b.is(0), b.is(1));
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic: return pick(a.is(0) || b.is(0), false);
    default: return {};
  }
}

}  // namespace

WordBuilder::WordBuilder(ir::Module& target)
    : Builder(target),
      uint(target.uint_type()),
      uvec2(target.vector_type(uint, 2)),
      two_words(target.create_struct(std::array{uint, uint})) {
  // This mode forbids NoContraction. An empty FPFastMathMode says the same there.
  if (target.float_rules.has_fast_math_default) exact_flags_ = ir::flag::pack_fast_math(0);
}

Expr WordBuilder::real(Type type, double constant) {
  return wrap(module.constant(type, ir::encode_float(constant, type.width())));
}

Expr WordBuilder::exact(Op op, Type type, std::initializer_list<Expr> operands) {
  Values values;
  for (const Expr operand : operands) values.push_back(operand.value);
  const bool is_arithmetic = op == Op::FAdd || op == Op::FSub || op == Op::FMul || op == Op::FDiv;
  flags = is_arithmetic ? exact_flags_ : 0;
  const Value result = compute(op, type, values);
  flags = 0;
  return wrap(result);
}

Expr apply(Op op, Expr a) { return a.builder->wrap(a.builder->unary(op, a.value)); }

Expr apply(Op op, Expr a, Operand operand) {
  Expr b = operand.beside(a);
  if (a.value.is_constant() && ir::has_trait(op, ir::trait::commutative)) std::swap(a, b);
  if (const std::optional<Expr> same = identity(op, a, b)) return *same;
  return a.builder->wrap(a.builder->binary(op, a.value, b.value));
}

Expr compare(Op op, Expr a, Operand b) { return a.builder->wrap(a.builder->compare(op, a.value, b.beside(a).value)); }

Expr select(Expr condition, Operand if_true, Operand if_false) {
  WordBuilder& builder = *condition.builder;
  return builder.wrap(
      builder.select(condition.value, if_true.beside(condition).value, if_false.beside(condition).value));
}

}  // namespace hone::passes::int64
