// Rewrites that algebraic.rules cannot state, because they mix shapes or hold for any type.
#include "ir/fold/fold.hpp"
#include "passes/opt/simplify/rules.hpp"

namespace hone::passes {
namespace {

using namespace ir;

Value simplify_select(Rewriter& rewriter, Select select) {
  const Value condition = select.condition();
  const Value if_true = select.if_true();
  const Value if_false = select.if_false();
  if (const auto known = condition.splat_bits()) return *known ? if_true : if_false;
  if (if_true == if_false || if_false.is_poison()) return if_true;
  if (if_true.is_poison()) return if_false;
  Builder& builder = rewriter.builder;
  if (condition.is(Op::LogicalNot))
    return builder.compute(Op::Select, select.type(), {Unary(condition).source(), if_false, if_true});
  if (const Value scalar = repeated_scalar(condition); scalar && rewriter.module.version_at_least(4))
    return builder.compute(Op::Select, select.type(), {scalar, if_true, if_false});
  return {};
}

// As the rules for (FAdd x (FMul y 0.0)), where the zero is a scalar.
Value skip_zero_term(Instruction sum) {
  if (is_exact(sum) || sum.module().float_rules.tests_finiteness) return {};
  for (const auto& [term, other] : Binary(sum).orders())
    if (term.is(Op::VectorTimesScalar) && Scale(term).factor().bits() == 0 && !is_exact(term)) return other;
  return {};
}

Value simplify_scaling(Rewriter& rewriter, Scale outer) {
  const Value factor = outer.factor();
  if (is_exact(outer) || !factor.type().is_float()) return {};
  if (factor.bits() == encode_float(1, factor.type().width())) return outer.scaled();
  if (!outer.is(Op::VectorTimesScalar) || !outer.type().is_vector() || !outer.scaled().is(outer.op())) return {};
  const Scale inner(outer.scaled());
  const auto first = inner.factor().bits();
  if (!first || !factor.bits() || is_exact(inner) || !is_transparent(inner, outer) ||
      !moderate({*first, *factor.bits(), factor.type().width(), narrowest_width(outer)}))
    return {};
  const Value product = rewriter.builder.binary(Op::FMul, inner.factor(), factor);
  return rewriter.builder.compute(Op::VectorTimesScalar, outer.type(), {inner.scaled(), product});
}

}  // namespace

Value repeated_scalar(Value vector) {
  const auto construct = vector.as<Construct>();
  if (!construct || !vector.type().is_vector() || !construct.has_a_part_for_each_element()) return {};
  for (std::uint32_t i = 1; i < construct.part_count(); ++i)
    if (construct.part(i) != construct.part(0)) return {};
  return construct.part(0);
}

Value simplify_arithmetic(Rewriter& rewriter, Instruction instruction) {
  Builder& builder = rewriter.builder;
  switch (instruction.op()) {
    case Op::Select: return simplify_select(rewriter, Select(instruction));
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar: return simplify_scaling(rewriter, Scale(instruction));
    case Op::FAdd: return skip_zero_term(instruction);
    case Op::FMul:
      for (const auto& [factor, other] : Binary(instruction).orders())
        if (const Value scalar = repeated_scalar(factor); scalar && scalar.type().is_float())
          return builder.compute(Op::VectorTimesScalar, instruction.type(), {other, scalar});
      return {};
    case Op::Transpose: {
      const Value source = Unary(instruction).source();
      return source.is(Op::Transpose) ? Unary(source).source() : Value();
    }
    default: return {};
  }
}

}  // namespace hone::passes
