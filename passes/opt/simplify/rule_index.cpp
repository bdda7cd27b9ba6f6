// Finds the few rules that an instruction could match. Each operand, of a pattern or of an instruction, is summed up
// in one word, its sketch; a rule is tried only if the instruction's sketches have all the bits of the pattern's.
//
//   (IAdd (IMul! a #b) a)     first operand: is an IMul, has no other use, has a constant operand
//                             second operand: anything
#include "passes/opt/simplify/rule_table.hpp"

namespace hone::passes {
namespace {

using namespace ir;
using rules::rule_table;
using rules::term_table;

using Sketch = std::uint64_t;
constexpr Sketch is_constant = 1 << 0;
constexpr Sketch has_constant_operand = 1 << 1;
constexpr Sketch is_unshared = 1 << 2;
constexpr Sketch is_minus_one = 1 << 3;
constexpr Sketch is_zero = 1 << 4;
constexpr Sketch is_one = 1 << 5;
// The remaining bits stand for opcodes, many for each.
constexpr unsigned first_opcode_bit = 6;
constexpr unsigned opcode_bits = 57;

constexpr Sketch literal_sketch(double value) {
  return is_constant | (value == -1 ? is_minus_one : value == 0 ? is_zero : value == 1 ? is_one : 0);
}
constexpr Sketch operation_sketch(Op op) {
  return Sketch{1} << (first_opcode_bit + static_cast<unsigned>(op) % opcode_bits);
}

constexpr Sketch sketch_of(const Term& term) {
  if (term.is_variable()) return term.kind == TermKind::constant ? is_constant : 0;
  if (!term.is_operation()) return literal_sketch(term.value);
  Sketch sketch = operation_sketch(term.op) | (term.kind == TermKind::unshared_operation ? is_unshared : 0);
  for (std::uint32_t i = 0; i < term.operands; ++i)
    if (sketch_of(term.operand(i)) & is_constant) sketch |= has_constant_operand;
  return sketch;
}

Sketch sketch_of(const Rewriter& rewriter, Value value) {
  if (!value.is_constant()) {
    Sketch sketch = operation_sketch(value.op()) | (rewriter.has_one_use(value) ? is_unshared : 0);
    if (has_trait(value.op(), trait::componentwise))
      value.for_each_operand([&](Value operand) { sketch |= operand.is_constant() ? has_constant_operand : 0; });
    return sketch;
  }
  const auto bits = value.splat_bits();
  if (!bits) return is_constant;
  const Type scalar = value.type().scalar();
  if (scalar.is_float()) return literal_sketch(decode_float(*bits, scalar.width()));
  return is_constant | (*bits == 0                          ? is_zero
                        : *bits == 1                        ? is_one
                        : *bits == low_bits(scalar.width()) ? is_minus_one
                                                            : 0);
}

// What a rule asks of an instruction's first two operands.
struct Outline {
  Op op = Op::Nop;
  bool repeats_operand = false;
  Sketch first = 0;
  Sketch second = 0;

  [[nodiscard]] bool fits(Sketch a, Sketch b) const { return !((first & ~a) | (second & ~b)); }
};

// The rules are sorted by opcode. A last, empty outline ends every search.
constexpr auto outlines = [] {
  std::array<Outline, std::size(rule_table) + 1> result{};
  for (std::size_t i = 0; i < std::size(rule_table); ++i) {
    const Term& root = term_table[rule_table[i].pattern];
    const Term& left = root.operand(0);
    const Term& right = root.operand(root.operands > 1 ? 1 : 0);
    result[i] = {root.op, left.is_variable() && right.is_variable() && left.value == right.value, sketch_of(left),
                 sketch_of(right)};
  }
  return result;
}();

constexpr std::uint16_t no_rule = std::size(rule_table);
constexpr auto first_rule_of = [] {
  std::array<std::uint16_t, opcode_count> result{};
  result.fill(no_rule);
  for (std::uint16_t i = no_rule; i-- > 0;) result[static_cast<std::size_t>(outlines[i].op)] = i;
  return result;
}();

}  // namespace

Value apply_algebraic_rules(Rewriter& rewriter, Instruction instruction) {
  const Op op = instruction.op();
  std::size_t at = first_rule_of[static_cast<std::size_t>(op)];
  if (at == no_rule) return {};
  const Value left = Binary(instruction).left();
  const Value right = instruction.operand_count() > 1 ? Binary(instruction).right() : left;
  const Sketch first = sketch_of(rewriter, left);
  const Sketch second = left == right ? first : sketch_of(rewriter, right);
  const bool commutes = has_trait(op, trait::commutative);
  for (; outlines[at].op == op; ++at) {
    const Outline& outline = outlines[at];
    if (!outline.fits(first, second) && !(commutes && outline.fits(second, first))) continue;
    if (outline.repeats_operand && left != right) continue;
    if (const Value replacement = apply_rule(rewriter, rule_table[at], instruction)) return replacement;
  }
  return {};
}

}  // namespace hone::passes
