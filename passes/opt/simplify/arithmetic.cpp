// Rewrites that algebraic.rules cannot state, because they mix shapes or hold for any type.
#include "ir/fold/fold.hpp"
#include "passes/opt/simplify/algebraic.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// The scalar that a vector was built by repeating; null if there is none.
Value repeated_scalar(Value vector) {
  if (!vector.is(Op::CompositeConstruct) || !vector.type().is_vector() ||
      vector.operand_count() != vector.type().components())
    return {};
  for (std::uint32_t i = 1; i < vector.operand_count(); ++i)
    if (vector.operand(i) != vector.operand(0)) return {};
  return vector.operand(0);
}

Value simplify_select(Rewriter& rewriter, Instruction select) {
  const Value condition = select.operand(0);
  const Value if_true = select.operand(1);
  const Value if_false = select.operand(2);
  if (const auto known = condition.splat_bits()) return *known ? if_true : if_false;
  if (if_true == if_false || if_false.is(Op::Undef)) return if_true;
  if (if_true.is(Op::Undef)) return if_false;
  Builder& builder = rewriter.builder;
  if (condition.is(Op::LogicalNot))
    return builder.compute(Op::Select, select.type(), {condition.operand(0), if_false, if_true});
  if (const Value scalar = repeated_scalar(condition); scalar && rewriter.module.version_at_least(4))
    return builder.compute(Op::Select, select.type(), {scalar, if_true, if_false});
  return {};
}

// As the rules for (FAdd x (FMul y 0.0)), where the zero is a scalar.
Value skip_zero_term(Instruction sum) {
  if (is_exact(sum) || sum.module().float_rules.tests_finiteness) return {};
  for (const std::uint32_t i : {0, 1}) {
    const Value term = sum.operand(i);
    if (term.is(Op::VectorTimesScalar) && term.operand(1).bits() == 0 && !is_exact(term)) return sum.operand(1 - i);
  }
  return {};
}

Value simplify_scaling(Rewriter& rewriter, Instruction scaled) {
  const Value vector = scaled.operand(0);
  const Value factor = scaled.operand(1);
  if (is_exact(scaled) || !factor.type().is_float()) return {};
  if (factor.bits() == encode_float(1, factor.type().width())) return vector;
  if (!scaled.type().is_vector() || !factor.is_constant() || !vector.is(Op::VectorTimesScalar) ||
      !vector.operand(1).is_constant() || is_exact(vector) || !is_transparent(vector, scaled))
    return {};
  const auto inner = vector.operand(1).bits();
  if (!inner || !factor.bits() || !moderate({*inner, *factor.bits(), factor.type().width(), narrowest_width(scaled)}))
    return {};
  const Value product = rewriter.builder.binary(Op::FMul, vector.operand(1), factor);
  return rewriter.builder.compute(Op::VectorTimesScalar, scaled.type(), {vector.operand(0), product});
}

}  // namespace

Value simplify_arithmetic(Rewriter& rewriter, Instruction instruction) {
  Builder& builder = rewriter.builder;
  switch (instruction.op()) {
    case Op::Select: return simplify_select(rewriter, instruction);
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar: return simplify_scaling(rewriter, instruction);
    case Op::FAdd: return skip_zero_term(instruction);
    case Op::FMul:
      for (const std::uint32_t i : {0, 1})
        if (const Value scalar = repeated_scalar(instruction.operand(i)); scalar && scalar.type().is_float())
          return builder.compute(Op::VectorTimesScalar, instruction.type(), {instruction.operand(1 - i), scalar});
      return {};
    case Op::Transpose: return instruction.operand(0).is(Op::Transpose) ? instruction.operand(0).operand(0) : Value();
    default: return {};
  }
}

}  // namespace hone::passes
