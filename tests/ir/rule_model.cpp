#include "tests/ir/rule_model.hpp"

#include <bit>

namespace hone::ir::test {
namespace {

using passes::Term;
using Byte = std::uint8_t;
// One value for each setting of the variable `a`.
using Row = std::array<Byte, 256>;
using Variables = std::array<Row, passes::rule_variables.size()>;

int sign(int byte) { return static_cast<std::int8_t>(byte); }

Row evaluate(const Term& term, const Variables& variables) {
  if (term.is_variable()) return variables[term.value];
  Row result{};
  if (!term.is_operation()) {
    result.fill(static_cast<Byte>(term.value));
    return result;
  }
  std::array<Row, 3> in{};
  for (std::uint32_t i = 0; i < term.operands; ++i) in[i] = evaluate(term.operand(i), variables);
  const auto each = [&](auto operation) {
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] = static_cast<Byte>(operation(in[0][i], in[1][i], in[2][i]));
    return result;
  };
#define OPERATION(op, expression) \
  case Op::op:                    \
    return each([]([[maybe_unused]] int a, [[maybe_unused]] int b, [[maybe_unused]] int c) { return (expression); })
  switch (term.op) {
    OPERATION(IAdd, a + b);
    OPERATION(ISub, a - b);
    OPERATION(IMul, a * b);
    OPERATION(SNegate, -a);
    // Dividing by zero is undefined, so any result will do.
    OPERATION(UDiv, b ? a / b : 0);
    OPERATION(UMod, b ? a % b : 0);
    OPERATION(SDiv, b ? sign(a) / sign(b) : 0);
    OPERATION(SRem, b ? sign(a) % sign(b) : 0);
    OPERATION(SMod, b ? (sign(a) % sign(b) + sign(b)) % sign(b) : 0);
    OPERATION(Not, ~a);
    OPERATION(BitwiseAnd, a & b);
    OPERATION(BitwiseOr, a | b);
    OPERATION(BitwiseXor, a ^ b);
    OPERATION(ShiftLeftLogical, a << (b & 7));
    OPERATION(ShiftRightLogical, a >> (b & 7));
    OPERATION(ShiftRightArithmetic, sign(a) >> (b & 7));
    OPERATION(IEqual, a == b);
    OPERATION(INotEqual, a != b);
    OPERATION(ULessThan, a < b);
    OPERATION(ULessThanEqual, a <= b);
    OPERATION(UGreaterThan, a > b);
    OPERATION(UGreaterThanEqual, a >= b);
    OPERATION(SLessThan, sign(a) < sign(b));
    OPERATION(SLessThanEqual, sign(a) <= sign(b));
    OPERATION(SGreaterThan, sign(a) > sign(b));
    OPERATION(SGreaterThanEqual, sign(a) >= sign(b));
    OPERATION(LogicalNot, !a);
    OPERATION(LogicalAnd, a && b);
    OPERATION(LogicalOr, a || b);
    OPERATION(LogicalEqual, a == b);
    OPERATION(LogicalNotEqual, a != b);
    OPERATION(Select, a ? b : c);
    OPERATION(GlslUMin, std::min(a, b));
    OPERATION(GlslUMax, std::max(a, b));
    OPERATION(GlslSMin, std::min(sign(a), sign(b)));
    OPERATION(GlslSMax, std::max(sign(a), sign(b)));
    OPERATION(GlslUClamp, a < b ? b : a > c ? c : a);
    OPERATION(GlslSClamp, sign(a) < sign(b) ? b : sign(a) > sign(c) ? c : a);
    OPERATION(GlslSAbs, std::abs(sign(a)));
    OPERATION(GlslFindILsb, std::countr_zero(static_cast<unsigned>(a)));
    default: throw std::invalid_argument(std::string("the model lacks ") + name_of(term.op));
  }
#undef OPERATION
}

}  // namespace

std::string counterexample_at_8_bits(const passes::Rule& rule) {
  const Term& pattern = passes::rule_terms()[rule.pattern];
  // How many values b, c, p and q take.
  std::array<std::uint32_t, 5> counts{1, 1, 1, 1, 1};
  for (const Term& term : std::span(&pattern, pattern.size))
    if (term.is_variable() && term.value > 0) counts[term.value] = term.value < 3 ? 256 : 2;
  Variables variables{};
  for (std::size_t i = 0; i < variables[0].size(); ++i) variables[0][i] = static_cast<Byte>(i);
  for (std::uint32_t setting = 0; setting < counts[1] * counts[2] * counts[3] * counts[4]; ++setting) {
    for (std::uint32_t i = 1, rest = setting; i < counts.size(); rest /= counts[i++])
      variables[i].fill(static_cast<Byte>(rest % counts[i]));
    if (rule.condition && !rule.condition({variables[rule.arguments[0]][0], variables[rule.arguments[1]][0], 8, 8}))
      continue;
    if (evaluate(pattern, variables) != evaluate(passes::rule_terms()[rule.replacement], variables))
      return "b = " + std::to_string(variables[1][0]) + ", c = " + std::to_string(variables[2][0]);
  }
  return {};
}

}  // namespace hone::ir::test
